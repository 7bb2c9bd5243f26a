package rulebook

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/version"
	"worldmodel/kv/snapshot"
)

// Shelf is where one worktree's book comes from.
type Shelf struct {
	Project project.Project // the zero value has only the user's own rules
	Env     project.Env
	Store   func() project.Store   // where to keep the book, or ""; called only if there is one to keep
	Compile func() ([]byte, error) // returns what Encode does
}

// ErrRebuilt comes with a sound book, made anew because the one on the shelf was damaged.
var ErrRebuilt = errors.New("the compiled rules were damaged")

// Open returns the book in force. With an error it still returns the best that there is: the last one, or an empty one.
func (s Shelf) Open(now time.Time) (Book, error) {
	// The stamp is taken first, so a file that changes while it is compiled is compiled again next time.
	stamp := s.stamp(now)
	if !stamp.Found {
		return empty(), nil
	}
	path := s.path()
	kept, keptStamp, readErr := read(path)
	if readErr == nil && bytes.Equal(keptStamp, stamp.Bytes) {
		kept.Version = fingerprint.Of(string(stamp.Bytes))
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

func (s Shelf) stamp(now time.Time) sysfile.Stamp {
	stamp := sysfile.Stamp{Bytes: append(make([]byte, 0, 160), version.Version...)}
	if s.Project.Root != "" {
		stamp.Add(s.Project.RulesFile(), now)
	}
	stamp.Add(s.Env.UserRulesFile(), now)
	stamp.Add(s.Env.UserConfigFile(), now)
	return stamp
}

func (s Shelf) path() string {
	store := s.Store()
	if store == "" {
		return ""
	}
	owner := s.Project.Worktree
	if s.Env("WORLD_MODEL_DB_PATH") != "" { // several projects may share this store
		owner = s.Project.Root
	}
	return filepath.Join(store.Rules(), fingerprint.Of(owner)+".snapshot")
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
