package badgerkv

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"worldmodel/kv"
)

// Each step leaves what a kill at that point of Commit would.
func TestAKilledReplacementLeavesTheOldDatabaseOrTheNew(t *testing.T) {
	for steps, want := range []string{"old", "old", "new", "new"} {
		root := t.TempDir()
		dir, lockFile := filepath.Join(root, "db"), filepath.Join(root, "lock")
		r, err := Replace(t.Context(), dir, lockFile)
		stage := func(value string) error {
			db, err := r.Fill(func(set func(string, []byte) error) error { return set("key", []byte(value)) })
			if err != nil {
				return err
			}
			return db.Close()
		}
		if err != nil || errors.Join(stage("old"), r.Commit(""), stage("new")) != nil {
			t.Fatal("cannot stage", err)
		}
		for _, step := range []func() error{
			func() error { return os.Mkdir(dir+oldSuffix, 0o700) },
			func() error { return os.Rename(dir, filepath.Join(root, "aside")) },
			func() error { return os.Rename(dir+freshSuffix, dir) },
		}[:steps] {
			err = errors.Join(err, step())
		}
		r.unlock()
		db, openErr := OpenReadOnly(t.Context(), dir, lockFile)
		if err := errors.Join(err, openErr); err != nil {
			t.Fatal(err)
		}
		var got []byte
		err = db.View(t.Context(), func(tx kv.Reader) (err error) { got, err = tx.Get("key"); return err })
		if err = errors.Join(err, db.Close()); err != nil || string(got) != want || holdsDatabase(filepath.Join(root, "aside")) != (want == "new") {
			t.Errorf("after %d steps: got %q and %v", steps, got, err)
		}
	}
}
