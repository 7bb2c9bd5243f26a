// Package store is a project's database: its memories, their ledger and what hooks have seen.
// It is open only during a call to Read or Write. docs/architecture.md describes the files and the order of writes.
package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"worldmodel/internal/backup"
	"worldmodel/internal/project"
	"worldmodel/kv"
	"worldmodel/kv/badgerkv"
)

// defaultWait is how long a caller without a deadline waits for the lock.
const defaultWait = 30 * time.Second

// Reader answers questions about an open store.
type Reader struct {
	dir project.Store
	db  kv.DB
	// uncounted is set until the events in the spool have been laid over the database.
	uncounted bool
}

// Writer changes an open store.
type Writer struct {
	Reader
	engine *journaled
	now    func() time.Time
}

// Write opens the store, making it if need be, and calls use. Afterwards it publishes the digest if that is out of date,
// and drains the spool. The context bounds the wait for the lock (kv.ErrBusy) and the drain, but not use.
func Write(ctx context.Context, dir project.Store, use func(*Writer) error) error {
	return write(ctx, dir, func(_ context.Context, w *Writer) error { return use(w) }, func(ctx context.Context, w *Writer) {
		_ = w.drain(ctx) // the events stay in the spool, and Sync and Verify report why
	})
}

// Sync drains the spool until ctx ends, and publishes the digest if it is missing, damaged or behind.
func Sync(ctx context.Context, dir project.Store) error {
	return write(ctx, dir, func(ctx context.Context, w *Writer) error { return w.drain(ctx) }, nil)
}

// Mend is Sync if hooks' files are behind or the spool is long. Otherwise it only reads, which costs far less.
func Mend(ctx context.Context, dir project.Store) error {
	behind := false
	err := read(ctx, dir, func(r *Reader, _ *badgerkv.DB) error {
		behind = r.isBehind()
		return nil
	})
	switch {
	case err != nil:
		return err
	case behind:
		return Sync(ctx, dir)
	}
	dir.Seal()
	return nil
}

// Maintain is Sync followed by Writer.Maintain.
func Maintain(ctx context.Context, dir project.Store) error {
	return write(ctx, dir, func(ctx context.Context, w *Writer) error { return errors.Join(w.drain(ctx), w.Maintain()) }, nil)
}

// NeedsMaintenance reports whether Maintain would rewrite the database, or have it backed up.
func (w *Writer) NeedsMaintenance() bool {
	return w.engine.NeedsMaintenance() || w.engine.hasGap || backup.ShelfOf(w.dir).IsDue(w.now())
}

// Maintain now and then rewrites the database, or has it backed up once it is closed. So it must not run while a tool
// call or a prompt waits.
func (w *Writer) Maintain() error {
	w.engine.maintained = true
	// Only the holder of the lock publishes, so these were left by a process that was killed.
	entries, _ := os.ReadDir(string(w.dir))
	for _, entry := range entries {
		if left, _ := filepath.Match("."+filepath.Base(w.dir.MemorySnapshot())+".*.tmp", entry.Name()); left {
			_ = os.Remove(filepath.Join(string(w.dir), entry.Name()))
		}
	}
	if w.engine.NeedsMaintenance() {
		if err := w.collectSome(); err != nil {
			return err
		}
	}
	return w.engine.Maintain()
}

// write calls use, publishes, and then calls afterwards, if there is one and use has not failed.
func write(ctx context.Context, dir project.Store, use func(context.Context, *Writer) error, afterwards func(context.Context, *Writer)) (err error) {
	defer func() { err = explain(dir, err) }()
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	if err := checkNotLost(dir, func() bool { return badgerkv.Exists(dir.Database()) }); err != nil {
		return err
	}
	if err := create(dir); err != nil {
		return err
	}
	engine, err := badgerkv.Open(ctx, dir.Database(), dir.Lock())
	if err != nil {
		return err
	}
	w, err := newWriter(dir, engine)
	if err != nil {
		return errors.Join(err, engine.Close())
	}
	defer func() {
		w.noteChanges()
		if err = errors.Join(err, engine.Close()); err == nil {
			dir.Seal()
			tellWatcher(ctx, dir)
		}
		w.backUpIfDue(ctx) // even after an error, since a purge that failed may have deleted the backups
	}()
	if err := w.upgrade(); err != nil {
		return err
	}
	// Publish even after an error, since an import may have got part of the way.
	err = use(ctx, w)
	publishErr := w.publish()
	_ = w.updateIndex(ctx) // a search is right without it, and Verify reports why
	if err != nil {
		return err
	}
	if afterwards != nil {
		afterwards(ctx, w)
	}
	return publishErr
}

func newWriter(dir project.Store, engine *badgerkv.DB) (*Writer, error) {
	db, err := newJournaled(engine)
	return &Writer{Reader{dir: dir, db: db}, db, func() time.Time { return time.Now().UTC() }}, err
}

// Read opens the store and calls use. It makes no store, answers where nothing can be written, and counts the events
// that are still in the spool. It writes only to mend the digest, or to drain a spool that has grown long.
func Read(ctx context.Context, dir project.Store, use func(*Reader) error) error {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	behind, lacksIndex := false, false
	err := read(ctx, dir, func(r *Reader, _ *badgerkv.DB) error {
		if behind = r.isBehind(); behind {
			lacksIndex, _, _ = r.indexIsBehind()
		}
		return use(r)
	})
	if err == nil && behind {
		if !lacksIndex { // without which every later read is slow
			ctx, cancel = forChores(ctx)
			defer cancel()
		}
		_ = Sync(ctx, dir) // the answer is right without it
	}
	return err
}

// Peek is Read that mends and drains nothing, as befits another project's store.
func Peek(ctx context.Context, dir project.Store, use func(*Reader) error) error {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	return read(ctx, dir, func(r *Reader, _ *badgerkv.DB) error { return use(r) })
}

// read gives use no engine if there is no database yet.
func read(ctx context.Context, dir project.Store, use func(*Reader, *badgerkv.DB) error) (err error) {
	defer func() { err = explain(dir, err) }()
	if err := checkNotLost(dir, func() bool { return badgerkv.Exists(dir.Database()) }); err != nil {
		return err
	}
	layer := &overlay{changes: map[string][]byte{}}
	engine, err := badgerkv.OpenReadOnly(ctx, dir.Database(), dir.Lock())
	if err == nil {
		defer func() { err = errors.Join(err, engine.Close()) }()
		layer.base = engine
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	r := &Reader{dir: dir, db: layer, uncounted: true}
	if engine != nil {
		if err := r.upgrade(); err != nil {
			return err
		}
	}
	return use(r, engine)
}

func withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, defaultWait)
}

func (r *Reader) view(read func(kv.Reader) error) error {
	return r.db.View(context.Background(), read)
}

func (r *Reader) update(write func(kv.Writer) error) error {
	return r.db.Update(context.Background(), write)
}
