package changeset

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"

	"worldmodel/internal/action"
	"worldmodel/internal/foresee"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/source"
)

// maxHeld is how much text is reviewed at once. Code that moves between two such batches counts as added.
const maxHeld = 64 << 20

// Reader reads the files of one project, from git and from the disk. It must be closed.
type Reader struct {
	Checked int // files whose new text was reviewed
	Skipped map[Skip]int

	ctx     context.Context
	root    string
	objects *process
}

// NewReader starts git only when a file needs it.
func NewReader(ctx context.Context, root string) *Reader {
	return &Reader{ctx: ctx, root: root, Skipped: map[Skip]int{}}
}

// Close ends the git process.
func (r *Reader) Close() {
	if r.objects != nil {
		r.objects.stop()
	}
}

func (r *Reader) absolute(path string) string { return filepath.Join(r.root, filepath.FromSlash(path)) }

// Texts returns what a file held before and after. What is not text is "".
func (r *Reader) Texts(file File) (before, after string, err error) {
	if before, _, err = r.text(file.before, file.Path); err == nil {
		after, _, err = r.text(file.after, file.Path)
	}
	return before, after, err
}

// Review returns the violations that the files add, when taken as one change.
func (r *Reader) Review(set *rules.Set, files []File) (found []rules.Violation, err error) {
	for len(files) > 0 {
		var batch []action.Change
		for held := 0; len(files) > 0 && held < maxHeld; files = files[1:] {
			change, err := r.change(files[0])
			if err = cmp.Or(r.ctx.Err(), err); err != nil {
				return nil, err
			}
			batch, held = append(batch, change), held+len(change.Before)+len(change.After)
			if change.From != "" {
				batch = append(batch, action.Change{Path: change.From, Existed: true, Deleted: true})
			}
		}
		found = append(found, r.review(set, batch)...)
	}
	return found, nil
}

func (r *Reader) review(set *rules.Set, batch []action.Change) (found []rules.Violation) {
	byPath := map[string]action.Change{}
	for _, change := range batch {
		byPath[change.Path] = change
	}
	for _, v := range set.Review(action.Action{Changes: batch}, rules.Scope{Root: r.root}) {
		change := byPath[r.absolute(v.Path)]
		// A sentence speaks of the code that the project's people and agents write.
		if statesTheRule(v) || v.Rule.Origin != rules.Written && source.IsMade(v.Path, change.After) {
			continue
		}
		if change.Syntax != "" {
			v.Line = 0 // it is a line of a notebook's code, and not of its file
		}
		found = append(found, v)
	}
	return found
}

// statesTheRule reports whether a match is in the file that holds the rule, which has to name what it forbids, or in a copy.
func statesTheRule(v rules.Violation) bool {
	isCopy := len(v.Rule.Families) > 0 && slices.Contains(project.InstructionNames(""), path.Base(v.Path))
	return v.Line > 0 && (v.Path == v.Rule.Source.File || isCopy)
}

func (r *Reader) change(file File) (action.Change, error) {
	change := action.Change{Path: r.absolute(file.Path), Existed: file.before.exists() && file.From == "", Deleted: !file.after.exists()}
	if file.From != "" {
		change.From = r.absolute(file.From)
	}
	after, skip, err := r.text(file.after, file.Path)
	before := after
	if err == nil && skip == "" && file.before != file.after {
		if before, skip, err = r.text(file.before, file.Path); skip == Link || skip == Submodule {
			skip = "" // they held no text, so all of it is new
		}
	}
	switch {
	case err != nil:
		return change, err
	case change.Deleted:
	case skip != "":
		r.Skipped[skip]++
	default:
		r.Checked++
	}
	if change.Opaque = skip != ""; !change.Opaque {
		change.Before, change.After = before, after
		foresee.ShowNotebookCode(&change)
	}
	return change, nil
}
