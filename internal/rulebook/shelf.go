package rulebook

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/version"
	"worldmodel/kv/snapshot"
)

// Shelf is where one book comes from. The book of a worktree's root has the rules files and the instruction files
// there. A folder with instruction files has a book of its own, so that a call pays only for the folders that it touches.
type Shelf struct {
	Project project.Project // the zero value has only the user's own rules
	Folder  string          // from the root, with slashes; "" for the root
	Env     project.Env
	Store   func() project.Store   // where to keep the book, or ""; called only if there is one to keep
	Compile func() ([]byte, error) // returns what Encode does
}

// ErrRebuilt comes with a sound book, made anew because the one on the shelf was damaged.
var ErrRebuilt = errors.New("the compiled rules were damaged")

// Open returns the book in force. With an error it still returns the best that there is: the last one, or an empty one.
func (s Shelf) Open(now time.Time) (Book, error) {
	if !s.hasSources() {
		return empty(), nil
	}
	path := s.Path()
	kept, keptStamp, readErr := read(path)
	settings := s.stampSettings(now)
	if readErr == nil && bytes.Equal(keptStamp, kept.stamp(settings, now).Bytes) {
		kept.Version = fingerprint.Of(string(keptStamp))
		return kept, nil
	}

	data, err := s.Compile()
	if err != nil {
		return kept, err
	}
	book, err := decode(data)
	if err != nil {
		return kept, err
	}
	// Only the compiler knows which files it read. One that changed meanwhile is unsettled, and compiled again next time.
	stamp := book.stamp(settings, now)
	if stamp.Unsettled {
		stamp.Bytes = nil
	} else {
		book.Version = fingerprint.Of(string(stamp.Bytes))
	}
	if path != "" {
		// A book that cannot be kept costs time and nothing else.
		_ = os.Mkdir(filepath.Dir(path), 0o700)
		_ = snapshot.Write(path, append(appendField(nil, stamp.Bytes), data...))
	}
	if errors.Is(readErr, snapshot.ErrDamaged) {
		return book, ErrRebuilt
	}
	return book, nil
}

func (s Shelf) settingsFiles() [3]string {
	files := [...]string{"", s.Env.UserRulesFile(), s.Env.UserConfigFile()}
	if s.Project.Root != "" {
		files[0] = s.Project.RulesFile()
	}
	return files
}

func (s Shelf) hasSources() bool {
	if s.Folder == "" {
		for _, file := range s.settingsFiles() {
			if file != "" && sysfile.Exists(file) {
				return true
			}
		}
	}
	if s.Project.Root == "" {
		return false
	}
	if s.Folder == "" && sysfile.Exists(s.Project.Store.Learned()) {
		return true
	}
	dir := filepath.Join(s.Project.Root, s.Folder) + string(filepath.Separator)
	for _, name := range project.InstructionNames(s.Folder) {
		if sysfile.Exists(dir + name) {
			return true
		}
	}
	return false
}

// stampSettings has the root in it, because a book that was copied with its project watches the files of the original.
func (s Shelf) stampSettings(now time.Time) sysfile.Stamp {
	stamp := sysfile.Stamp{Bytes: append(append(make([]byte, 0, 512), version.Version...), s.Project.Root...)}
	for _, file := range s.settingsFiles() {
		stamp.Add(file, now)
	}
	return stamp
}

// stamp adds the files that the book watches.
func (b Book) stamp(stamp sysfile.Stamp, now time.Time) sysfile.Stamp {
	for entry := range strings.SplitSeq(b.watched, "\x00") {
		if entry != "" && stamp.Add(entry[1:], now) != (entry[:1] == present) {
			stamp.Unsettled = true
		}
	}
	return stamp
}

// Path is where the book is kept, or "".
func (s Shelf) Path() string {
	store := s.Store()
	if store == "" {
		return ""
	}
	owner := s.Project.Worktree
	if s.Env("WORLD_MODEL_DB_PATH") != "" { // several projects may share this store
		owner = s.Project.Root
	}
	return filepath.Join(store.Rules(), fingerprint.Of(owner, s.Folder)+".snapshot")
}

func read(path string) (Book, []byte, error) {
	if path == "" {
		return empty(), nil, fs.ErrNotExist
	}
	data, err := snapshot.Read(path)
	if err != nil {
		return empty(), nil, err
	}
	stamp, data := cutField(data)
	book, err := decode(data)
	if err != nil {
		return empty(), nil, err
	}
	return book, stamp, nil
}
