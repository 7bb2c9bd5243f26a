// Package patch foresees Codex's patches and unified diffs.
package patch

import (
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/overlay"
)

// Section is what a patch does to one file.
type Section struct {
	Path   string // as the patch names it
	MoveTo string
	op     operation
	hunks  []hunk
}

type operation uint8

const (
	update operation = iota
	add
	remove
	binary
)

// hunk replaces a run of lines.
type hunk struct {
	anchors []string // lines that come, in this order, somewhere before it
	lines   []line
	atEnd   bool
	start   int  // in a unified diff, the number of lines said to come before it
	placed  bool // start is set
	unended bool // its last new line has no line break
}

type line struct {
	mark byte // ' ', '-' or '+'
	text string
}

// side returns the lines that do not have the mark: without '+' the old ones, without '-' the new.
func (h hunk) side(without byte) []string {
	var lines []string
	for _, l := range h.lines {
		if l.mark != without {
			lines = append(lines, l.text)
		}
	}
	return lines
}

// Apply makes the changes in files. resolve turns a path of the patch into one of the overlay.
func Apply(sections []Section, files *overlay.Files, resolve func(string) string) {
	for _, section := range sections {
		path := resolve(section.Path)
		if section.MoveTo != "" {
			target := resolve(section.MoveTo)
			files.Move(path, target)
			path = target
		}
		switch section.op {
		case add:
			files.Write(path, section.joined('-'))
		case remove:
			if files.Kind(path) == overlay.File {
				files.Remove(path)
			}
		case binary:
			files.Write(path, action.Unknown)
		case update:
			section.update(files, path)
		}
	}
}

func (s Section) update(files *overlay.Files, path string) {
	if len(s.hunks) == 0 {
		return
	}
	if before := files.Text(path); before != action.Unknown && files.Spend(len(before)) {
		if after, ok := applyHunks(before, s.hunks, files.Spend); ok {
			files.Write(path, after)
			return
		}
	}
	files.Replace(path, s.joined('+'), s.joined('-'))
}

// Sides returns the lines that the section replaces, and those that it leaves in their place.
func (s Section) Sides() (before, after string) { return s.joined('+'), s.joined('-') }

func (s Section) joined(without byte) string {
	var text strings.Builder
	for _, h := range s.hunks {
		for _, l := range h.side(without) {
			text.WriteString(l)
			text.WriteByte('\n')
		}
		if h.unended && without == '-' {
			return strings.TrimSuffix(text.String(), "\n")
		}
	}
	return text.String()
}
