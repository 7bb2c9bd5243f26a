// Package overlay holds the files as a call will leave them, over the disk, which it only reads.
// Paths are absolute and clean. The empty path is one that cannot be known: it is missing, and changing it does nothing.
// A text that cannot be known, or a part of one, is action.Unknown.
package overlay

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"worldmodel/internal/action"
	"worldmodel/internal/sysfile"
)

// The limits on one call.
const (
	MaxFileSize   = 2 << 20  // a larger file's text is unknown
	MaxTotalBytes = 32 << 20 // of all the text that is read or made
	maxPaths      = 5000     // changed
	MaxListed     = 20000    // names read from folders
)

// MaxPathLength is that of the longest path that any system opens.
const MaxPathLength = 4096

// Kind is what stands at a path.
type Kind uint8

// The kinds. A link has the kind of its target, and a broken link is a File.
const (
	Missing Kind = iota
	File
	Folder
	Special // a device, pipe or socket
)

// Files is the overlay. Its zero value shows the disk as it is.
type Files struct {
	Step int // of the command whose changes these are

	entries   map[string]*entry
	order     []*entry
	reads     []string
	isRead    map[string]bool
	linked    bool // the call has made a symbolic link
	temporary int  // files and folders that it has made with mktemp
	spent     int
	listed    int
	err       error

	// An edit asks twice for its file.
	lastPath string
	lastData []byte
}

// entry is a path that the call touches.
type entry struct {
	path      string
	was, kind Kind
	before    string // the text on disk, or after a move the text at from
	text      string
	from      string // the path on disk that the content comes from
	link      string // where it leads, if the call made it a symbolic link
	unlinked  bool   // the disk has a symbolic link here, which the call removed
	moved     bool
	tree      bool // a folder that is reported as a whole
	covers    bool // a folder that hides what the disk has below it

	captured    bool
	first, last int // steps

	partial        bool // only the pieces removed and added are known
	removed, added string
}

// Err is the first limit that was passed.
func (f *Files) Err() error { return f.err }

// Exceed records that the call is past a limit.
func (f *Files) Exceed(limit int, of string) {
	if f.err == nil {
		f.err = fmt.Errorf("%w of %d %s", action.ErrLimit, limit, of)
	}
}

// Spend counts n bytes of work, and reports whether they are within MaxTotalBytes.
func (f *Files) Spend(n int) bool {
	if n > MaxTotalBytes-f.spent {
		f.spent = MaxTotalBytes
		f.Exceed(MaxTotalBytes, "bytes of text in one call")
		return false
	}
	f.spent += n
	return true
}

// Kind says what is at path now.
func (f *Files) Kind(path string) Kind {
	if e := f.entries[path]; e != nil {
		return e.kind
	}
	return diskKind(f.onDisk(path))
}

// Text is the text of the file at path now. It is unknown if the file is missing, binary or too large.
func (f *Files) Text(path string) string {
	path = f.follow(path)
	if e := f.entries[path]; e != nil {
		if e.kind != File {
			return action.Unknown
		}
		return e.text
	}
	return f.diskText(f.onDisk(path))
}

// List returns the sorted names in a folder.
func (f *Files) List(dir string) []string {
	if f.Kind(dir) != Folder {
		return nil
	}
	names := f.diskNames(f.onDisk(dir))
	for _, e := range f.order {
		if len(e.path) > len(dir) && strings.HasPrefix(e.path, dir) && filepath.Dir(e.path) == dir {
			names = append(names, filepath.Base(e.path))
		}
	}
	if f.listed += len(names) + 1; f.listed > MaxListed {
		f.Exceed(MaxListed, "names read from folders")
		return nil
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		e := f.entries[filepath.Join(dir, name)]
		return e != nil && e.kind == Missing
	})
}

// IsEmpty reports whether path is sure to hold no files.
func (f *Files) IsEmpty(path string) bool { return len(f.List(path)) == 0 && f.listed <= MaxListed }

// NoteRead records that the call shows or passes on what is at path, unless the call itself put it there.
func (f *Files) NoteRead(path string) {
	path = f.follow(path)
	if e := f.entries[path]; e == nil {
		path = f.onDisk(path)
	} else if e.kind == Missing {
		return
	} else if e.from != "" {
		path = e.from
	}
	if f.isRead[path] {
		return
	}
	if kind := diskKind(path); kind == File || kind == Folder {
		if f.isRead == nil {
			f.isRead = map[string]bool{}
		}
		f.isRead[path] = true
		f.reads = append(f.reads, path)
	}
}

// Reads lists what NoteRead recorded.
func (f *Files) Reads() []string { return f.reads }

// onDisk is where the disk has what is now at path, given the folders that were moved or deleted, or "".
func (f *Files) onDisk(path string) string {
	if len(f.entries) == 0 {
		return path
	}
	for dir, last := path, ""; dir != last; dir, last = filepath.Dir(dir), dir {
		if e := f.entries[dir]; e != nil && e.covers {
			if e.from == "" {
				return ""
			}
			return e.from + path[len(dir):]
		}
	}
	return path
}

func diskKind(path string) Kind {
	if path == "" {
		return Missing
	}
	info, err := os.Lstat(path)
	if err != nil {
		return Missing
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		if info, err = os.Stat(path); err != nil {
			return File
		}
	}
	switch {
	case info.IsDir():
		return Folder
	case info.Mode().IsRegular():
		return File
	}
	return Special
}

func (f *Files) diskText(path string) string {
	// What the kernel shows as files differs for each reader, and reading some of them takes the text away.
	if path == "" || f.spent == MaxTotalBytes || below(path, "/proc") || below(path, "/sys") {
		return action.Unknown
	}
	if path != f.lastPath {
		data, err := sysfile.Read(path, MaxFileSize)
		if err != nil {
			return action.Unknown
		}
		f.lastPath, f.lastData = path, data
	}
	data := f.lastData
	if !f.Spend(len(data)) || bytes.IndexByte(data, 0) >= 0 {
		return action.Unknown
	}
	return unsafe.String(unsafe.SliceData(data), len(data)) // nothing changes data, and a copy of a large file doubles its cost
}

func (f *Files) diskNames(dir string) []string {
	if f.listed > MaxListed || diskKind(dir) != Folder {
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(MaxListed + 1) // a folder that cannot be read shows nothing to the call either
	return names
}

// Known reports whether all of text is known.
func Known(text string) bool { return !strings.Contains(text, action.Unknown) }

// Written reports whether the call has written the file at path, other than by copying or moving one there.
func (f *Files) Written(path string) bool {
	e := f.entries[path]
	return e != nil && e.kind == File && e.from == "" && e.text != e.before
}

// Existed reports whether anything was at path before the call.
func (f *Files) Existed(path string) bool { return diskKind(path) != Missing }
