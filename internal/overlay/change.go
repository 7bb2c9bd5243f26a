package overlay

import (
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/action"
)

// Write gives the file at path a new text.
func (f *Files) Write(path, text string) {
	if e := f.file(path); e != nil {
		e.text, e.partial = f.keep(text, len(text)), false
	}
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
	*e = entry{path: path, was: e.was, before: action.Unknown, covers: true}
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

// Copy copies a file or a folder to the path to. A folder that is already there keeps its other files.
func (f *Files) Copy(from, to string) { f.transfer(from, to, false) }

// Move gives a file or a folder the path to.
func (f *Files) Move(from, to string) {
	if to == "" || f.transfer(from, to, true) {
		f.Remove(from)
	}
}

func (f *Files) transfer(from, to string, move bool) bool {
	if from == "" || to == "" || from == to || below(to, from) {
		return false
	}
	switch source, target := f.Kind(from), f.Kind(to); {
	case source == File:
		return f.transferFile(from, to, move)
	case source == Folder && target == Missing:
		return f.transferFolder(from, to, move)
	case source == Folder && target == Folder && !f.IsLink(from):
		for _, name := range f.List(from) {
			f.transfer(filepath.Join(from, name), filepath.Join(to, name), move)
		}
		return true
	}
	return false
}

func (f *Files) transferFile(from, to string, move bool) bool {
	source := f.entries[from]
	if source == nil {
		text := f.Text(from)
		source = &entry{was: File, before: text, text: text, from: f.onDisk(from), moved: true}
	}
	e := f.file(to)
	if e == nil {
		return false
	}
	e.text, e.partial, e.removed, e.added = source.text, source.partial, source.removed, source.added
	e.from = source.from
	original := source.moved || source.from == "" && source.was == File
	if e.from == "" && source.was == File {
		e.from = from
	}
	if move && original {
		e.before, e.moved = source.before, true
	} else if e.moved {
		e.before, e.moved = f.original(e), false
	}
	return true
}

func (f *Files) transferFolder(from, to string, move bool) bool {
	origin := f.onDisk(from)
	if diskKind(origin) != Folder {
		origin = ""
	}
	e := f.touch(to)
	if e == nil {
		return false
	}
	e.kind, e.from, e.covers, e.tree = Folder, origin, true, origin != ""
	for _, inner := range f.order {
		if !below(inner.path, from) {
			continue
		}
		switch path := to + inner.path[len(from):]; inner.kind {
		case File:
			f.transferFile(inner.path, path, move)
		case Missing:
			f.Remove(path)
		default:
			if copied := f.touch(path); copied != nil {
				copied.kind, copied.from, copied.covers = inner.kind, inner.from, inner.covers
			}
		}
	}
	return true
}

// file returns the entry for a path that becomes a file, or nil if it cannot.
func (f *Files) file(path string) *entry {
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
	if e := f.entries[path]; e != nil || path == "" {
		return e
	}
	if len(f.order) >= MaxPaths {
		f.Exceed(MaxPaths, "changed files")
		return nil
	}
	e := &entry{path: path, was: diskKind(path), kind: f.Kind(path)}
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

// Backup keeps a file's text under another name. As after a move, that adds nothing.
func (f *Files) Backup(path, to string) {
	if path != to && f.Kind(path) == File {
		f.transferFile(path, to, true)
	}
}
