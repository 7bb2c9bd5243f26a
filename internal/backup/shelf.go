package backup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

// Suffix ends the name of a backup.
const Suffix = ".wmbackup"

const (
	markerName     = "made-by-world-model"
	journalSuffix  = ".journal"
	replacedSuffix = "-replaced" + Suffix
)

// Shelf is the folder of a store's automatic backups. Its files are numbered, so no clock decides which is the newest.
type Shelf string

// ShelfOf is beside the store, where what befalls that folder spares it. It is inside a store that is a volume of its
// own, whose parent is not the user's to write, or that has a folder of the user's beside it under that name.
func ShelfOf(store project.Store) Shelf {
	dir, _ := filepath.Abs(string(store)) // a store is relative only to a working folder that exists
	dir = sysfile.Resolved(dir)           // or a purge by one of the store's names would miss the backups under another
	inside, beside := filepath.Join(dir, "db.backups"), dir+"-backups"
	switch parent := filepath.Dir(dir); {
	case sysfile.IsDir(inside):
	case sysfile.IsDir(beside) && isOwnedLike(beside, dir) && Shelf(beside).isOurs():
		return Shelf(beside)
	case !sysfile.Exists(beside) && sysfile.IsWritableDir(parent) && isOnOneVolume(parent, dir):
		return Shelf(beside)
	}
	return Shelf(inside)
}

func (s Shelf) isOurs() bool {
	if sysfile.Exists(s.join(markerName)) {
		return true
	}
	entries, err := os.ReadDir(string(s))
	return err == nil && len(entries) == 0 || sysfile.Exists(s.join(markerName)) || len(s.numbers(journalSuffix)) > 0
}

// create makes no parent, so a process that outlives its project leaves nothing behind.
func (s Shelf) create() error {
	if sysfile.Exists(s.join(markerName)) {
		return nil
	} else if err := os.Mkdir(string(s), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return errors.Join(os.WriteFile(s.join(markerName), nil, 0o600), os.WriteFile(s.join(".gitignore"), []byte("*\n"), 0o600))
}

func (s Shelf) join(name string) string { return filepath.Join(string(s), name) }

func (s Shelf) path(number int, suffix string) string {
	return s.join(fmt.Sprintf("%06d%s", number, suffix))
}

// numbers returns those of the files with any of the suffixes, highest first.
func (s Shelf) numbers(suffixes ...string) (numbers []int) {
	entries, _ := os.ReadDir(string(s)) // a shelf that has not been made is empty
	for _, entry := range entries {
		for _, suffix := range suffixes {
			stem, found := strings.CutSuffix(entry.Name(), suffix)
			if number, err := strconv.Atoi(stem); found && err == nil && s.path(number, suffix) == s.join(entry.Name()) {
				numbers = append(numbers, number)
			}
		}
	}
	slices.SortFunc(numbers, func(a, b int) int { return b - a })
	return slices.Compact(numbers)
}

func (s Shelf) lastNumber() int { return append(s.numbers(Suffix, journalSuffix), 0)[0] }

func (s Shelf) paths(suffix string) (paths []string) {
	for _, number := range s.numbers(suffix) {
		paths = append(paths, s.path(number, suffix))
	}
	return paths
}

// Rolling lists the automatic backups, their journals, and what a killed process left of one.
func (s Shelf) Rolling() []string {
	return slices.Concat(s.paths(Suffix), s.paths(journalSuffix), s.drafts())
}

// Replaced lists the copies of the databases that others have replaced, newest first.
func (s Shelf) Replaced() []string { return s.paths(replacedSuffix) }

func (s Shelf) drafts() (paths []string) {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		if project.IsTemporary(entry.Name()) {
			paths = append(paths, s.join(entry.Name()))
		}
	}
	return paths
}

// Lock keeps out all others that add or delete a backup. Whoever needs the store's lock too must take that first.
func (s Shelf) Lock() (unlock func(), err error) {
	if err := s.create(); err != nil {
		return nil, err
	}
	lock := flock.New(s.join("lock"))
	return func() { _ = lock.Unlock() }, lock.Lock()
}

// IsLocked reports whether a backup is being taken.
func (s Shelf) IsLocked() bool {
	lock := flock.New(s.join("lock"))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Remove deletes files of the shelf, so that no power cut brings them back.
func (s Shelf) Remove(paths ...string) (err error) {
	for _, path := range paths {
		if failure := os.Remove(path); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	if len(paths) > 0 {
		_ = atomicfile.SyncFolder(string(s)) // the names are gone already
	}
	return err
}
