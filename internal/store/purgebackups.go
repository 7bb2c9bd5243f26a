package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"worldmodel/internal/backup"
	"worldmodel/internal/keys"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/kv"
)

// damagedPrefix begins the name of a folder of the store to which a damaged database has been moved.
const damagedPrefix = "db.damaged-"

// Copies is what a purge does about the copies that world-model has made of the store.
type Copies struct {
	Backups []string `json:"backups"`        // files that it deletes
	Damaged []string `json:"damaged_copies"` // folders that it can neither read nor clean, and leaves
}

// DamagedCopies lists the damaged databases that have been moved aside.
func DamagedCopies(dir project.Store) []string {
	paths := []string{}
	entries, _ := os.ReadDir(string(dir)) // a store that has not been made has none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), damagedPrefix) {
			paths = append(paths, filepath.Join(string(dir), entry.Name()))
		}
	}
	return paths
}

// copies takes every rolling backup, since a fresh one follows. What a restore replaced may be nowhere else, so it goes
// only if it has what is sought, or cannot be read.
func (p *purge) copies(dir project.Store) Copies {
	shelf := backup.ShelfOf(dir)
	doomed := append([]string{}, shelf.Rolling()...)
	for _, path := range shelf.Replaced() {
		if (backup.Point{Path: path}).Each(p.refuseSought) != nil {
			doomed = append(doomed, path)
		}
	}
	return Copies{doomed, DamagedCopies(dir)}
}

func (p *purge) refuseSought(r backup.Record) error {
	memoryID, isMemory := strings.CutPrefix(r.Name, keys.MemoryByID)
	ruleID, isRule := strings.CutPrefix(r.Name, keys.Learned)
	if isMemory && p.gone[memoryID] || isRule && p.ended[ruleID] || p.sought.IsIn(r.Name) || p.sought.IsQuotedIn(r.Value) {
		return errors.New("it has what is sought")
	}
	return nil
}

// dropBackups comes before the database is replaced, so that no kill leaves a purged store with a backup that is not.
func (p *purge) dropBackups(dir project.Store, current kv.DB) error {
	shelf := backup.ShelfOf(dir)
	if sysfile.Exists(string(shelf)) {
		unlock, err := shelf.Lock()
		if err != nil {
			return fmt.Errorf("cannot purge the automatic backups: %w. Nothing was purged; check the owner and mode of %s", err, shelf)
		}
		defer unlock()
		if err := setAside(shelf, current); err != nil {
			return fmt.Errorf("cannot keep the backup of an earlier database: %w. Nothing was purged", err)
		}
	}
	p.Copies = p.copies(dir)
	return shelf.Remove(p.Backups...)
}
