package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"worldmodel/internal/learned"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleview"
)

func newMoveCommands(a *app) []*cobra.Command {
	return []*cobra.Command{
		newMoveCommand(a, "share", "Write a rule into the project's rules file, for the team", "Commit that file to share it.", false),
		newMoveCommand(a, "promote", "Write a rule into your own rules file, for all your projects", "It applies in all your projects, with globs from the root of each.", true),
	}
}

func newMoveCommand(a *app, name, short, then string, toUser bool) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     name + " ID",
		Short:   short,
		Long:    short + ". It keeps its id, level and examples.\nA learned rule leaves the store; any other stays where it is, too.",
		Example: "  world-model rule " + name + " no-console-log",
		Args:    oneRuleID,
		RunE: func(cmd *cobra.Command, args []string) error {
			rule, err := a.moveRule(cmd.Context(), args[0], name, toUser)
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.printJSON(toRuleJSON(rule))
			}
			fmt.Fprintf(a.stdout, "%s (%s) is now at %s. %s\n", rule.ID, ruleview.Level(rule), rule.Source, then)
			return nil
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// moveRule writes the file first, so that a failure loses no rule.
func (a *app) moveRule(ctx context.Context, id, action string, toUser bool) (rules.Rule, error) {
	found, _, err := a.rulesWithID(ctx, id)
	if err != nil {
		return rules.Rule{}, err
	}
	parts := ruleview.Whole(found)[0]
	rule := parts[0]
	switch {
	case rule.Source.IsBuiltIn():
		return rule, fmt.Errorf("%s is built in, and applies everywhere already", id)
	case rule.Enforce == rules.Muted:
		return rule, fmt.Errorf("%s is muted; run `world-model rule reset %[1]s` first", id)
	case len(parts) > 1:
		return rule, fmt.Errorf("%s has several parts; add each with `world-model rule add`", id)
	case rule.Enforce == rules.Block || rule.IsAdvice():
		rule.Enforce = ""
	}
	place, err := a.rulesPlace(toUser)
	if err != nil {
		return rule, err
	}
	stored, _, err := place.Add(rule)
	if err != nil || !a.isLearned(id) {
		return stored, err
	}
	_, err = a.endLearned(ctx, id, action, learned.MovedTo+stored.Source.File)
	return stored, err
}

// isLearned reports whether a learned rule that acts has the id.
func (a *app) isLearned(id string) bool {
	found, err := a.project()
	active, _ := learned.Read(found.Store) // if it is damaged, loading the rules mends it
	return err == nil && slices.ContainsFunc(active, func(r rules.Rule) bool { return r.ID == id })
}

// endLearned returns the rule as it was enforced.
func (a *app) endLearned(ctx context.Context, id, action, why string) (rules.Rule, error) {
	review, err := a.review()
	if err != nil {
		return rules.Rule{}, err
	}
	ended, err := review.End(ctx, action, why, []string{id})
	if err != nil {
		return rules.Rule{}, err
	}
	return ended[0].InForce(), nil
}
