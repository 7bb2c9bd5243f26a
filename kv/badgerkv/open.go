// Package badgerkv keeps a kv.DB in a Badger folder that short-lived processes open in turn.
// docs/architecture.md gives the reasons for its options and its recovery steps.
package badgerkv

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"worldmodel/internal/fleeting"
	"worldmodel/internal/sysfile"
	"worldmodel/kv"
)

// Open opens the database in dir for writing, and makes it if there is none. It holds the lock file until Close, and
// waits for it until ctx ends, when the error is kv.ErrBusy. A database that is kv.ErrDamaged is left as it is.
func Open(ctx context.Context, dir, lockFile string) (*DB, error) {
	unlock, err := lock(ctx, lockFile, exclusive)
	if err != nil {
		return nil, asWriteError(err)
	}
	db, err := openWritable(dir)
	if err != nil {
		unlock()
		return nil, err
	}
	db.release = unlock
	return db, nil
}

// OpenReadOnly is Open for a reader, which shares the lock with other readers and needs no right to write.
// The error matches fs.ErrNotExist if there is no database.
func OpenReadOnly(ctx context.Context, dir, lockFile string) (*DB, error) {
	if !Exists(dir) {
		return nil, &fs.PathError{Op: "open", Path: dir, Err: fs.ErrNotExist}
	}
	db, err := openShared(ctx, dir, lockFile, openUnchanged)
	if errors.Is(err, errNeedsWriter) {
		db, err = Open(ctx, dir, lockFile)
	}
	if errors.Is(err, kv.ErrReadOnly) || errors.Is(err, errNoRoom) {
		db, err = openShared(ctx, dir, lockFile, openCopy)
	}
	if err != nil {
		return nil, err
	}
	db.readOnly = true
	db.fleeting = fleeting.Is(ctx) && db.engine.Opts().ReadOnly && sysfile.Host != sysfile.Windows // which deletes no open file
	return db, nil
}

// Exists reports whether dir holds a database, sound or not.
func Exists(dir string) bool {
	// Without the lock, a rewrite may end between two looks.
	return holdsDatabase(dir) || isMidRewrite(dir) || holdsDatabase(dir)
}

func holdsDatabase(dir string) bool {
	if sysfile.Exists(filepath.Join(dir, badger.ManifestFilename)) {
		return true
	}
	files, err := listFiles(dir)
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || files.manifest != nil || len(files.tables)+len(files.logs) > 0)
}

var errNeedsWriter = errors.New("only a writer can open the database")

func openShared(ctx context.Context, dir, lockFile string, open func(dir string) (*DB, error)) (*DB, error) {
	unlock, err := lock(ctx, lockFile, shared)
	if err != nil {
		return nil, err
	}
	db, err := open(dir)
	if err != nil {
		unlock()
		return nil, err
	}
	db.release = unlock
	return db, nil
}

func openWritable(dir string) (*DB, error) {
	if err := finishRewrite(dir); err != nil {
		return nil, asWriteError(err)
	}
	if err := checkWritable(dir); err != nil {
		return nil, asWriteError(err)
	}
	files, err := listFiles(dir)
	if err != nil {
		return nil, err
	}
	if err := files.check(quickly); err != nil {
		return nil, err
	}
	if err := files.removeLeftovers(); err != nil {
		return nil, asWriteError(err)
	}
	defer makePrivate(dir)
	// Badger queues every log as it opens, and would wait for ever for room in that queue if one cannot be flushed.
	return start(engineOptions(dir).WithNumMemtables(memtables + len(files.logs)))
}

func openUnchanged(dir string) (*DB, error) {
	if isMidRewrite(dir) {
		return nil, errNeedsWriter
	}
	files, err := listFiles(dir)
	if err != nil {
		return nil, err
	}
	if len(files.logs)+len(files.leftovers) > 0 {
		return nil, errNeedsWriter
	}
	if err := files.check(quickly); err != nil {
		return nil, err
	}
	db, err := start(engineOptions(dir).WithReadOnly(true))
	if err != nil {
		return nil, errNeedsWriter
	}
	return db, nil
}

// openCopy serves a reader that may not write, of a database whose last writer was killed.
func openCopy(dir string) (*DB, error) {
	scratch, err := os.MkdirTemp("", "world-model-")
	if err == nil {
		err = os.CopyFS(filepath.Join(scratch, "db"), os.DirFS(settled(dir)))
	}
	var db *DB
	if err != nil {
		err = fmt.Errorf("%w, and needs repair after a crash; no copy could be made either: %w", kv.ErrReadOnly, err)
	} else if db, err = openWritable(filepath.Join(scratch, "db")); err == nil {
		db.scratch = scratch
		return db, nil
	}
	_ = os.RemoveAll(scratch)
	return nil, err
}

func start(settings badger.Options) (db *DB, err error) {
	defer recoverDamage(&err)
	engine, err := badger.Open(settings.WithLogger(&failures{stuck: make(chan struct{})}))
	if err != nil {
		return nil, asOpenError(err, sysfile.Host)
	}
	return &DB{engine: engine, dir: settings.Dir}, nil
}

const memtables = 2

func engineOptions(dir string) badger.Options {
	return badger.DefaultOptions(dir).
		WithMemTableSize(8 << 20). // never lower it: replaying a larger log ends the process
		WithBlockSize(16 << 10).   // each open reads an index entry for every block, and maps every table
		WithBaseTableSize(tableSize).
		WithValueThreshold(1 << 20).
		WithValueLogFileSize(16 << 20).
		WithNumMemtables(memtables).
		WithMaxLevels(lastLevel + 1).
		WithNumCompactors(0). // see merge
		WithNumLevelZeroTablesStall(math.MaxInt32).
		WithCompression(options.None).
		WithBlockCacheSize(0).
		WithSyncWrites(true).
		WithCompactL0OnClose(false).
		WithMetricsEnabled(false).
		WithLogger(nil).
		WithDetectConflicts(false).
		// A killed process can drop our lock before Badger's, which fails instead of waiting, and on Windows refuses every reader.
		WithBypassLockGuard(true)
}
