package badgerkv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/table"
)

const (
	discardName = "DISCARD"
	discardSize = 1 << 20
	// neededSpace covers a full log and the table made from it. Badger writes through memory maps, which crash the
	// process when the disk is full.
	neededSpace = 32 << 20
	// smallDatabase is the size up to which every open checks every block.
	smallDatabase = 4 << 20
)

// files is what a database folder holds.
type files struct {
	dir       string
	manifest  fs.FileInfo
	tables    map[uint64]fs.FileInfo
	logs      []string // write-ahead logs, which only a killed writer leaves
	leftovers []string // files without data that would stop Badger from opening, and drafts of the manifest
	size      int64    // of the tables
}

func listFiles(dir string) (files, error) {
	found := files{dir: dir, tables: map[uint64]fs.FileInfo{}}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return found, err
		}
		name, kind := info.Name(), filepath.Ext(info.Name())
		id, isTable := table.ParseFileID(name)
		switch {
		case isTable:
			found.tables[id] = info
			found.size += info.Size()
		case name == badger.ManifestFilename:
			found.manifest = info
		case info.Size() == 0 && (kind == ".mem" || kind == ".vlog"), name == discardName && info.Size() != discardSize, kind == ".tmp":
			found.leftovers = append(found.leftovers, name)
		case kind == ".mem":
			found.logs = append(found.logs, name)
		}
	}
	return found, err
}

func (f files) path(name string) string { return filepath.Join(f.dir, name) }

func (f files) removeLeftovers() error {
	for _, name := range f.leftovers {
		if err := os.Remove(f.path(name)); err != nil {
			return err
		}
	}
	return nil
}

type depth bool

const (
	quickly    depth = false
	thoroughly depth = true
)

// check finds the damage on which Badger would end the process, or delete tables and report an empty database.
func (f files) check(how depth) error {
	if f.manifest == nil {
		if len(f.tables) > 0 {
			return damaged("%s is missing", badger.ManifestFilename)
		}
		return nil
	}
	live, err := f.liveTables()
	if err != nil {
		return err
	}
	var newest uint64
	for id := range live {
		info, ok := f.tables[id]
		if !ok {
			return damaged("%s is missing", table.IDToFilename(id))
		}
		// Badger writes a table before it lists it, so one that is newer than the list was changed by something else.
		whole := how == thoroughly || f.size <= smallDatabase || info.ModTime().After(f.manifest.ModTime())
		version, err := checkTable(f.path(info.Name()), whole)
		if err != nil {
			return err
		}
		newest = max(newest, version)
	}
	return f.checkUnlisted(live, newest)
}

func (f files) liveTables() (live map[uint64]badger.TableManifest, err error) {
	defer recoverDamage(&err)
	file, err := os.Open(f.path(badger.ManifestFilename))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	manifest, _, err := badger.ReplayManifestFile(file, 0, engineOptions(f.dir))
	if err != nil {
		if _, err := os.ReadFile(file.Name()); err != nil { // Badger takes that for a wrong content
			return nil, err
		}
		return nil, damaged("%s cannot be read: %s", badger.ManifestFilename, firstLine(err.Error()))
	}
	return manifest.Tables, nil
}

// checkUnlisted looks at the tables that Badger is about to delete. Those that a kill left repeat what a log or a live
// table holds. One that holds anything newer was lost from the end of the manifest.
func (f files) checkUnlisted(live map[uint64]badger.TableManifest, newest uint64) error {
	unlisted := 0
	for id, info := range f.tables {
		if _, ok := live[id]; ok {
			continue
		}
		if version, err := checkTable(f.path(info.Name()), false); err == nil && version > newest {
			unlisted++
		}
	}
	if unlisted > len(f.logs) {
		return damaged("%s is cut short, and omits %d of the tables", badger.ManifestFilename, unlisted)
	}
	return nil
}

// checkWritable asks first, since Badger ends the process on some files that it cannot open.
func checkWritable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	probe := filepath.Join(dir, "PROBE")
	if err := errors.Join(os.WriteFile(probe, nil, 0o600), os.RemoveAll(probe)); err != nil {
		return err
	}
	if file, err := os.OpenFile(filepath.Join(dir, discardName), os.O_RDWR, 0); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if free, known := freeSpace(dir); known && free < neededSpace {
		return fmt.Errorf("%w, with less than %d MiB free; make room on it", errNoRoom, neededSpace>>20)
	}
	// Badger would leave an empty log, and readers could not open the database either.
	if limit, known := fileSizeLimit(); known && limit < neededSpace {
		return fmt.Errorf("%w; raise `ulimit -f` to %d MiB or more", refusal(syscall.EFBIG), neededSpace>>20)
	}
	return nil
}

// makePrivate narrows the modes that Badger gave its files. Until then the folder's own mode keeps others out.
func makePrivate(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Mode().Perm()&0o077 != 0 {
			_ = os.Chmod(filepath.Join(dir, entry.Name()), 0o600)
		}
	}
}
