package handiwork

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/patch"
)

// Turn is what one conversation has done in a worktree since its work was last noted.
type Turn struct {
	Root  string
	Steps []conversation.Step
	// Marks say what was added by the calls whose steps do not tell it.
	Marks conversation.Marks
	// Name returns a path from the root, or "" for a file that is not the worktree's code.
	Name func(path string) string
}

// Leaves returns the files that the turn wrote in, and then those of an earlier note that are still as they were.
func (t Turn) Leaves(earlier []File, now time.Time) (files []File) {
	work := t.work()
	for _, name := range slices.Sorted(maps.Keys(work)) {
		if len(files) == MaxFiles {
			break
		}
		file, ok := Read(t.Root, name, now)
		if !ok {
			continue
		}
		for _, added := range work[name] {
			file.Wrote += added(file.Text)
		}
		if file.Wrote != "" && len(file.Wrote) < 4*MaxFileSize {
			files = append(files, file)
		}
	}
	for _, file := range earlier {
		if len(files) < MaxFiles && work[file.Name] == nil && !file.IsChanged(t.Root, now) {
			files = append(files, file)
		}
	}
	return files
}

// addition returns what one call added to a file, given the file's text at the turn's end.
type addition func(text string) Authorship

func (t Turn) work() map[string][]addition {
	work, firstMarked := map[string][]addition{}, map[string]time.Time{}
	for mark := range t.Marks.Of(conversation.Wrote) {
		if work[mark.Subject] == nil {
			firstMarked[mark.Subject] = mark.At
		}
		work[mark.Subject] = append(work[mark.Subject], func(string) Authorship { return Authorship(mark.Detail) })
	}
	for _, step := range t.Steps {
		if step.Failed {
			continue
		}
		for path, edits := range replacements(step.Call) {
			name := t.Name(path)
			marked, isMarked := firstMarked[name]
			switch {
			case name == "":
			case step.Call.Tool != action.Write:
				for _, edit := range edits {
					work[name] = append(work[name], func(text string) Authorship { return addedBy(edit, text) })
				}
			case !isMarked || marked.After(step.At): // it made the file
				work[name] = append(work[name], func(text string) Authorship { return Added("", text) })
			}
		}
	}
	return work
}

// addedBy widens an edit that starts or ends within a line, if its text is still there.
func addedBy(edit action.Replacement, text string) Authorship {
	edit.Old, edit.New = strings.ReplaceAll(edit.Old, "\r\n", "\n"), strings.ReplaceAll(edit.New, "\r\n", "\n")
	// Where the text is there twice and was put there once, it is unknown which is the agent's.
	if n := strings.Count(text, edit.New); edit.New != "" && (n == 1 || n > 1 && edit.All) {
		return Added(strings.ReplaceAll(text, edit.New, edit.Old), text)
	}
	return Added(edit.Old, edit.New)
}

// replacements returns the edits of a call by their absolute path. A write has its path and no edit.
func replacements(call action.Call) map[string][]action.Replacement {
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(call.Dir, path)
	}
	if call.Tool == action.Write || call.Tool == action.Edit {
		return map[string][]action.Replacement{absolute(call.Path): call.Edits}
	} else if call.Tool != action.Patch {
		return nil
	}
	all := map[string][]action.Replacement{}
	for file := range patch.SkimCodex(call.Text) { // a step keeps only the start of a long patch
		if path := absolute(file.Path); !file.Deleted {
			removed, added := file.Lines()
			all[path] = append(all[path], action.Replacement{Old: removed, New: added})
		}
	}
	return all
}

// MayWrite reports whether a step may have changed a file.
func MayWrite(step conversation.Step) bool {
	return step.Call.Tool != action.ReadFile && step.Call.Tool != action.Search
}
