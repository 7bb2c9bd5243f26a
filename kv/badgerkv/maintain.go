package badgerkv

import (
	"errors"

	"github.com/dgraph-io/badger/v4"

	"worldmodel/kv"
)

const (
	// mergeAt is the number of tables in level 0, one for each time the database was written, that calls for a merge.
	mergeAt = 32
	// mergeAtSize is the size of those tables that does.
	mergeAtSize = 24 << 20
	// overdueAt is the number at which Close merges them, for writers that never call Maintain.
	overdueAt = 2 * mergeAt
	// longRun is how many bytes a writer writes before it is taken for an import.
	longRun = 32 << 20
)

// NeedsMaintenance reports whether Maintain has work to do.
func (db *DB) NeedsMaintenance() bool {
	unmerged := db.engine.Levels()[0]
	return unmerged.NumTables >= mergeAt || unmerged.Size > mergeAtSize
}

// isOverdue leaves out what an import has written, since a prompt may be waiting.
func (db *DB) isOverdue() bool {
	if db.readOnly {
		return false
	}
	unmerged := db.engine.Levels()[0]
	return unmerged.NumTables >= overdueAt && unmerged.Size <= mergeAtSize
}

// Maintain merges the tables that writers have left, once there are many.
func (db *DB) Maintain() (err error) {
	if db.readOnly {
		return kv.ErrReadOnly
	}
	db.writing.Lock()
	defer db.writing.Unlock()
	if !db.NeedsMaintenance() {
		return nil
	}
	db.pageOut()
	return db.restart(engineOptions(db.dir), func() error { return merge(db.dir, anySize) })
}

// InBulk calls write, whose transactions survive a kill at once, but a power cut only when InBulk has returned.
// That spares an import a wait for the disk after each of them.
func (db *DB) InBulk(write func() error) error {
	restart := func(syncs bool) error {
		db.writing.Lock()
		defer db.writing.Unlock()
		db.pageOut()
		return db.restart(engineOptions(db.dir).WithSyncWrites(syncs), func() error { return nil })
	}
	if db.readOnly {
		return kv.ErrReadOnly
	} else if err := restart(false); err != nil {
		return err
	}
	err := write()
	return errors.Join(err, restart(true))
}

// pageOut bounds, until Close, how much of the tables stays in this process's memory.
func (db *DB) pageOut() {
	if db.stopPaging == nil {
		db.stopPaging = keepPagingOut(db.dir)
	}
}

// restart closes Badger, calls meanwhile, and opens it again.
func (db *DB) restart(settings badger.Options, meanwhile func() error) (err error) {
	db.running.Lock()
	defer db.running.Unlock()
	defer recoverDamage(&err)
	defer makePrivate(db.dir)
	if err := closeEngine(db.engine); err != nil {
		return err
	}
	err = meanwhile()
	files, openErr := listFiles(db.dir)
	if openErr == nil {
		openErr = files.removeLeftovers() // of a log that Badger has emptied and could not delete
	}
	if openErr != nil {
		return errors.Join(err, openErr)
	}
	reopened, openErr := start(settings)
	if openErr == nil {
		db.engine = reopened.engine
	}
	return errors.Join(err, openErr)
}
