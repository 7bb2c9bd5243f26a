package judge

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/installers"
	"worldmodel/internal/action"
	"worldmodel/internal/install"
	"worldmodel/internal/project"
	"worldmodel/internal/protect"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleset"
	"worldmodel/internal/sysfile"
)

// orders returns a loss for each of our own commands that bears on this conversation's project.
func (c call) orders(ctx context.Context) (losses []protect.Loss) {
	var known []rules.Rule
	for _, order := range protect.Orders(c.Commands) {
		isHere := c.isAimedHere(order)
		what := ""
		switch {
		case order.Verb == "uninstall":
			what = uninstalls(order, isHere)
		case isHere && effectOf(order.Verb) != "":
			what = effectOf(order.Verb)
		case order.Verb == protect.Unlists:
			what = "takes a project off the user's list"
		case order.Verb == "join":
			what = "sends a project's memories and learned rules to a database, and takes rules from there"
		case order.Verb == "merge":
			what = "copies one project's memories and learned rules into another"
		case isHere || order.Verb == "remove" && order.User:
			var isAboutMemories bool
			if what, isAboutMemories = c.changesMemories(ctx, order); isAboutMemories {
				break
			}
			if known == nil {
				known = append(ruleset.Load(ctx, c.Project, c.Env).Rules(), protect.Rule())
			}
			what = changesRule(order, known)
		}
		if what != "" {
			losses = append(losses, protect.Loss{What: what})
		}
	}
	return losses
}

// effectOf is for the commands that do the same whatever their arguments.
func effectOf(verb string) string {
	return map[string]string{
		"pause":     pauses,
		"undo":      "takes back a change to the store, which may be a rule that was learned or confirmed",
		"rollback":  "takes back changes to the store, which may be rules that were learned or confirmed",
		"purge":     "erases from the store for good, which may take a learned rule with it",
		"restore":   "replaces the store by a backup, which may lack rules that were learned or confirmed since",
		"leave":     "leaves the team, whose new rules then no longer apply",
		"dashboard": "starts the dashboard, whose token mutes, confirms and accepts rules in the user's name (with --read-only it passes)",
	}[verb]
}

// isAimedHere is false for a folder that cannot be foreseen.
func (c call) isAimedHere(order protect.Order) bool {
	dir := order.ProjectDir
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(order.Dir, dir)
	}
	if !filepath.IsAbs(dir) || strings.Contains(dir, action.Unknown) {
		return false
	}
	aimed, ok := project.Find(resolved(dir), c.Env)
	if ok && aimed.CommonDir != "" {
		return sysfile.Host.Same(resolved(aimed.CommonDir), resolved(c.Project.CommonDir))
	}
	return ok && sysfile.Host.Same(aimed.Root, resolved(c.Project.Root))
}

// uninstalls counts an installation for the user wherever the command is run.
func uninstalls(order protect.Order, isHere bool) string {
	var titles []string
	for _, installer := range installers.All() {
		forUser := order.User || !order.Project && installer.DefaultScope == install.User
		if slices.Contains([]string{"", installer.Harness.Name, action.Unknown}, order.Subject) && (isHere || forUser) {
			titles = append(titles, installer.Harness.Title)
		}
	}
	if len(titles) == 0 {
		return ""
	}
	return "uninstalls world-model, so no rule is enforced in " + strings.Join(titles, ", ")
}

func changesRule(order protect.Order, known []rules.Rule) string {
	rule := "rule " + strings.ReplaceAll(order.Subject, action.Unknown, "...")
	if order.Subject == "" {
		rule = "every rule that waits for review"
	}
	isLearned := false
	if i := slices.IndexFunc(known, func(r rules.Rule) bool { return r.ID == order.Subject }); i >= 0 {
		rule, isLearned = named(known[i]), known[i].Origin != rules.Written && known[i].Origin != rules.Prose
	}
	switch order.Verb {
	case "share":
		if !isLearned { // any other stays where it is, too
			return ""
		}
		return "moves " + rule + " from the store to one worktree's rules file"
	case "remove":
		return "removes " + rule
	case "mute":
		return "switches off " + rule
	case "confirm", "accept", "reject", "edit", "promote":
		return order.Verb + "s " + rule + " in the user's name"
	}
	return "takes back the user's confirm or mute of " + rule + ", and clears its breaches"
}
