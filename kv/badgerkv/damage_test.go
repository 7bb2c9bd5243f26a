package badgerkv

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"worldmodel/kv"
)

func (f folder) clone(t *testing.T) folder {
	other := newFolder(t)
	other.must(os.CopyFS(other.dir, os.DirFS(f.dir)))
	return other
}

func (f folder) rewrite(name string, change func([]byte) []byte) {
	path := filepath.Join(f.dir, name)
	data, err := os.ReadFile(path)
	f.must(err)
	if data = change(data); data == nil {
		f.must(os.Remove(path))
	} else {
		f.must(os.WriteFile(path, data, 0o600))
	}
}

// expectAllOrRefusal fails if the database opens with anything but want, or loses a table while it refuses.
func (f folder) expectAllOrRefusal(want map[string]string) (refused bool) {
	f.Helper()
	tables := f.contents(".sst")
	for _, open := range []opener{OpenReadOnly, Open} {
		got, err := load(open, f.dir, f.lock)
		if refused = errors.Is(err, kv.ErrDamaged); refused && !maps.Equal(tables, f.contents(".sst")) {
			f.Fatal("a damaged database was changed")
		} else if !refused && (err != nil || !maps.Equal(got, want)) {
			f.Fatalf("got %v and %v, want all the keys or ErrDamaged", got, err)
		}
	}
	return refused
}

func TestDamageToAnyFileIsRefusedOrHarmless(t *testing.T) {
	sound := newFolder(t)
	sound.fill(2)
	want, err := load(OpenReadOnly, sound.dir, sound.lock)
	sound.must(err)
	for harm, change := range map[string]func([]byte) []byte{
		"removed":     func([]byte) []byte { return nil },
		"emptied":     func([]byte) []byte { return []byte{} },
		"overwritten": func([]byte) []byte { return bytes.Repeat([]byte("damaged"), 9) },
		"zeroed":      func(data []byte) []byte { return make([]byte, len(data)) },
		"halved":      func(data []byte) []byte { return data[:len(data)/2] },
		"cut by one":  func(data []byte) []byte { return data[:len(data)-1] },
	} {
		for name := range sound.contents("") {
			t.Run(name+" "+harm, func(t *testing.T) {
				f := sound.clone(t)
				f.rewrite(name, change)
				if holdsData := name == "MANIFEST" || filepath.Ext(name) == ".sst"; !f.expectAllOrRefusal(want) && holdsData {
					t.Error("the damage went unnoticed")
				}
			})
		}
	}
}

func TestAManifestCutAnywhereIsRefused(t *testing.T) {
	f := newFolder(t)
	f.fill(3)
	for range len(f.contents("MANIFEST")["MANIFEST"]) {
		f.rewrite("MANIFEST", func(data []byte) []byte { return data[:len(data)-1] })
		if !f.expectAllOrRefusal(nil) {
			t.Fatal("the damage went unnoticed")
		}
	}
}

func TestWhatAKillLeavesDoesNotStopAnOpen(t *testing.T) {
	sound := newFolder(t)
	sound.fill(2)
	for name, content := range map[string]string{
		"00009.mem": "", "000009.vlog": "", "000009.sst": "", "000008.sst": "half a table", "DISCARD": "",
		"000007.sst": sound.contents(".sst")["000002.sst"], // made by a merge that did not finish
	} {
		for _, open := range []opener{OpenReadOnly, Open} {
			f := sound.clone(t)
			f.must(os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o600))
			f.expectKeys(open, 2)
		}
	}
}

func TestBytesThatRotInALargeTableAreFoundAndNeverMerged(t *testing.T) {
	f := newFolder(t)
	db := f.open()
	for i := range smallDatabase/kv.MaxValue + 1 {
		f.must(set(db, strconv.Itoa(i)+"big", strings.Repeat("v", kv.MaxValue)))
	}
	f.must(db.Close())
	f.rewrite("000001.sst", func(data []byte) []byte { data[1000]++; return data })
	f.must(os.Chtimes(filepath.Join(f.dir, "000001.sst"), time.Time{}, time.Now().Add(time.Hour)))
	if !f.expectAllOrRefusal(nil) {
		t.Error("a table that was written to went unnoticed")
	}
	f.must(os.Chtimes(filepath.Join(f.dir, "000001.sst"), time.Time{}, time.Unix(1e9, 0)))
	for _, open := range []opener{OpenReadOnly, Open} {
		db, err := open(t.Context(), f.dir, f.lock)
		f.must(err)
		if err := db.Verify(); !errors.Is(err, kv.ErrDamaged) {
			t.Errorf("got %v, want ErrDamaged", err)
		}
		f.must(db.Close())
	}
	f.fill(mergeAt - 1)
	db = f.open()
	if err := db.Maintain(); !errors.Is(err, kv.ErrDamaged) {
		t.Errorf("maintenance gave %v, want ErrDamaged", err)
	}
	f.must(db.Close())
}

func FuzzNoChangedTablePassesForSound(f *testing.F) {
	root := f.TempDir()
	db, err := Open(f.Context(), root, filepath.Join(root, "lock"))
	if err != nil {
		f.Fatal(err)
	}
	err = errors.Join(set(db, "a", strings.Repeat("v", 5000)), set(db, "b", "value"), db.Close())
	sound, readErr := os.ReadFile(filepath.Join(root, "000001.sst"))
	if _, ok := verifyTable(sound, true); !ok {
		f.Fatal("a sound table fails", err, readErr)
	}
	dice := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		f.Add(uint(dice.IntN(len(sound))), []byte{byte(dice.Uint32())})
	}
	f.Fuzz(func(t *testing.T, at uint, patch []byte) {
		verifyTable(patch, true)
		changed := slices.Clone(sound)
		copy(changed[at%uint(len(sound)):], patch)
		if _, ok := verifyTable(changed, true); ok && !bytes.Equal(changed, sound) {
			t.Errorf("%q at %d passes", patch, at)
		}
	})
}
