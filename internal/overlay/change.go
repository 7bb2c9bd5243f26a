package overlay

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/action"
)

// Write gives the file at path a new text.
func (f *Files) Write(path, text string) {
	if e := f.file(path); e != nil {
		e.text, e.partial = f.keep(text, len(text)), false
	}
}

// Touch makes an empty file where there is nothing.
func (f *Files) Touch(path string) {
	if f.Kind(path) == Missing {
		f.Write(path, "")
	}
}

// scratch holds what mktemp makes. The true names are random, and nothing below it is reported.
const scratch = "/.mktemp"

// Temporary returns a path that nothing has yet.
func (f *Files) Temporary() string {
	f.temporary++
	return scratch + "/" + strconv.Itoa(f.temporary)
}

// Append adds to the end of the file at path.
func (f *Files) Append(path, text string) {
	e := f.file(path)
	switch {
	case e == nil || text == "":
	case e.partial || e.text == action.Unknown && e.before == action.Unknown:
		f.Replace(path, "", text)
	default:
		e.text = f.keep(e.text+text, len(e.text)/16+len(text)) // copying is cheaper than other work
	}
}

// Capture is Append for what a program prints.
func (f *Files) Capture(path, text string) {
	f.Append(path, text)
	if e := f.entries[f.follow(path)]; e != nil && !Known(text) {
		e.captured = true
	}
}

// Replace records a change at a place in the file that cannot be found.
func (f *Files) Replace(path, removed, added string) {
	e := f.file(path)
	if e == nil {
		return
	}
	if e.partial {
		removed, added = e.removed+"\n"+removed, e.added+"\n"+added
	}
	e.text, e.removed, e.added = action.Unknown, removed, added
	e.partial = f.keep(added, len(removed)+len(added)) != action.Unknown
}

// Remove deletes a file, or a folder with all that it holds.
func (f *Files) Remove(path string) {
	kind, link := f.Kind(path), f.IsLink(path)
	if kind != File && kind != Folder {
		return
	}
	e := f.touch(path)
	if e == nil {
		return
	}
	if link {
		e.was = File
	}
	if kind == Folder {
		f.forgetBelow(path)
	}
	*e = entry{path: path, was: e.was, before: action.Unknown, covers: true, unlinked: link || e.unlinked, first: e.first, last: e.last}
}

// MakeFolder makes a folder and its parents, which is no change in itself.
func (f *Files) MakeFolder(path string) {
	for last := ""; path != last && f.Kind(path) == Missing; path, last = filepath.Dir(path), path {
		e := f.touch(path)
		if e == nil {
			return
		}
		e.kind = Folder
	}
}

// Fill records that a folder gets content that cannot be foreseen.
func (f *Files) Fill(path string) {
	if kind := f.Kind(path); kind == File || kind == Special {
		return
	}
	if e := f.touch(path); e != nil {
		e.kind, e.tree = Folder, true
	}
}

// file returns the entry for a path that becomes a file, or nil if it cannot.
func (f *Files) file(path string) *entry {
	path = f.follow(path)
	if kind := f.Kind(path); kind == Folder || kind == Special {
		return nil
	}
	known := f.entries[path] != nil
	e := f.touch(path)
	switch {
	case e == nil:
	case e.kind == Missing:
		e.kind, e.text, e.before = File, "", f.original(e)
		f.MakeFolder(filepath.Dir(path))
	case !known:
		origin := f.onDisk(path)
		e.text = f.diskText(origin)
		e.before = e.text
		if origin != path {
			e.from, e.moved = origin, true
		}
	}
	return e
}

func (f *Files) original(e *entry) string {
	if e.was != File {
		return ""
	}
	return f.diskText(e.path)
}

func (f *Files) touch(path string) *entry {
	if path == "" {
		return nil
	}
	if e := f.entries[path]; e != nil {
		e.last = f.Step
		return e
	}
	if len(f.order) >= maxPaths {
		f.Exceed(maxPaths, "changed files")
		return nil
	}
	e := &entry{path: path, was: diskKind(path), kind: f.Kind(path), first: f.Step, last: f.Step}
	if f.entries == nil {
		f.entries = map[string]*entry{}
	}
	f.entries[path] = e
	f.order = append(f.order, e)
	return e
}

// keep returns text if it is fit to be held, at the given cost.
func (f *Files) keep(text string, cost int) string {
	if len(text) > MaxFileSize {
		f.Exceed(MaxFileSize, "bytes in one file")
		return action.Unknown
	}
	if !f.Spend(cost) || strings.IndexByte(text, 0) >= 0 {
		return action.Unknown
	}
	return text
}

func (f *Files) forgetBelow(dir string) {
	f.order = slices.DeleteFunc(f.order, func(e *entry) bool {
		if !below(e.path, dir) {
			return false
		}
		delete(f.entries, e.path)
		return true
	})
}

func below(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && rest != "" && (rest[0] == filepath.Separator || dir[len(dir)-1] == filepath.Separator)
}
