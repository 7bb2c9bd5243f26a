package badgerkv

import (
	"context"
	"os"
	"sync"

	"github.com/dgraph-io/badger/v4"

	"worldmodel/kv"
)

// DB is a kv.DB that holds the lock until it is closed.
type DB struct {
	engine   *badger.DB
	dir      string
	readOnly bool
	fleeting bool // Badger is left open, as its Close would sync and unmap every table though nothing was written
	release  func()
	scratch  string // the folder of a copy, removed on Close

	writing    sync.Mutex   // Badger is told not to look for conflicts
	written    int          // bytes
	running    sync.RWMutex // held to restart Badger
	stopPaging func()
	closing    sync.Once
}

// View implements kv.DB.
func (db *DB) View(ctx context.Context, read func(kv.Reader) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	db.running.RLock()
	defer db.running.RUnlock()
	return db.engine.View(func(txn *badger.Txn) error { return read(&transaction{txn: txn}) })
}

// Update implements kv.DB.
func (db *DB) Update(ctx context.Context, write func(kv.Writer) error) error {
	if db.readOnly {
		return kv.ErrReadOnly
	}
	db.writing.Lock()
	defer db.writing.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := failuresOf(db.engine).err(); err != nil {
		return err
	}
	if db.written >= longRun {
		db.pageOut()
	}
	if db.engine.IsClosed() {
		return badger.ErrDBClosed
	}
	tx := &transaction{txn: db.engine.NewTransaction(true)}
	defer tx.txn.Discard()
	if err := write(tx); err != nil {
		return err
	}
	db.written += tx.size
	committed, failures := make(chan error, 1), failuresOf(db.engine)
	tx.txn.CommitWith(func(err error) { committed <- err })
	select {
	case err := <-committed:
		return err
	case <-failures.stuck:
		return failures.err()
	}
}

// Verify checks every block against its checksum.
func (db *DB) Verify() (err error) {
	if db.engine.Opts().ReadOnly {
		files, err := listFiles(db.dir)
		if err != nil {
			return err
		}
		return files.check(thoroughly)
	}
	// Tables come under a writer, and only Badger knows which are complete.
	defer recoverDamage(&err)
	if err := db.engine.VerifyChecksum(); err != nil {
		return damaged("%s", firstLine(err.Error()))
	}
	return nil
}

// Close implements kv.DB.
func (db *DB) Close() (err error) {
	db.closing.Do(func() {
		defer db.release()
		if db.fleeting {
			return
		}
		if db.stopPaging != nil {
			defer db.stopPaging()
		}
		defer recoverDamage(&err)
		isOverdue := db.isOverdue()
		if err = closeEngine(db.engine); err == nil && isOverdue {
			_ = merge(db.dir, 0) // what was written is stored, and Maintain reports why this fails
		}
		if db.scratch != "" {
			_ = os.RemoveAll(db.scratch)
		} else if !db.engine.Opts().ReadOnly {
			makePrivate(db.dir)
		}
	})
	return err
}
