package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/backup"
	"worldmodel/internal/brief"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/vectors"
	"worldmodel/kv"
	"worldmodel/kv/badgerkv"
)

// Source is a backup that can be read more than once.
type Source struct {
	Open func() (io.Reader, error) // from its start, decrypted
	Path string                    // beside which an automatic one has its journal
	// WithJournal has that replayed too.
	WithJournal bool
}

// read returns the state that a restore leads to, and its records.
func (s Source) read() (backup.Header, backup.Records, error) {
	in, err := s.Open()
	if err != nil {
		return backup.Header{}, nil, err
	}
	r, err := backup.Open(in)
	if err != nil {
		return backup.Header{}, nil, err
	}
	header, chain := r.Header, backup.Follow(s.Path, r.Header)
	if !s.WithJournal {
		chain = nil
	} else if len(chain) > 0 {
		header = chain[len(chain)-1].Header
	}
	if header.Format > uint(len(migrations)) {
		return header, nil, fmt.Errorf("%w: it has store format %d, and this one reads up to %d; upgrade world-model", backup.ErrNewer, header.Format, len(migrations))
	}
	return header, backup.Replay(r.Each, chain), nil
}

// Restore puts a backup in the place of the database, and returns where it has kept that, or "" if there was none.
// Nothing changes until all of the backup has been verified.
func Restore(ctx context.Context, dir project.Store, source Source) (kept string, err error) {
	_, records, err := source.read()
	if err != nil {
		return "", err
	}
	err = replace(ctx, dir, func(r *replacement) error {
		var isSound bool
		if isSound, kept, err = r.keepIfSound(); err != nil {
			return err
		}
		if err := r.stage(records, func(*Reader) error { return nil }); err != nil {
			if kept != "" {
				_ = r.shelf.Remove(kept) // the store still has it all
			}
			return err
		}
		aside := ""
		if !isSound {
			if aside, err = r.makeAside(sysfile.Exists(dir.MemorySnapshot())); err != nil {
				return err
			}
			kept = aside
		}
		return r.commit(aside, kept != "") // no file is replaced unless a copy has been kept
	})
	return kept, err
}

// replacement holds the locks of a store and of its shelf.
type replacement struct {
	dir      project.Store
	shelf    backup.Shelf
	database *badgerkv.Replacement
	files    map[string][]byte // that the staged backup carries
	isDone   bool
}

// replace calls use, and if that has committed, publishes the snapshots and backs up the new state.
func replace(ctx context.Context, dir project.Store, use func(*replacement) error) error {
	r := &replacement{dir: dir}
	if err := r.locked(ctx, use); err != nil || !r.isDone {
		return explain(dir, err)
	}
	if err := Sync(ctx, dir); err != nil {
		return fmt.Errorf("the database is restored, but then: %w", err)
	}
	_, _ = Roll(ctx, dir) // doctor reports why
	return nil
}

func (r *replacement) locked(ctx context.Context, use func(*replacement) error) (err error) {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	if err := create(r.dir); err != nil {
		return err
	}
	if r.database, err = badgerkv.Replace(ctx, r.dir.Database(), r.dir.Lock()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.database.Close()) }()
	r.shelf = backup.ShelfOf(r.dir)
	unlock, err := r.shelf.Lock()
	if err != nil {
		return fmt.Errorf("%w; check the owner and mode of %s", err, r.shelf)
	}
	defer unlock()
	return use(r)
}

// readOld fails with fs.ErrNotExist if there is no database.
func (r *replacement) readOld(use func(*Reader, *badgerkv.DB) error) (err error) {
	engine, err := r.database.OpenOld()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	old := &Reader{dir: r.dir, db: &overlay{engine, map[string][]byte{}}, uncounted: true}
	if err := old.upgrade(); err != nil {
		return err
	}
	return use(old, engine)
}

// IsBroken reports whether an error says that the database is damaged or lost.
func IsBroken(err error) bool { return errors.Is(err, kv.ErrDamaged) || errors.Is(err, ErrLost) }

// keepIfSound backs up the old database.
func (r *replacement) keepIfSound() (isSound bool, path string, err error) {
	draft, err := r.shelf.NextReplaced()
	if err != nil {
		return false, "", err
	}
	defer draft.Discard()
	var header backup.Header
	err = r.readOld(func(old *Reader, engine *badgerkv.DB) (err error) {
		header, err = old.dump(engine, draft)
		return err
	})
	switch {
	case IsBroken(err), errors.Is(err, fs.ErrNotExist) && !badgerkv.Exists(r.dir.Database()):
		return false, "", nil
	case err != nil, header.Operations+header.Events == 0:
		return true, "", err
	}
	return true, draft.Path, draft.Commit(backup.Plain{}, false)
}

// stage builds the new database beside the old, migrates, verifies and indexes it, and lets inspect read it.
func (r *replacement) stage(records backup.Records, inspect func(*Reader) error) (err error) {
	r.files = map[string][]byte{}
	engine, err := r.database.Fill(func(set func(string, []byte) error) error {
		return records(func(record backup.Record) error {
			if record.Kind == backup.File && slices.Contains(carriedFiles(), record.Name) {
				r.files[record.Name] = slices.Clone(record.Value)
			}
			if record.Kind != backup.Key || isDerived(record.Name) {
				return nil
			}
			return set(record.Name, record.Value)
		})
	})
	if err != nil {
		return err
	}
	defer func() {
		if err = errors.Join(err, engine.Close()); IsBroken(err) {
			err = fmt.Errorf("%w: what it holds is not a sound store (%s)", backup.ErrDamaged, err.Error())
		}
	}()
	engine.ExpectScan()
	w, err := newWriter(r.dir, engine)
	for _, step := range []func() error{
		w.upgrade, w.engine.breakChain, w.verifyMemories,
		func() error { _, err := w.Status(); return err },
		w.UpdateIndex, engine.Maintain,
		func() error { return inspect(&w.Reader) },
		w.pruneVectors,
	} {
		if err == nil {
			err = step()
		}
	}
	return err
}

// pruneVectors keeps those that still fit, and has the next run look at every memory. That costs the old database only time.
func (r *Reader) pruneVectors() error {
	if set := vectors.Open(r.dir, os.O_RDWR); set != nil {
		set.Last, set.Operation = 0, 0
		err := set.Save()
		if set.Close(); err != nil {
			return err
		}
	}
	return vectors.Prune(r.dir, r.EachRow)
}

// makeAside makes a new folder for a damaged database, with copies of the files that still say what was in it.
// It returns "" if no file of the database is left, unless the folder is wanted anyway.
func (r *replacement) makeAside(isWanted bool) (string, error) {
	if entries, err := os.ReadDir(r.dir.Database()); len(entries) == 0 && !isWanted && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		return "", nil
	}
	stem := filepath.Join(string(r.dir), damagedPrefix+time.Now().Format("20060102-150405"))
	aside := stem
	for n := 2; sysfile.Exists(aside); n++ {
		aside = stem + "-" + strconv.Itoa(n)
	}
	err := os.Mkdir(aside, 0o700)
	for _, path := range append(carriedFiles(), r.dir.MemorySnapshot(), r.dir.Learned(), r.dir.Standings()) {
		name := filepath.Base(path)
		if data, unread := sysfile.Read(filepath.Join(string(r.dir), name), backup.MaxFile); err == nil && unread == nil {
			err = atomicfile.Write(filepath.Join(aside, name), data, 0o600)
		}
	}
	return aside, err
}

// commit puts the carried files in place too: all of them, or only those that are missing.
func (r *replacement) commit(aside string, allFiles bool) error {
	// A digest of an older format is published again in full, even after a kill, and until then hooks brief from it.
	if digest, err := brief.ReadDigest(r.dir); err == nil {
		digest.Format = 0
		if err := digest.Publish(r.dir); err != nil {
			return err
		}
	}
	if aside != "" {
		aside = filepath.Join(aside, filepath.Base(r.dir.Database()))
	}
	err := r.database.Commit(aside)
	if r.isDone = err == nil; !r.isDone {
		return err
	}
	for _, name := range carriedFiles() {
		path := filepath.Join(string(r.dir), name)
		if data, carried := r.files[name]; carried && (allFiles || !sysfile.Exists(path)) {
			err = errors.Join(err, atomicfile.Write(path, data, 0o600))
		} else if allFiles && sysfile.Exists(path) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	if err != nil {
		return fmt.Errorf("the database is restored, but not the files beside it: %w", err)
	}
	return nil
}
