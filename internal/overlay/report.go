package overlay

import (
	"strings"

	"worldmodel/internal/action"
)

// Changes is the net effect on each path, in the order in which the call first touched them.
func (f *Files) Changes() []action.Change {
	var changes []action.Change
	for _, e := range f.order {
		if change, ok := e.change(); ok && !below(e.path, scratch) {
			changes = append(changes, change)
		}
	}
	return changes
}

func (e *entry) change() (action.Change, bool) {
	change := action.Change{Path: e.path, Existed: e.was != Missing, Unlinked: e.unlinked, Captured: e.captured, FirstStep: e.first, LastStep: e.last}
	if e.from != e.path {
		change.From = e.from
	}
	switch {
	case e.kind == Missing:
		change.Deleted, change.Tree = true, e.was == Folder
		return change, change.Existed
	case e.kind == Folder && e.tree:
		change.Tree, change.Opaque = true, true
	case e.kind == Folder: // emptied, as by rm -r and mkdir
		change.Deleted, change.Tree = true, e.was == Folder
		return change, change.Existed && e.covers
	case e.partial:
		change.Partial, change.Before, change.After = true, e.removed, e.added
	case e.before == action.Unknown || wholly(e.text):
		// Without the old text, an old violation would pass for a new one.
		change.Opaque = true
	default:
		change.Before, change.After = e.before, e.text
	}
	return change, true
}

// wholly reports whether nothing of text is known.
func wholly(text string) bool {
	return !Known(text) && strings.Trim(text, action.Unknown+"\n") == ""
}
