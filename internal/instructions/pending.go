package instructions

import (
	"path/filepath"
	"slices"

	"worldmodel/internal/rulefile"
	"worldmodel/internal/sysfile"
)

// Pending is what a call is about to do to a project's files.
type Pending interface {
	// Text returns what a file will hold, if that changes. One that is deleted holds nothing.
	Text(path string) (text string, changes bool)
	// Created lists the files that are not there yet.
	Created() []string
}

type unchanged struct{}

func (unchanged) Text(string) (string, bool) { return "", false }
func (unchanged) Created() []string          { return nil }

// NewPreview returns a reader for the project at root as it will be.
func NewPreview(root string, pending Pending) *Reader {
	r := NewReader(root)
	r.pending = pending
	return r
}

func (r *Reader) text(path string) ([]byte, error) {
	if text, changes := r.pending.Text(path); changes {
		return []byte(text), nil
	}
	return rulefile.Read(path)
}

func (r *Reader) exists(path string) bool {
	return sysfile.Exists(path) || slices.ContainsFunc(r.pending.Created(), func(file string) bool { return isInside(path, file) })
}

// createdIn is filesIn for the files that are not there yet.
func (r *Reader) createdIn(dir string, ofSkills bool) []string {
	return slices.DeleteFunc(slices.Clone(r.pending.Created()), func(file string) bool {
		name := filepath.Base(file)
		return !isInside(dir, file) || !isMarkdown(file) || isForPeople(file) || name[0] == '.' ||
			ofSkills && name != "SKILL.md" && filepath.Dir(file) != dir
	})
}
