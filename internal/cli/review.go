package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleview"
	"worldmodel/internal/store"
)

const listedEvidence = 2

func (a *app) review() (learn.Review, error) {
	found, err := a.project()
	return learn.Review{Project: found, Env: a.env, Who: byCommand}, err
}

func newReviewCommand(a *app) *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Accept or reject the rules and memories that wait for you",
		Long: "A rule that was mined from transcripts or reviews, or that is in any doubt, does nothing until you accept it.\n" +
			"Nor does a memory that was held because it reads like an order to the agent.\n" +
			"In your terminal one key decides each: a accepts, r rejects, s skips, u undoes and q quits. A pipe gets a list.",
		Example: "  world-model review\n  world-model review accept 4k2m9x1p 7d0q3z8a\n" +
			"  world-model review edit 4k2m9x1p --paths 'src/**'\n  world-model review reject --all",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			review, err := a.review()
			if err != nil {
				return err
			}
			if !all && !asJSON {
				if shown, err := a.reviewByKeys(cmd.Context(), review); shown || err != nil {
					return err
				}
			}
			listed, err := review.List(cmd.Context())
			if err != nil {
				return err
			}
			listed = slices.DeleteFunc(listed, func(r learned.Rule) bool { return !all && r.State != learned.Proposed })
			held, err := a.held(cmd.Context())
			if err != nil {
				return err
			}
			var waiting []store.Decided
			for _, m := range held {
				waiting = append(waiting, store.Decided{Memory: m})
			}
			if err := a.printReviewed(listed, listedEvidence, waiting, asJSON); err != nil || asJSON {
				return err
			}
			if len(held) > 0 {
				fmt.Fprintln(a.stdout, "\n`review accept ID...` lets the agent be told a held memory, and `review reject ID...` ends it.")
			}
			if slices.ContainsFunc(listed, func(r learned.Rule) bool { return r.State == learned.Proposed }) {
				fmt.Fprintln(a.stdout, "\nDecide with `review accept ID...`, `review edit ID` or `review reject ID...`; --all takes every rule that waits.")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list the learned rules that act, and those that have ended, too")
	addJSONFlag(cmd, &asJSON)
	cmd.AddCommand(
		newDecisionCommand(a, "accept", "Let rules act, and held memories be told", learn.Review.Accept, (*store.Writer).Accept), newReviewEditCommand(a),
		newDecisionCommand(a, "reject", "End rules, so that the same evidence does not bring them back, and held memories", learn.Review.Reject, (*store.Writer).Reject),
	)
	return cmd
}

func newDecisionCommand(a *app, name, short string, decide func(learn.Review, context.Context, []string) ([]learned.Rule, error), decideHeld heldDecision) *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:     name + " ID...",
		Short:   short,
		Example: "  world-model review " + name + " 4k2m9x1p 7d0q3z8a\n  world-model review " + name + " --all",
		RunE: func(cmd *cobra.Command, ids []string) error {
			if all == (len(ids) > 0) {
				return fmt.Errorf("%s takes the ids that `world-model review` lists, or else --all", name)
			}
			review, err := a.review()
			if err != nil {
				return err
			}
			held, ruleIDs, err := a.splitHeld(cmd.Context(), ids)
			if all && name == "accept" && len(held) > 0 { // what may be an attack is not let in with a batch of rules
				fmt.Fprintf(a.stderr, "Held memories are accepted only by their ids; `world-model review` lists %d.\n", len(held))
				held = nil
			}
			var changed []learned.Rule
			if err == nil && (all || len(ruleIDs) > 0) {
				changed, err = decide(review, cmd.Context(), ruleIDs)
			}
			if err != nil {
				return err
			}
			decided, err := a.decideHeld(cmd.Context(), decideHeld, held)
			if err != nil {
				return err
			}
			return a.printReviewed(changed, 0, decided, asJSON)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "every rule that waits; reject takes every held memory too")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func newReviewEditCommand(a *app) *cobra.Command {
	var given rules.Rule
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "edit ID",
		Short:   "Change a learned rule",
		Long:    "Change a learned rule, whether it waits or acts. Each flag replaces that key, and '' removes it.",
		Example: "  world-model review edit 4k2m9x1p --message \"Use pnpm.\" --paths web/ --except ''",
		Args:    needs("the id of one learned rule", true),
		RunE: func(cmd *cobra.Command, args []string) error {
			isGiven := func(key string) bool { return cmd.Flags().Changed(strings.ReplaceAll(key, "_", "-")) }
			if n := cmd.Flags().NFlag(); n == 0 || n == 1 && (asJSON || isGiven("project_dir")) {
				return errors.New("say what to change; `world-model review edit --help` lists the flags")
			}
			review, err := a.review()
			if err != nil {
				return err
			}
			changed, err := review.Edit(cmd.Context(), args[0], func(r rules.Rule) rules.Rule { return rulefile.WithKeys(r, given, isGiven) })
			if err != nil {
				return err
			}
			return a.printReviewed(changed, 0, nil, asJSON)
		},
	}
	bindKeyFlags(cmd, &given)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// learnedJSON is a learned rule with what follows from its keys.
type learnedJSON struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	learned.Rule
}

func describeLearned(all []learned.Rule, evidence int) (listed []learnedJSON, paragraphs []string) {
	listed = []learnedJSON{}
	for _, r := range all {
		listed, paragraphs = append(listed, learnedJSON{r.Rule.ID, r.Type(), r}), append(paragraphs, ruleview.Learned(r, evidence))
	}
	return listed, paragraphs
}

func (a *app) printEvidence(ctx context.Context, id string) error {
	review, err := a.review()
	if err != nil {
		return err
	}
	all, err := review.List(ctx)
	if i := slices.IndexFunc(all, func(r learned.Rule) bool { return r.Rule.ID == id }); i >= 0 {
		fmt.Fprintf(a.stdout, "\nEvidence:\n  %s\n", strings.Join(ruleview.Evidence(all[i].Evidence), "\n  "))
	}
	return err
}
