package thread

import (
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/brief"
	"worldmodel/internal/outcome"
	"worldmodel/internal/sysfile"
)

// State is what a brief says of the work.
type State = brief.State

// State gives paths from the worktree's root, and the newest of everything first.
func (w *Work) State() State {
	state := State{Conditions: w.Conditions.Texts}
	for _, path := range slices.Backward(w.Files) {
		if name, ok := w.name(path); ok {
			state.Files = append(state.Files, name)
		}
	}
	for _, f := range slices.Backward(w.Failures) {
		if _, inside := w.name(f.Parts[0].Dir); inside && f.isOfTheWork() {
			state.Failing = append(state.Failing, brief.Failure{Command: w.spell(f.Parts...), Tests: f.Tests})
		}
	}
	return state
}

// Standing is the state at the last compaction, less what no longer holds. The model has seen all that came after,
// and a text that seldom changes keeps its prompt cached.
func (w *Work) Standing() State {
	if w.Compacted == nil {
		return State{}
	}
	now, then := w.State(), *w.Compacted
	now.Files, now.Conditions = then.Files, without(now.Conditions, without(now.Conditions, then.Conditions))
	now.Failing = slices.DeleteFunc(now.Failing, func(f brief.Failure) bool {
		return !slices.ContainsFunc(then.Failing, func(old brief.Failure) bool { return old.Command == f.Command })
	})
	return now
}

// isOfTheWork leaves out a chore, and a command that failed for its spelling.
func (f failure) isOfTheWork() bool {
	return !slices.ContainsFunc(f.Parts, part.isChore) && !slices.ContainsFunc(f.Errors, func(text string) bool {
		program, missing := outcome.MissingProgram(text)
		return missing && program == f.Parts[0].Args[0]
	})
}

func (w *Work) name(path string) (string, bool) {
	name, inside := sysfile.Below(w.Root, path)
	return filepath.ToSlash(name), inside
}

// spell writes parts as one command line that starts at the worktree's root.
func (w *Work) spell(parts ...part) string {
	var texts []string
	dir := w.Root
	for _, p := range parts {
		if to, err := filepath.Rel(dir, p.Dir); err == nil && to != "." {
			texts, dir = append(texts, "cd "+filepath.ToSlash(to)), p.Dir
		}
		texts = append(texts, p.String())
	}
	return strings.Join(texts, " && ")
}
