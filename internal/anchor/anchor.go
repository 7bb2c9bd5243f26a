// Package anchor ties a text to the code that it cites, and tells later whether that code is still as it was.
// It goes by words, brackets and indentation, so it serves any language. The hook links it.
package anchor

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
	"worldmodel/internal/textfile"
)

const (
	// Max is how many anchors a text may have.
	Max = 16
	// Of a file that is larger than maxFile, only its presence is watched.
	maxFile = 512 << 10
	// linePrefix and a number are the name of a statement that was cited by its line.
	linePrefix = "line "
)

// Anchor is a piece of code as it was when a memory cited it.
type Anchor struct {
	File string `json:"file"`           // from the project's root, with slashes
	Name string `json:"name,omitempty"` // what the memory names in it; none for the whole file
	Hash string `json:"hash,omitempty"` // none if it only has to be there
}

// Tree is a worktree at one moment: it reads each file once. It is for one goroutine.
type Tree struct {
	root, resolved string
	files          map[string]*file
}

// In returns the tree at a project's root. It reads nothing yet.
func In(root string) *Tree { return &Tree{root: root} }

// Stale says how the code has changed since the anchors were made, or "" if it has not or that cannot be told.
func (t *Tree) Stale(anchors []Anchor) string {
	for _, a := range anchors {
		if why := t.open(a.File).change(a); why != "" {
			return terminal.Flat(why, 300)
		}
	}
	return ""
}

func (f *file) change(a Anchor) string {
	switch {
	case f.presence == missing:
		return a.File + " is gone"
	case f.presence != readable || a.Hash == "" && (a.Name == "" || strings.HasPrefix(a.Name, linePrefix)):
		return ""
	case a.Name == "":
		if f.keeps(a.Hash) {
			return ""
		}
		return a.File + " has been rewritten"
	}
	what, places := "`"+a.Name+"` in "+a.File, []int(nil)
	if strings.HasPrefix(a.Name, linePrefix) {
		what, places = "what was at "+a.Name+" of "+a.File, f.lineStarts()
	} else if places = f.places(a.Name); len(places) == 0 {
		return what + " is gone"
	}
	if a.Hash == "" || slices.ContainsFunc(places, func(at int) bool { return f.hash(f.statement(at)) == a.Hash }) || f.isSpent() {
		return ""
	}
	return what + " has changed"
}

type presence uint8

const (
	unknown presence = iota // outside the project, or not to be looked at
	missing
	opaque // a folder, or a file that is no text or too large
	readable
)

func (t *Tree) open(path string) *file {
	if t.files == nil {
		t.files, t.resolved = map[string]*file{}, sysfile.Resolved(t.root)
	}
	f := t.files[path]
	if f == nil {
		text, presence := t.read(path)
		f = newFile(path, text)
		f.presence, t.files[path] = presence, f
	}
	f.steps = 0
	return f
}

func (t *Tree) read(path string) (string, presence) {
	if t.root == "" || !filepath.IsLocal(path) {
		return "", unknown
	}
	full := sysfile.Resolved(filepath.Join(t.resolved, path))
	if _, inside := sysfile.Below(t.resolved, full); !inside {
		return "", unknown
	}
	data, err := sysfile.Read(full, maxFile)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return "", missing
	case errors.Is(err, sysfile.ErrNotRegular) || errors.Is(err, sysfile.ErrTooLarge):
		return "", opaque
	case err != nil:
		return "", unknown
	}
	if text := strings.TrimPrefix(textfile.Marked(data).Decode(data), textfile.Mark); !strings.Contains(text, "\x00") {
		return text, readable
	}
	return "", opaque
}
