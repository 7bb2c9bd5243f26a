package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"worldmodel/internal/backup"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/kv"
	"worldmodel/kv/badgerkv"
)

// ErrNothingStored refuses a backup that would hold nothing, and might take the place of one that does.
var ErrNothingStored = errors.New("nothing is stored in this project yet, so there is nothing to back up")

// carriedFiles names the files of a store that a backup holds, since nothing makes them again as they were.
func carriedFiles() []string {
	return []string{"breaches", "edits", "fired.marks", "imported", "mined.snapshot", "reviews.snapshot"}
}

// BackUp verifies the store and writes a backup of it to path. Unless it may replace a file, the error can match fs.ErrExist.
func BackUp(ctx context.Context, dir project.Store, path string, cipher backup.Cipher, replace bool) (backup.State, error) {
	draft, err := backup.NewDraft(path)
	if err != nil {
		return backup.State{}, err
	}
	defer draft.Discard()
	state, err := writeBackup(ctx, dir, draft, cipher)
	if err != nil {
		return state, err
	}
	return state, draft.Commit(cipher, replace)
}

// BackUpTo is BackUp for a stream. It writes nothing until the backup is verified and the store is closed.
func BackUpTo(ctx context.Context, dir project.Store, out io.Writer, cipher backup.Cipher) (backup.State, error) {
	staged := newScratch()
	defer staged.close()
	state, err := writeBackup(ctx, dir, staged, cipher)
	for _, use := range []func(io.Reader) error{
		func(content io.Reader) error { return backup.ReadBack(content, cipher) },
		func(content io.Reader) error { _, err := io.Copy(out, content); return err },
	} {
		var content io.Reader
		if err == nil {
			content, err = staged.content()
		}
		if err == nil {
			err = use(content)
		}
	}
	return state, err
}

func writeBackup(ctx context.Context, dir project.Store, out io.Writer, cipher backup.Cipher) (backup.State, error) {
	encrypted, err := cipher.Encrypt(out) // a passphrase takes a second, for which the store need not be locked
	if err != nil {
		return backup.State{}, err
	}
	drainIfPossible(ctx, dir)
	var header backup.Header
	err = readWhole(ctx, dir, func(r *Reader, engine *badgerkv.DB) (err error) {
		header, err = r.dump(engine, encrypted)
		return err
	})
	return header.State, errors.Join(err, encrypted.Close())
}

// drainIfPossible leaves the events in the spool of a store that cannot be written, and so out of its backup.
func drainIfPossible(ctx context.Context, dir project.Store) {
	if sysfile.FolderSize(dir.Spool()) > 0 {
		_ = Sync(ctx, dir)
	}
}

func readWhole(ctx context.Context, dir project.Store, use func(*Reader, *badgerkv.DB) error) error {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	return read(ctx, dir, func(r *Reader, engine *badgerkv.DB) error {
		if engine == nil {
			return ErrNothingStored
		}
		return use(r, engine)
	})
}

// dump writes the database in the format that it has on disk. It fails if that is damaged.
func (r *Reader) dump(engine *badgerkv.DB, out io.Writer) (backup.Header, error) {
	if err := engine.Verify(); err != nil {
		return backup.Header{}, err
	}
	header, err := describe(engine, time.Now())
	if err != nil {
		return header, err
	}
	engine.ExpectScan()
	var beside sync.WaitGroup
	var unsound error
	beside.Go(func() { unsound = r.verifyMemories() })
	err = backup.Write(out, header, func(visit func(backup.Record) error) error {
		return errors.Join(eachCarriedFile(r.dir, visit), engine.View(context.Background(), func(tx kv.Reader) error {
			return tx.Scan(kv.Range{}, func(key string, value []byte) (bool, error) {
				if isDerived(key) {
					return true, nil
				}
				return true, visit(backup.Record{Kind: backup.Key, Name: key, Value: value})
			})
		}))
	})
	beside.Wait()
	return header, errors.Join(unsound, err)
}

func eachCarriedFile(dir project.Store, visit func(backup.Record) error) error {
	for _, name := range carriedFiles() {
		data, err := sysfile.Read(filepath.Join(string(dir), name), backup.MaxFile)
		switch {
		case err == nil:
			err = visit(backup.Record{Kind: backup.File, Name: name, Value: data})
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, sysfile.ErrTooLarge), errors.Is(err, sysfile.ErrNotRegular):
			continue // no hook reads such a file either
		}
		if err != nil {
			return fmt.Errorf("back up %s: %w", name, err)
		}
	}
	return nil
}
