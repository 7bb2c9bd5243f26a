package rules

import (
	"path"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/source"
	"worldmodel/internal/sysfile"
)

// maxRead is the largest file that is read to learn what a call deletes or overwrites.
const maxRead = 4 << 20

// edit is a change to one file whose text is known.
type edit struct {
	*action.Change
	before, after *document
	moved         bool // before is the text at From
}

// document is the text of a file at some place, without a byte order mark and with plain line ends.
type document struct {
	*source.File
	place    place
	folder   string // from the project's root
	original string // with the line ends that it came with

	lower      string
	imports    []source.Import
	hasImports bool
}

func (c *checker) newDocument(file, syntax, text string) *document {
	if syntax == "" {
		syntax = file
	}
	text = strings.TrimPrefix(text, "\uFEFF")
	return &document{
		File:  source.NewFile(syntax, plainLineEnds(text)),
		place: c.place(file, false), folder: path.Dir(c.below(c.Root, file)), original: text,
	}
}

func plainLineEnds(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// folded returns the text with ASCII letters in lower case, and so with the same offsets.
func (d *document) folded() string {
	if d.lower == "" {
		d.lower = lowerASCII(d.Text)
	}
	return d.lower
}

func (d *document) importList() []source.Import {
	if !d.hasImports {
		d.imports, d.hasImports = d.Imports(), true
	}
	return d.imports
}

func lowerASCII(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for i := range len(text) {
		out.WriteByte(lower(text[i]))
	}
	return out.String()
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// allEdits leaves out the old path of a move, whose text is the before of the new path.
func (c *checker) allEdits() []edit {
	if c.edits != nil {
		return c.edits
	}
	for i := range c.Changes {
		change := &c.Changes[i]
		if change.Tree || change.Opaque || change.Deleted && c.movedAway(change.Path) {
			continue
		}
		e, origin := edit{Change: change, moved: change.From != "" && c.movedAway(change.From)}, change.Path
		before := change.Before
		if e.moved {
			origin = change.From
			if before == "" && !change.Partial { // copied, and then deleted
				before = c.textOnDisk(origin)
			}
		}
		e.before, e.after = c.newDocument(origin, change.Syntax, before), c.newDocument(change.Path, change.Syntax, change.After)
		c.edits = append(c.edits, e)
	}
	return c.edits
}

// baseline returns the text that a rule already held before the edit. A file that is moved in from beyond
// the rule's reach brings nothing old with it, so it is compared with the file that it replaces.
func (c *checker) baseline(e edit, within reach) *document {
	if !e.moved || within.holds(e.before.place) {
		return e.before
	}
	return c.replaced(e)
}

func (c *checker) replaced(e edit) *document {
	text := ""
	if e.Existed {
		text = c.textOnDisk(e.Path)
	}
	return c.newDocument(e.Path, e.Syntax, text)
}

func (c *checker) textOnDisk(path string) string {
	if c.reviews {
		return ""
	}
	text, _ := sysfile.Read(path, maxRead)
	return string(text)
}
