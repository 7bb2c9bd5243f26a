package badgerkv

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/table"

	"worldmodel/kv"
)

const (
	// flattenAt is the number of tables in level 0, one for each time the database was written, that calls for a merge.
	flattenAt = 32
	// recentSize is the most that is worth rewriting after every few writes.
	recentSize = 24 << 20
	// longRun is how many bytes a writer writes before it is taken for an import.
	longRun = 32 << 20
)

// NeedsMaintenance reports whether Maintain has work to do.
func (db *DB) NeedsMaintenance() bool {
	_, size := db.recent()
	return db.engine.Levels()[0].NumTables >= flattenAt || size > recentSize
}

// recent returns the level into which level 0 is merged, and the size of both, unless that level is the last.
func (db *DB) recent() (base int, size int64) {
	levels := db.engine.Levels()
	if base = slices.IndexFunc(levels, func(level badger.LevelInfo) bool { return level.IsBaseLevel }); base < len(levels)-1 {
		size = levels[base].Size
	}
	return base, size + levels[0].Size
}

// Maintain merges the tables that writers have left, once there are many. In a large database it merges them only with
// other recent writes, and moves those further down when they have grown large.
func (db *DB) Maintain() (err error) {
	if db.readOnly {
		return kv.ErrReadOnly
	}
	db.writing.Lock()
	defer db.writing.Unlock()
	if !db.NeedsMaintenance() {
		return nil
	}
	deepest, size := db.recent()
	if size > recentSize {
		deepest = db.engine.Opts().MaxLevels
		db.pageOut()
	}
	err = db.restart(engineOptions(db.dir), func() error {
		if err := checkLevels(db.dir, deepest); err != nil {
			return err
		}
		// Flatten would rewrite everything. Badger merges level 0 alone only as it closes.
		merging, err := start(engineOptions(db.dir).WithCompactL0OnClose(true).WithNumCompactors(0))
		if err != nil {
			return err
		}
		if err := closeEngine(merging.engine); err != nil {
			return err
		}
		return shortenManifest(db.dir)
	})
	if err == nil && size > recentSize {
		db.awaitCompactors()
	}
	return err
}

// awaitCompactors gives Badger's own, which no short-lived process leaves the time, up to a minute to finish.
func (db *DB) awaitCompactors() {
	isOverfull := func(level badger.LevelInfo) bool { return level.Level > 0 && level.Score >= 1 && level.Adjusted >= 1 }
	for end := time.Now().Add(time.Minute); time.Now().Before(end) && slices.ContainsFunc(db.engine.Levels(), isOverfull); {
		time.Sleep(10 * time.Millisecond)
	}
}

// takeLongRun leaves all merging to Maintain once a writer has written much. Badger would merge the same data again and
// again, and some of it into one table that it builds in memory.
func (db *DB) takeLongRun() error {
	if db.written < longRun || db.engine.Opts().NumCompactors == 0 {
		return nil
	}
	return db.stopMerging(true)
}

func (db *DB) stopMerging(syncs bool) error {
	db.pageOut()
	settings := engineOptions(db.dir).WithNumCompactors(0).WithNumLevelZeroTablesStall(math.MaxInt32)
	return db.restart(settings.WithSyncWrites(syncs), func() error { return nil })
}

// InBulk calls write, whose transactions survive a kill at once, but a power cut only when InBulk has returned.
// That spares an import a wait for the disk after each of them.
func (db *DB) InBulk(write func() error) error {
	restart := func(syncs bool) error {
		db.writing.Lock()
		defer db.writing.Unlock()
		return db.stopMerging(syncs)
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
	reopened, openErr := start(settings)
	if openErr == nil {
		db.engine, db.spanned, db.written = reopened.engine, false, 0
	}
	return errors.Join(err, openErr)
}

// checkLevels checks every block of the tables down to a level, since a merge would give altered bytes a fresh checksum.
func checkLevels(dir string, deepest int) error {
	live, err := files{dir: dir}.liveTables()
	for id, listed := range live {
		if err == nil && int(listed.Level) <= deepest {
			_, err = checkTable(table.NewFilename(id, dir), true)
		}
	}
	return err
}
