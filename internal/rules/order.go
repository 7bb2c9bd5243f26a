package rules

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/command"
	"worldmodel/internal/source"
)

// History is what a conversation did in a worktree before the action.
type History struct {
	Ran    map[string]time.Time // when each run_first entry last began a run that succeeded
	Edited map[string]time.Time // when each path last changed; a folder's ends in a slash
	// Tracked returns those of some paths that git does not ignore. It is called only when a rule is about to be broken.
	Tracked func(paths []string) []string
}

// Run is a command of an action that a run_first entry names.
type Run struct {
	Entry string
	Step  int
}

// Runs returns the commands of the action that rules wait for.
func (s *Set) Runs(a action.Action, scope Scope) []Run {
	c := newChecker(action.Action{Commands: a.Commands}, scope)
	var runs []Run
	for i := range s.index.candidates(c.Action, s.Len()).all() {
		for _, entry := range s.Rule(i).RunFirst {
			for _, run := range c.matching(entry) {
				runs = append(runs, Run{entry, run.Step})
			}
		}
	}
	return runs
}

// Gates reports whether the action runs a command that the rule's `before` names.
func (r Rule) Gates(a action.Action, scope Scope) bool {
	c := newChecker(a, scope)
	return slices.ContainsFunc(r.Before, func(text string) bool { return len(c.matching(text)) > 0 })
}

// EditedPath returns the key in History.Edited of a change, or "" if it is no edit of the project at root.
func EditedPath(change action.Change, root string) string {
	name := disk{}.below(root, change.Path)
	switch {
	case name == "" || name == ".git" || strings.HasPrefix(name, ".git/"):
		return ""
	case change.Tree:
		return change.Path + string(filepath.Separator)
	case IsLog(change):
		return ""
	case change.Existed && !change.Deleted && !change.Opaque && change.From == "" && change.Before == change.After:
		return ""
	}
	return change.Path
}

// IsLog takes a file that is not code, and gets what some program prints, for a record of the work and no part of it.
func IsLog(change action.Change) bool {
	if source.Listed(".log .out .tmp", filepath.Ext(change.Path)) {
		return true
	}
	return change.Captured && !source.NewFile(change.Path, "").Language.IsProgram()
}

func (c *checker) checkOrder(r *Rule, within reach) {
	var awaited []action.Command
	for _, entry := range r.RunFirst {
		awaited = append(awaited, c.matching(entry)...)
	}
	for _, text := range r.Before {
		for _, gated := range c.matching(text) {
			folder := command.NewCall(gated, c.Home).Folder()
			elsewhere := filepath.IsAbs(folder) && c.below(c.Root, folder) == ""
			if elsewhere || slices.ContainsFunc(awaited, func(run action.Command) bool { return run.Step == gated.Step }) {
				continue
			}
			if what := c.unmet(r, within, gated); what != "" {
				c.found = append(c.found, Violation{Rule: *r, What: "runs " + quote(text) + what})
				return
			}
		}
	}
}

// unmet says what the command still waits for, or nothing.
func (c *checker) unmet(r *Rule, within reach, gated action.Command) string {
	var missing []string
	edited := ""
	for _, entry := range r.RunFirst {
		edits, ran := c.editsSince(entry, gated)
		edits = slices.DeleteFunc(edits, func(path string) bool { return !c.counts(path, within, gated) })
		if len(edits) > 0 && c.History.Tracked != nil {
			edits = c.History.Tracked(edits)
		}
		if len(edits) > 0 {
			edited = c.shown(slices.Min(edits))
		}
		if len(edits) > 0 || !ran && len(r.Paths) == 0 {
			missing = append(missing, entry)
		}
	}
	switch what := quote(strings.Join(missing, " && ")); {
	case len(missing) == 0:
		return ""
	case edited == "":
		return ". Run " + what + " first, and go on once it succeeds; it has not in this conversation"
	default:
		return ". Run " + what + " first, and go on once it succeeds; it has not since " + quote(edited) + " changed"
	}
}

// editsSince returns the paths that have changed, by the time the gated command runs, since an entry last succeeded.
func (c *checker) editsSince(entry string, gated action.Command) (edits []string, ran bool) {
	step := -1
	for _, run := range c.matching(entry) {
		if run.Step < gated.Step && gated.Needs.Has(run.Step) {
			step = max(step, run.Step)
		}
	}
	// What the awaited command's own step writes is its output.
	between := func(at int) bool { return step < at && at < gated.Step }
	for _, change := range c.Changes {
		if path := EditedPath(change, c.Root); path != "" && (between(change.FirstStep) || between(change.LastStep)) {
			edits = append(edits, path)
		}
	}
	if step >= 0 {
		return edits, true
	}
	began, ran := c.History.Ran[entry]
	for path, at := range c.History.Edited {
		if at.After(began) {
			edits = append(edits, path)
		}
	}
	return edits, ran
}

// counts leaves out the file that the gated command is given its text in, as by `git commit -F`.
func (c *checker) counts(path string, within reach, gated action.Command) bool {
	isMessage := gated.Input != "" && slices.ContainsFunc(gated.Args, func(arg string) bool {
		_, value, _ := strings.Cut(arg, "=")
		return arg == path || filepath.Join(gated.Dir, arg) == path || filepath.Join(gated.Dir, value) == path
	})
	name, isFolder := strings.CutSuffix(path, string(filepath.Separator))
	return !isMessage && within.holds(c.place(name, isFolder))
}

// matching returns the commands that a rule's entry names.
func (c *checker) matching(text string) []action.Command {
	pattern, err := command.Parse(text)
	if err != nil || !pattern.FitsAmong(c.Commands) {
		return nil
	}
	var found []action.Command
	for i, run := range c.Commands {
		if len(run.Args) > 0 && command.Key(run.Args[0]) == pattern.Key() && pattern.Matches(c.call(i)) {
			found = append(found, run)
		}
	}
	return found
}
