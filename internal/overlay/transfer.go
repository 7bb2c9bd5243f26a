package overlay

import "path/filepath"

// Copy copies a file or a folder to the path to. A folder that is already there keeps its other files.
func (f *Files) Copy(from, to string) { f.transfer(from, to, false) }

// Move gives a file or a folder the path to.
func (f *Files) Move(from, to string) {
	if from != to && f.Kind(from) == File && f.Kind(to) == File && (f.IsLink(to) || f.follow(to) != to) {
		f.Remove(to)
	}
	if to == "" || f.transfer(from, to, true) {
		f.Remove(from)
	}
}

// Backup keeps a file's text under another name. As after a move, that adds nothing.
func (f *Files) Backup(path, to string) {
	if path != to && f.Kind(path) == File {
		f.transferFile(path, to, true)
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
	if !move {
		from = f.follow(from)
	}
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
