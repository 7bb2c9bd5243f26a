package badgerkv

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"worldmodel/internal/fleeting"
	"worldmodel/kv"
	"worldmodel/kv/internal/contract"
)

// folder is a database and its lock file in a test's own folder.
type folder struct {
	*testing.T
	root, dir, lock string
}

func newFolder(t *testing.T) folder {
	root := t.TempDir()
	return folder{t, root, filepath.Join(root, "db"), filepath.Join(root, "lock")}
}

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) open() *DB {
	f.Helper()
	db, err := Open(f.Context(), f.dir, f.lock)
	f.must(err)
	return db
}

func set(db kv.DB, key, value string) error {
	return db.Update(context.Background(), func(tx kv.Writer) error { return tx.Set(key, []byte(value)) })
}

// fill writes each of n keys in an opening of its own, which leaves a table each.
func (f folder) fill(n int) {
	for i := range n {
		db := f.open()
		f.must(errors.Join(set(db, strconv.Itoa(i), "value"), db.Close()))
	}
}

type opener func(context.Context, string, string) (*DB, error)

func load(open opener, dir, lock string) (map[string]string, error) {
	db, err := open(context.Background(), dir, lock)
	if err != nil {
		return nil, err
	}
	all := map[string]string{}
	err = db.View(context.Background(), func(tx kv.Reader) error {
		return tx.Scan(kv.Range{}, func(key string, value []byte) (bool, error) {
			all[key] = string(value)
			return true, nil
		})
	})
	return all, errors.Join(err, db.Close())
}

func (f folder) expectKeys(open opener, n int) {
	f.Helper()
	if all, err := load(open, f.dir, f.lock); err != nil || len(all) != n {
		f.Fatalf("got %d keys and %v, want %d", len(all), err, n)
	}
}

// contents maps the name of each file with an extension to its bytes.
func (f folder) contents(extension string) map[string]string {
	entries, err := os.ReadDir(f.dir)
	f.must(err)
	all := map[string]string{}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), extension) {
			data, err := os.ReadFile(filepath.Join(f.dir, entry.Name()))
			f.must(err)
			all[entry.Name()] = string(data)
		}
	}
	return all
}

func TestContract(t *testing.T) {
	contract.Run(t, func(t *testing.T) func() kv.DB {
		f := newFolder(t)
		return func() kv.DB { return f.open() }
	})
}

func TestAReaderChangesNoFileAndMakesNoDatabase(t *testing.T) {
	f := newFolder(t)
	if _, err := OpenReadOnly(t.Context(), f.dir, f.lock); !errors.Is(err, fs.ErrNotExist) || Exists(f.dir) {
		t.Fatalf("got %v, want no database", err)
	}
	f.fill(2)
	before := f.contents("")
	db, err := OpenReadOnly(t.Context(), f.dir, f.lock)
	f.must(err)
	f.expectKeys(OpenReadOnly, 2) // beside the first reader
	if !errors.Is(set(db, "k", "v"), kv.ErrReadOnly) || !errors.Is(db.Maintain(), kv.ErrReadOnly) {
		t.Error("a reader could write")
	}
	f.must(db.Close())
	if !maps.Equal(before, f.contents("")) {
		t.Error("reading changed the files")
	}
}

func TestAFleetingReaderKeepsNoWriterOut(t *testing.T) {
	f := newFolder(t)
	f.fill(mergeAt)
	reader, err := OpenReadOnly(fleeting.Mark(t.Context()), f.dir, f.lock)
	f.must(err)
	f.must(reader.Close())
	ctx, cancel := context.WithTimeout(fleeting.Mark(t.Context()), time.Minute)
	defer cancel()
	writer, err := Open(ctx, f.dir, f.lock)
	f.must(err)
	f.must(errors.Join(set(writer, "more", "value"), writer.Maintain(), writer.Close()))
	if logs := f.contents(".mem"); len(logs) > 0 {
		t.Error("the writer was left open too")
	}
	f.expectKeys(OpenReadOnly, mergeAt+1)
}

func TestWritesSyncAgainAfterABulkThatFailed(t *testing.T) {
	f, failure := newFolder(t), errors.New("no more")
	db := f.open()
	err := db.InBulk(func() error { return errors.Join(set(db, "key", "value"), failure) })
	if !errors.Is(err, failure) || !db.engine.Opts().SyncWrites {
		t.Errorf("got %v, and syncing is %t", err, db.engine.Opts().SyncWrites)
	}
	f.must(db.Close())
	f.expectKeys(OpenReadOnly, 1)
}

func TestAWaitForTheLockEndsWithItsDeadlineAndLeavesNothingHeld(t *testing.T) {
	f := newFolder(t)
	holder := f.open()
	for _, open := range []opener{Open, OpenReadOnly} {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		if _, err := open(ctx, f.dir, f.lock); !errors.Is(err, kv.ErrBusy) {
			t.Errorf("got %v, want ErrBusy", err)
		}
		cancel()
	}
	time.AfterFunc(10*time.Millisecond, func() { _ = holder.Close() })
	f.fill(2)
}

func TestMaintenanceBoundsTheFiles(t *testing.T) {
	f := newFolder(t)
	const cycles = 2*mergeAt + 2
	for i := range cycles {
		db := f.open()
		f.must(errors.Join(set(db, "k"+strconv.Itoa(1000+i), "value"), db.Maintain(), db.Close()))
	}
	if tables, logs := len(f.contents(".sst")), len(f.contents(".vlog")); tables > mergeAt+1 || logs > 2 {
		t.Errorf("%d tables and %d value logs are left", tables, logs)
	}
	const bytesPerWriter = 14
	left, err := listFiles(f.dir)
	if f.must(err); left.manifest.Size() > bytesPerWriter*(mergeAt+8) {
		t.Errorf("the manifest has %d bytes, as if it listed every table that there ever was", left.manifest.Size())
	}
	f.expectKeys(OpenReadOnly, cycles)
}

func TestOnlyTheOwnerCanReadTheFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	f := newFolder(t)
	f.fill(1)
	f.must(filepath.Walk(f.root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != f.root && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestAFewWritesToALargeDatabaseLeaveItsOldTablesAlone(t *testing.T) {
	f := newFolder(t)
	const large = 2 * mergeAtSize / kv.MaxValue
	db, value := f.open(), string(make([]byte, kv.MaxValue))
	for i := range large {
		f.must(set(db, "k"+strconv.Itoa(1000+i), value))
	}
	f.must(errors.Join(db.Maintain(), db.Close()))
	before, err := listFiles(f.dir)
	f.must(err)
	for i := range mergeAt + 1 {
		db = f.open()
		f.must(errors.Join(set(db, "k"+strconv.Itoa(2000+i), "value"), db.Maintain(), db.Close()))
	}
	after, err := listFiles(f.dir)
	f.must(err)
	var kept int64
	for id, table := range after.tables {
		if before.tables[id] != nil {
			kept += table.Size()
		}
	}
	if kept < before.size/2 || len(after.tables) >= mergeAt {
		t.Errorf("%d of %d bytes were left alone, and there are %d tables", kept, before.size, len(after.tables))
	}
	f.expectKeys(OpenReadOnly, large+mergeAt+1)
}
