package badgerkv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/table"

	"worldmodel/internal/sysfile"
	"worldmodel/kv"
)

func TestADatabaseWhoseFolderIsDeletedStillCloses(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	db, err := Open(t.Context(), dir, dir+".lock")
	if err != nil {
		t.Fatal(err)
	}
	err = db.Update(t.Context(), func(w kv.Writer) error { return w.Set("a", []byte("b")) })
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		t.Fatal(err)
	}
	if err := db.Close(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestAWriterThatQueuesBehindAFailedFlushGivesUpAndLosesNothing(t *testing.T) {
	if sysfile.Host == sysfile.Windows {
		t.Skip("the logs of the engine that was given up stay open")
	}
	t.Parallel()
	f := newFolder(t)
	db, obstacle := f.open(), table.NewFilename(1, f.dir)
	f.must(errors.Join(set(db, "first", "value"), os.Mkdir(obstacle, 0o700)))
	err := db.Update(t.Context(), func(tx kv.Writer) error {
		// Past Update's own check, this fills every log that Badger allows.
		for i, isQueued := 0, false; !isQueued; i++ {
			done := make(chan error, 1)
			go func() {
				done <- db.engine.Update(func(txn *badger.Txn) error { return txn.Set(fmt.Append(nil, keySpace, i), make([]byte, kv.MaxValue)) })
			}()
			select {
			case err := <-done:
				f.must(err)
			case <-failuresOf(db.engine).stuck:
				isQueued = true
			}
		}
		return tx.Set("last", nil)
	})
	if closeErr := db.Close(); err == nil || closeErr == nil || errors.Is(errors.Join(err, closeErr), kv.ErrDamaged) {
		t.Fatalf("the write gave %v, and closing %v", err, closeErr)
	}
	f.must(os.Remove(obstacle))
	if all, err := load(Open, f.dir, f.lock); err != nil || all["first"] != "value" {
		t.Errorf("got %d keys and %v", len(all), err)
	}
}
