package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"worldmodel/internal/backup"
	"worldmodel/internal/handover"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/kv"
	"worldmodel/kv/badgerkv"
)

// DueBackupFlag is the hidden flag of `world-model backup` that has it call RollIfDue for a store.
const DueBackupFlag = "if-due"

const (
	// A writer takes a backup itself if the database is this small, or not many times larger than what it has written.
	smallDatabase = 8 << 20
	timesWritten  = 4
	// briefWait is for the lock, which the writer has just given up.
	briefWait = 500 * time.Millisecond
)

// Roll takes an automatic backup now, and drops those that are past the bounds.
func Roll(ctx context.Context, dir project.Store) (backup.Point, error) {
	drainIfPossible(ctx, dir)
	return roll(ctx, dir, func(backup.Shelf) bool { return true })
}

// RollIfDue is Roll, unless another process has seen to that.
func RollIfDue(ctx context.Context, dir project.Store) error {
	_, err := roll(ctx, dir, func(shelf backup.Shelf) bool { return shelf.IsDue(time.Now()) })
	return err
}

// roll holds the store's lock, with other readers, only while it reads.
func roll(ctx context.Context, dir project.Store, isWanted func(backup.Shelf) bool) (backup.Point, error) {
	shelf, unlock := backup.ShelfOf(dir), func() {}
	defer func() { unlock() }()
	var draft *backup.Draft
	err := readWhole(ctx, dir, func(r *Reader, engine *badgerkv.DB) error {
		release, err := shelf.Lock()
		if err != nil {
			return err
		}
		if unlock = release; !isWanted(shelf) {
			return nil
		}
		if err := setAside(shelf, engine); err != nil {
			return err
		}
		if draft, err = shelf.Next(); err != nil {
			return err
		}
		header, err := r.dump(engine, draft)
		if err != nil {
			return err
		}
		return shelf.BeginJournal(header)
	})
	if draft == nil {
		return backup.Point{}, err
	}
	defer draft.Discard()
	if err == nil {
		err = draft.Commit(backup.Plain{}, true)
	}
	if shelf.NoteOutcome(err); err != nil {
		return backup.Point{}, err
	}
	return backup.Describe(draft.Path), shelf.Prune()
}

func setAside(shelf backup.Shelf, current kv.DB) error {
	header, err := describe(current, time.Now())
	if err != nil {
		return err
	}
	return shelf.SetAside(header)
}

// backUpIfDue follows a write that has closed the store. Doctor reports a backup that fails.
func (w *Writer) backUpIfDue(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	shelf := backup.ShelfOf(w.dir)
	if w.engine.rewritten {
		_, _ = roll(ctx, w.dir, func(backup.Shelf) bool { return true })
		return
	}
	if !w.engine.maintained || !shelf.IsDue(w.now()) || shelf.IsLocked() {
		return
	}
	if sysfile.FolderSize(w.dir.Database()) > smallDatabase+timesWritten*w.engine.written && startBackup(w.dir) == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, briefWait)
	defer cancel()
	_ = RollIfDue(ctx, w.dir)
}

// startBackup fails in another program that has imported this package, since that may not have world-model beside it.
func startBackup(dir project.Store) error {
	self, err := os.Executable()
	if err != nil || strings.TrimSuffix(filepath.Base(self), ".exe") != "world-model" {
		return errors.ErrUnsupported
	}
	return handover.Program{Path: self}.Start(".", "backup", "--"+DueBackupFlag, string(dir))
}
