package backup

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

func add(t *testing.T, s Shelf, store string, at time.Time) {
	header := Header{State: State{At: at, Operations: 1}, Mark: Mark{store, NewStep()}}
	path := s.path(s.lastNumber()+1, Suffix)
	if err := errors.Join(s.BeginJournal(header), os.WriteFile(path, encode(t, header, nil), 0o600), s.Prune()); err != nil {
		t.Fatal(err)
	}
}

func TestTheNewestAndOneOfEachEarlierDayAreKeptWhateverTheClockSays(t *testing.T) {
	s, start := Shelf(t.TempDir()), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, days := range []int{1, 2, 3, 3, 4000, 5, 5, 6, 6, 6, -9000} {
		add(t, s, "a", start.AddDate(0, 0, days))
	}
	if got, want := s.numbers(Suffix, journalSuffix), []int{11, 10, 9, 7, 5, 4, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestANewDatabaseDoesNotPushOutTheLastBackupOfTheOneBefore(t *testing.T) {
	s := Shelf(t.TempDir())
	for _, store := range "aabbbbbb" {
		add(t, s, string(store), time.Time{})
	}
	if got, want := s.numbers(Suffix), []int{8, 7, 6, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLargeBackupsAreFewer(t *testing.T) {
	for bytes, want := range map[int64]int{1: keptNewest, keptBytes: keptAlways} {
		if got := keep(slices.Repeat([]Point{{Path: "p", Bytes: bytes}}, 9)); len(got) != want {
			t.Errorf("kept %d of %d bytes, want %d", len(got), bytes, want)
		}
	}
}

func TestWhenABackupIsDue(t *testing.T) {
	s, now := Shelf(t.TempDir()), time.Now()
	expect := func(want bool, at time.Time, when string) {
		if s.IsDue(at) != want {
			t.Errorf("%s: want %v", when, want)
		}
	}
	note := func(from string, size int) {
		if err := s.Note(Entry{From: from, Header: Header{Mark: Mark{Step: NewStep()}}, Changes: make([]byte, size)}); err != nil {
			t.Fatal(err)
		}
	}
	expect(true, now, "at first")
	add(t, s, "a", now)
	note(s.Points()[0].Step, 100)
	expect(false, now, "after a small write")
	expect(true, now.Add(2*day), "two days on")
	expect(true, now.Add(-2*day), "with the clock put back")
	note(s.Points()[0].Step, shortJournal)
	expect(true, now, "with a long journal")
	add(t, s, "a", now)
	note(NewStep(), 100)
	expect(true, now, "after a gap")
	s.NoteOutcome(errors.New("the disk is full"))
	expect(false, now, "just after a failure")
	expect(true, now.Add(time.Hour), "long after it")
}

func TestTheShelfIsInsideAStoreOnlyIfItCannotBeBeside(t *testing.T) {
	store := filepath.Join(sysfile.Resolved(t.TempDir()), "store")
	if got := ShelfOf(project.Store(store)); string(got) != store+"-backups" {
		t.Errorf("got %s", got)
	}
	if err := os.WriteFile(store+"-backups", nil, 0o600); err != nil || filepath.Dir(string(ShelfOf(project.Store(store)))) != store {
		t.Errorf("got %s and %v", ShelfOf(project.Store(store)), err)
	}
	err := errors.Join(os.Remove(store+"-backups"), os.Mkdir(store+"-backups", 0o700), os.WriteFile(store+"-backups/20261230"+Suffix, nil, 0o600))
	if err != nil || filepath.Dir(string(ShelfOf(project.Store(store)))) != store {
		t.Errorf("a folder of the user's: got %s and %v", ShelfOf(project.Store(store)), err)
	}
}
