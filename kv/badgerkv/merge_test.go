package badgerkv

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"worldmodel/kv"
)

func remove(db kv.DB, t *testing.T, key string) error {
	return db.Update(t.Context(), func(tx kv.Writer) error { return tx.Delete(key) })
}

func (f folder) expect(want map[string]string) {
	f.Helper()
	got, err := load(OpenReadOnly, f.dir, f.lock)
	if f.must(err); !maps.Equal(got, want) {
		f.Fatalf("got %d keys, want %d, or a value differs", len(got), len(want))
	}
}

func TestMergesAtAnyLevelKeepTheLatestValuesAndBringNoneBack(t *testing.T) {
	f, want, dice := newFolder(t), map[string]string{}, rand.New(rand.NewPCG(1, 1))
	levels := map[uint8]bool{}
	for round, size := range []int{kv.MaxValue, 10, 10, 1000, kv.MaxValue / 4, 10} {
		for range 2 {
			db := f.open()
			for range 25 {
				if key := strconv.Itoa(dice.IntN(80)); round > 0 && dice.IntN(8) == 0 {
					delete(want, key)
					f.must(remove(db, t, key))
				} else {
					want[key] = strings.Repeat(string(rune('a'+dice.IntN(26))), size)
					f.must(set(db, key, want[key]))
				}
			}
			f.must(db.Close())
		}
		f.must(merge(f.dir, anySize))
		f.expect(want)
		live, err := files{dir: f.dir}.liveTables()
		if f.must(err); len(live) != len(f.contents(".sst")) {
			t.Fatalf("%d tables are listed, of %d", len(live), len(f.contents(".sst")))
		}
		for _, listed := range live {
			levels[listed.Level] = true
		}
	}
	if levels[0] || !levels[lastLevel] || !levels[lastLevel-1] {
		t.Errorf("the tables were in the levels %v", levels)
	}
}

func TestAMergeGivesBackTheRoomOfWhatWasDeleted(t *testing.T) {
	f := newFolder(t)
	db := f.open()
	for i := range 1000 {
		f.must(db.Update(t.Context(), func(tx kv.Writer) error {
			return errors.Join(tx.Set(strconv.Itoa(i), []byte("value")), tx.Delete(strconv.Itoa(i-1)))
		}))
	}
	f.must(errors.Join(db.Close(), merge(f.dir, anySize)))
	left, err := listFiles(f.dir)
	if f.must(err); left.size > 1000 {
		t.Errorf("one key takes %d bytes", left.size)
	}
}

func TestTheTablesThatAKilledMergeLeavesAreNoDamageEvenIfTheLastWriteWasADeletion(t *testing.T) {
	f := newFolder(t)
	f.fill(3)
	db := f.open()
	f.must(errors.Join(remove(db, t, "2"), db.Close()))
	old := f.contents(".sst")
	f.must(merge(f.dir, anySize))
	for name, data := range old {
		f.must(os.WriteFile(files{dir: f.dir}.path(name), []byte(data), 0o600))
	}
	f.expectKeys(OpenReadOnly, 2)
}

func TestWritersThatNeverMaintainLeaveBoundedTables(t *testing.T) {
	f := newFolder(t)
	f.fill(1)
	f.must(merge(f.dir, anySize))
	old := slices.Collect(maps.Keys(f.contents(".sst")))[0]
	f.fill(overdueAt + 3)
	if tables := f.contents(".sst"); len(tables) > mergeAt || tables[old] == "" {
		t.Errorf("%d tables are left, or the lower level was rewritten", len(tables))
	}
	f.expectKeys(OpenReadOnly, overdueAt+3)
}

func TestHowDeepAMergeGoes(t *testing.T) {
	const mb, plenty = 1 << 20, anySize
	for name, c := range map[string]struct {
		sizes [lastLevel + 1]int64
		room  int64
		want  uint8
	}{
		"a small database":      {[...]int64{1000, 0, 0, 0, 0, 0, 5 * mb}, plenty, 6},
		"a few writes":          {[...]int64{1000, 0, 0, 0, 0, 2 * mb, 90 * mb}, plenty, 5},
		"a tenth is new":        {[...]int64{2 * mb, 0, 0, 0, 0, 8 * mb, 90 * mb}, plenty, 6},
		"two large levels":      {[...]int64{1000, 0, 0, 0, 0, 50 * mb, 900 * mb}, plenty, 4},
		"no room for a copy":    {[...]int64{20 * mb, 0, 0, 0, 0, 0, 90 * mb}, 100 * mb, 5},
		"every level is filled": {[...]int64{1000, 9 * mb, 100 * mb, 1, 1, 1, 1}, plenty, 1},
	} {
		if got := deepestWorthMerging(c.sizes, c.room); got != c.want {
			t.Errorf("%s: got level %d, want %d", name, got, c.want)
		}
	}
}

func TestAMergeWithNothingNewChangesNothing(t *testing.T) {
	f := newFolder(t)
	f.fill(2)
	f.must(merge(f.dir, anySize))
	before := f.contents(".sst")
	if f.must(merge(f.dir, anySize)); !maps.Equal(f.contents(".sst"), before) {
		t.Error("the tables were written again")
	}
}
