package store

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"worldmodel/internal/backup"
	"worldmodel/internal/journal"
	"worldmodel/internal/keys"
	"worldmodel/internal/memory"
	"worldmodel/internal/standing"
	"worldmodel/internal/vectors"
	"worldmodel/kv"
)

func (w world) shelf() backup.Shelf { return backup.ShelfOf(w.dir) }

func (w world) roll() string {
	w.Helper()
	point, err := Roll(w.Context(), w.dir)
	w.must(err)
	return point.Path
}

func (w world) backUp() []byte {
	w.Helper()
	var out bytes.Buffer
	_, err := BackUpTo(w.Context(), w.dir, &out, backup.Plain{})
	w.must(err)
	return out.Bytes()
}

func sourceOf(data []byte) Source {
	return Source{Open: func() (io.Reader, error) { return bytes.NewReader(data), nil }}
}

func fileSource(path string) Source {
	return Source{Path: path, WithJournal: true, Open: func() (io.Reader, error) {
		data, err := os.ReadFile(path)
		return bytes.NewReader(data), err
	}}
}

func (w world) restore(source Source) (kept string) {
	w.Helper()
	kept, err := Restore(w.Context(), w.dir, source)
	w.must(errors.Join(err, Verify(w.Context(), w.dir)))
	return kept
}

func (w world) repair() Repaired {
	w.Helper()
	repaired, err := Repair(w.Context(), w.dir)
	if w.must(errors.Join(err, Verify(w.Context(), w.dir))); repaired == nil {
		w.Fatal("nothing was repaired")
	}
	return *repaired
}

func (w world) breakManifest() {
	w.must(os.WriteFile(filepath.Join(w.dir.Database(), "MANIFEST"), []byte("damaged"), 0o600))
}

// storedKeys is all that a backup has to bring back.
func (w world) storedKeys() map[string]string {
	all := map[string]string{}
	w.must(Peek(w.Context(), w.dir, func(r *Reader) error {
		return r.view(func(tx kv.Reader) error {
			return tx.Scan(kv.Range{}, func(key string, value []byte) (bool, error) {
				if !isDerived(key) && key != markKey {
					all[key] = string(value)
				}
				return true, nil
			})
		})
	}))
	return all
}

func TestReleasedBackupsRestore(t *testing.T) {
	for _, format := range []string{"format-1", "format-2"} {
		w := newWorld(t)
		w.restore(fileSource("../../testdata/backups/" + format + backup.Suffix))
		if want, err := os.ReadFile("../../testdata/stores/" + format + "/export.jsonl"); err != nil || w.export() != string(want) {
			t.Errorf("%s: got %s and %v", format, w.export(), err)
		}
	}
	w := newWorld(t)
	w.restore(fileSource("../../testdata/backups/000002" + backup.Suffix))
	w.expectDigest("This is only in the journal")
}

func TestARepairBringsBackEveryKeyAfterAnyRunOfWrites(t *testing.T) {
	w, dice := newWorld(t), rand.New(rand.NewPCG(3, 4))
	last := w.remember("", "first").ID
	for step := range 32 {
		text := "fact " + strconv.Itoa(step)
		switch dice.IntN(7) {
		case 0:
			w.edit(last, text)
		case 1:
			w.record(journal.KindVerdict, text, "codex", step)
			w.must(Maintain(t.Context(), w.dir))
		case 2:
			w.write(func(s *Writer) error { return s.SetStanding(text, standing.Muted, "mute", "cli") })
		case 3:
			w.write(func(s *Writer) error { _, err := s.Collect(); return err })
		case 4:
			_, err := w.undo(w.remember("", text).ID)
			w.must(err)
		default:
			last = w.remember("key", text).ID
		}
		if step%8 == 7 {
			want := w.storedKeys()
			w.breakManifest()
			if loss := w.repair().Loss; !maps.Equal(w.storedKeys(), want) || !loss.IsKnown || loss.Operations > 0 || len(loss.Changes) > 0 {
				t.Fatalf("after step %d the keys differ, or it lost %+v", step, loss)
			}
		}
	}
	if copies := DamagedCopies(w.dir); len(copies) != 4 || !slices.ContainsFunc(w.holders("damaged"), func(path string) bool { return strings.HasPrefix(path, copies[0]) }) {
		t.Errorf("got %v", copies)
	}
}

func TestARepairPassesOverADamagedBackupAndLosesNothing(t *testing.T) {
	w := newWorld(t)
	w.remember("", "one")
	w.roll()
	w.remember("", "two")
	newest := w.roll()
	w.remember("", "three")
	info, err := os.Stat(newest)
	w.must(errors.Join(err, os.Truncate(newest, info.Size()-1), os.RemoveAll(w.dir.Database())))
	if repaired := w.repair(); !slices.Equal(repaired.Skipped, []string{newest}) || repaired.Kept != "" {
		t.Errorf("got %+v", repaired)
	}
	w.expectDigest("three", "two", "one")
}

func TestARepairNamesWhatCameAfterAGap(t *testing.T) {
	w := newWorld(t)
	w.remember("", "kept")
	journalFile := strings.TrimSuffix(w.roll(), backup.Suffix) + ".journal"
	before, err := os.ReadFile(journalFile)
	unnoted := w.remember("", "only in the snapshot").ID
	w.must(errors.Join(err, os.WriteFile(journalFile, before, 0o600))) // as if that writer was killed
	w.write(func(s *Writer) error { return s.SetStanding("no-log", standing.Muted, "mute", "cli") })
	w.breakManifest()
	repaired := w.repair()
	want := []LostChange{{"no-log", lostStanding, "muted", 3, "mute"}, {ID: unnoted, What: lostMemory, Text: "only in the snapshot"}}
	if loss := repaired.Loss; !slices.Equal(loss.Changes, want) || loss.Operations != 2 || loss.Memories != 2 || len(w.holders(`"only in the snapshot"`)) < 2 {
		t.Errorf("got %+v", repaired)
	}
	w.expectDigest("kept")
}

func TestARepairDoesNotClaimToKnowWhatNothingRecords(t *testing.T) {
	w := newWorld(t)
	w.remember("", "kept")
	journalFile := strings.TrimSuffix(w.roll(), backup.Suffix) + ".journal"
	w.remember("", "lost")
	w.must(errors.Join(os.Remove(journalFile), os.RemoveAll(string(w.dir)), Maintain(t.Context(), w.dir)))
	if loss := w.repair().Loss; loss.IsKnown {
		t.Errorf("got %+v", loss)
	}
	w.expectDigest("kept")
}

func TestARepairDoesNotReplayAWriteThatDidTheDamage(t *testing.T) {
	w := newWorld(t)
	w.remember("", "fact")
	good := w.roll()
	w.setRaw(keys.MemoryTally, `{"all":5,"operations":1}`)
	if _, err := Roll(t.Context(), w.dir); !errors.Is(err, kv.ErrDamaged) || w.shelf().Points()[0].Path != good {
		t.Errorf("a damaged store was backed up: %v", err)
	}
	w.repair()
	w.expectDigest("fact")
}

func TestARepairWithoutABackupOrWithoutDamageChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.remember("", "fact")
	if repaired, err := Repair(t.Context(), w.dir); repaired != nil || err != nil {
		t.Errorf("got %+v and %v", repaired, err)
	}
	w.must(os.WriteFile(w.roll(), []byte("damaged"), 0o600))
	w.breakManifest()
	for _, gone := range []string{filepath.Join(string(w.shelf()), "000001.journal"), string(w.shelf())} {
		w.must(os.RemoveAll(gone))
		if _, err := Repair(t.Context(), w.dir); !errors.Is(err, ErrNoBackup) || len(DamagedCopies(w.dir)) > 0 || len(w.tables()) == 0 {
			t.Errorf("got %v", err)
		}
	}
	w.expectRefusal(kv.ErrDamaged, "world-model restore FILE")
	w.expectDigest("fact")
}

func TestARestoreCanBeTakenBackAndDoublesNoEvent(t *testing.T) {
	w := newWorld(t)
	w.remember("", "old")
	w.record(journal.KindCall, "", "codex", 1)
	w.must(os.WriteFile(w.dir.Breaches(), []byte("then"), 0o600))
	taken := w.backUp()
	w.must(os.WriteFile(w.dir.Breaches(), []byte("now"), 0o600))
	added := w.remember("", "new").ID
	w.record(journal.KindCall, "", "codex", 2)
	if plan, err := PlanRestore(t.Context(), w.dir, sourceOf(taken)); err != nil || !plan.ReplacesData() || !slices.Equal(plan.Memories.Going, []Erased{{added, "new"}}) {
		t.Errorf("got %+v and %v", plan, err)
	}
	kept := w.restore(sourceOf(taken))
	w.expectDigest("old")
	if breaches, _ := os.ReadFile(w.dir.Breaches()); w.status().Events != 2 || string(breaches) != "then" {
		t.Errorf("got %+v and %q", w.status(), breaches)
	}
	w.restore(fileSource(kept))
	w.expectDigest("new", "old")
}

func TestARestoreOfTheSameGenerationStillRenewsSnapshotsAndVectors(t *testing.T) {
	w, other := newWorld(t), newWorld(t)
	other.remember("", "theirs")
	w.keep(memory.Memory{Text: "ours", File: "a.go"})
	set, err := vectors.Create(w.dir, "model", make(vectors.Vector, 8))
	w.must(err)
	defer set.Close()
	var ours memory.Row
	set.Last, set.Operation = 1, 1
	w.write(func(s *Writer) error {
		return errors.Join(set.Save(), s.EachRow(func(row memory.Row) error { ours = row; return set.Put(row, make(vectors.Vector, 8)) }))
	})
	w.restore(sourceOf(other.backUp()))
	w.expectDigest("theirs")
	after := vectors.Open(w.dir, os.O_RDONLY)
	defer after.Close()
	if after.Last != 0 || after.Has(ours) || len(w.holders(`"ours"`)) > 0 {
		t.Errorf("the vectors have reached %d, and the old text is in %v", after.Last, w.holders(`"ours"`))
	}
}

func TestABadBackupChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.remember("", "fact")
	good, want := w.backUp(), w.storedKeys()
	var newer, unsound bytes.Buffer
	w.must(errors.Join(
		backup.Write(&newer, backup.Header{Format: uint(len(migrations) + 1)}, backup.Point{}.Each),
		backup.Write(&unsound, backup.Header{}, func(visit func(backup.Record) error) error {
			return visit(backup.Record{Kind: backup.Key, Name: "of another program"})
		})))
	for data, reason := range map[string]error{string(good[:len(good)-1]): backup.ErrDamaged, newer.String(): backup.ErrNewer, unsound.String(): backup.ErrDamaged} {
		if _, err := Restore(t.Context(), w.dir, sourceOf([]byte(data))); !errors.Is(err, reason) || !maps.Equal(w.storedKeys(), want) || len(w.shelf().Replaced()) > 0 {
			t.Errorf("got %v, want %v", err, reason)
		}
	}
}

func TestAPurgeReachesEveryAutomaticCopyThatHasTheText(t *testing.T) {
	w := newWorld(t)
	w.remember("", "stays")
	clean := w.restore(sourceOf(w.backUp()))
	id := w.remember("", leak).ID
	w.breakManifest()
	damaged := w.repair().Kept
	tainted := w.restore(sourceOf(w.backUp()))
	if result := w.purge(Purging{IDs: []string{id}}); !slices.Contains(result.Backups, tainted) || !slices.Equal(result.Damaged, []string{damaged}) {
		t.Errorf("got %+v", result.Copies)
	}
	points := w.shelf().Points()
	if len(points) != 1 || !slices.Equal(w.shelf().Replaced(), []string{clean}) {
		t.Fatalf("got %+v and %v", points, w.shelf().Replaced())
	}
	w.must(points[0].Each(func(r backup.Record) error {
		if bytes.Contains(r.Value, []byte(rareWords[0])) {
			t.Errorf("%q has it", r.Name)
		}
		return nil
	}))
	if inJournals := (world{t, w.dir + "-backups"}).holders(rareWords...); len(inJournals) > 0 || len(w.holders(rareWords...)) == 0 {
		t.Errorf("it is in %v, or the damaged copy was changed", inJournals)
	}
}

func TestADatabaseThatWasReplacedOutlivesTheBackupsAndPurgesOfTheNext(t *testing.T) {
	w, old := newWorld(t), t.TempDir()
	w.remember("", "early")
	w.must(os.CopyFS(old, os.DirFS(w.dir.Database())))
	for _, text := range []string{"second", "third", "fourth", "fifth"} {
		w.remember("", text)
	}
	want := w.export()
	for _, replace := range []func() error{
		func() error {
			return errors.Join(os.RemoveAll(w.dir.Database()), os.CopyFS(w.dir.Database(), os.DirFS(old)))
		},
		func() error { return os.RemoveAll(string(w.dir)) },
		func() error { return os.RemoveAll(string(w.dir)) },
	} {
		w.must(replace())
		w.purge(Purging{IDs: []string{w.remember("", leak).ID}})
		for range 4 {
			w.roll()
		}
	}
	replaced := w.shelf().Replaced()
	if w.restore(fileSource(replaced[len(replaced)-1])); w.export() != want {
		t.Errorf("got %s", w.export())
	}
}

func TestAPurgeFindsTheBackupsByAnyNameOfTheStore(t *testing.T) {
	w, linked := newWorld(t), newWorld(t)
	id := w.remember("", leak).ID
	if err := os.Symlink(string(w.dir), string(linked.dir)); err != nil {
		t.Skip(err)
	}
	linked.purge(Purging{IDs: []string{id}})
	if left := (world{t, w.dir + "-backups"}).holders(rareWords...); len(left) > 0 {
		t.Errorf("it is in %v", left)
	}
}

func TestOnlyAWriterThatNothingWaitsForTakesAFullBackup(t *testing.T) {
	w := newWorld(t)
	w.remember("", "fact")
	w.must(Sync(t.Context(), w.dir))
	if points := w.shelf().Points(); len(points) != 1 || points[0].Path != "" {
		t.Errorf("got %+v", points)
	}
	w.importText(numberedLines(100, `{"text":"%d `+strings.Repeat("word ", 5000)+`"}`))
	if newest := w.shelf().Points()[0]; newest.Path == "" || newest.Memories != 101 {
		t.Errorf("after a write too large for the journal: %+v", newest)
	}
}
