package badgerkv

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"worldmodel/internal/sysfile"
)

// Replacement puts a new database in the place of one that may be sound, damaged or missing. It holds the lock until
// Close. After a kill the next open finds all of the old one or all of the new.
type Replacement struct {
	dir    string
	unlock func()
}

// Replace waits for the lock as Open does.
func Replace(ctx context.Context, dir, lockFile string) (*Replacement, error) {
	if _, err := os.Readlink(dir); err == nil {
		return nil, errLinked(dir)
	}
	unlock, err := lock(ctx, lockFile, exclusive)
	if err != nil {
		return nil, asWriteError(err)
	}
	if err := finishRewrite(dir); err != nil {
		unlock()
		return nil, asWriteError(err)
	}
	return &Replacement{dir, unlock}, nil
}

// OpenOld is OpenReadOnly for the database that is to be replaced. Close it before Commit.
func (r *Replacement) OpenOld() (*DB, error) {
	if !holdsDatabase(r.dir) {
		return nil, &fs.PathError{Op: "open", Path: r.dir, Err: fs.ErrNotExist}
	}
	db, err := openUnchanged(r.dir)
	if errors.Is(err, errNeedsWriter) {
		db, err = openWritable(r.dir)
	}
	if err != nil {
		return nil, err
	}
	db.readOnly, db.release = true, func() {}
	return db, nil
}

// Fill makes the new database, in place of any that it made before, from keys that ascend. Close it before Commit.
func (r *Replacement) Fill(each func(set func(key string, value []byte) error) error) (*DB, error) {
	fresh := r.dir + freshSuffix
	err := os.RemoveAll(fresh)
	if err == nil {
		err = fill(fresh, each)
	}
	if err != nil {
		return nil, asWriteError(err)
	}
	db, err := openWritable(fresh)
	if err != nil {
		return nil, err
	}
	db.release = func() {}
	return db, nil
}

// Commit moves the old database to aside, or deletes it if that is "".
func (r *Replacement) Commit(aside string) (err error) {
	if old := r.dir + oldSuffix; aside == "" && !isMissing(r.dir) {
		err = sysfile.Rename(r.dir, old)
	} else if err = os.Mkdir(old, 0o700); err == nil && !isMissing(r.dir) { // which says that the new one is complete
		err = sysfile.Rename(r.dir, aside)
	}
	if err == nil {
		err = finishRewrite(r.dir)
	}
	return asWriteError(err)
}

// Close deletes a new database that was not committed.
func (r *Replacement) Close() error {
	defer r.unlock()
	return finishRewrite(r.dir)
}

func errLinked(dir string) error {
	return fmt.Errorf("%s is a link, so it cannot be replaced; put the folder itself there", dir)
}
