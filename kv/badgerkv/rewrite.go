package badgerkv

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/y"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/sysfile"
	"worldmodel/kv"
)

// A rewrite fills the fresh folder, renames the database to the old one, renames the fresh one into its place and
// deletes the old. So the fresh one is complete if the old one exists.
const (
	freshSuffix = ".rewritten"
	oldSuffix   = ".replaced"
)

// Rewrite replaces the database by one that holds what source does, and no byte of any earlier value. Source may read
// db. Ready is called when the copy is complete, and can still call it off. After a kill the next open finds all of the
// old content or all of the new. If Rewrite fails, db may be closed. No transaction may run meanwhile.
func (db *DB) Rewrite(source kv.DB, ready func() error) (err error) {
	if db.readOnly {
		return kv.ErrReadOnly
	}
	if err := db.checkRewritable(); err != nil {
		return err
	}
	fresh := db.dir + freshSuffix
	if err = fill(fresh, eachOf(source)); err == nil {
		err = ready()
	}
	if err != nil {
		return errors.Join(asWriteError(err), os.RemoveAll(fresh))
	}
	defer recoverDamage(&err)
	if err := closeEngine(db.engine); err != nil {
		return err
	}
	if err := sysfile.Rename(db.dir, db.dir+oldSuffix); err != nil {
		return errors.Join(asWriteError(err), os.RemoveAll(fresh))
	}
	reopened, err := openWritable(db.dir)
	if err == nil {
		db.engine = reopened.engine
	}
	return err
}

// ExpectScan keeps a process that is about to read every key from holding all the tables in memory.
func (db *DB) ExpectScan() { db.pageOut() }

func (db *DB) checkRewritable() error {
	if _, err := os.Readlink(db.dir); err == nil {
		return errLinked(db.dir)
	}
	files, err := listFiles(db.dir)
	if err != nil {
		return err
	}
	if free, known := freeSpace(db.dir); known && int64(free) < files.size+2*neededSpace {
		return fmt.Errorf("a copy of the database needs %d MiB; make room on the disk", (files.size+2*neededSpace)>>20)
	}
	return db.Verify() // the copy would give altered bytes a fresh checksum
}

func eachOf(source kv.DB) func(set func(string, []byte) error) error {
	return func(set func(string, []byte) error) error {
		return source.View(context.Background(), func(tx kv.Reader) error {
			return tx.Scan(kv.Range{}, func(key string, value []byte) (bool, error) { return true, set(key, value) })
		})
	}
}

// fill makes a database from keys that ascend. Badger's StreamWriter would end the process on a write that fails.
func fill(dir string, each func(set func(key string, value []byte) error) error) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	if err := checkRoom(dir); err != nil {
		return err
	}
	empty, err := start(engineOptions(dir))
	if err != nil {
		return err
	}
	if err := closeEngine(empty.engine); err != nil {
		return err
	}
	tables, previous := levelWriter{dir: dir, level: lastLevel}, ""
	defer tables.release()
	err = each(func(key string, value []byte) error {
		if key = keySpace + key; key <= previous {
			return errors.New("the keys of a new database must ascend")
		}
		previous = key
		return tables.add(y.KeyWithTs([]byte(key), 1), y.ValueStruct{Value: value})
	})
	if err == nil {
		err = tables.flush()
	}
	if err != nil {
		return err
	}
	return tables.list(map[uint64]badger.TableManifest{})
}

// isMidRewrite reports whether a rewrite has moved the database aside and not yet deleted it.
func isMidRewrite(dir string) bool { return !isMissing(dir + oldSuffix) }

// settled returns the folder that has the database's content.
func settled(dir string) string {
	if isMissing(dir) && isMidRewrite(dir) {
		return dir + freshSuffix
	}
	return dir
}

// finishRewrite completes a rewrite whose copy is complete, and abandons any other.
func finishRewrite(dir string) error {
	if from := settled(dir); from != dir {
		if err := sysfile.Rename(from, dir); err != nil {
			return err
		}
		_ = atomicfile.SyncFolder(filepath.Dir(dir)) // the new database is in place already
	}
	for _, left := range [...]string{dir + oldSuffix, dir + freshSuffix} {
		if !isMissing(left) {
			if err := os.RemoveAll(left); err != nil {
				return err
			}
		}
	}
	return nil
}
