package spool

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// sink saves records with their progress, as a store would.
type sink struct {
	records  []string
	progress Progress
}

func (s *sink) consume(records [][]byte, progress Progress) error {
	for _, record := range records {
		s.records = append(s.records, string(record))
	}
	s.progress = maps.Clone(progress)
	return nil
}

func (s *sink) drain(t *testing.T, dir string, want ...string) {
	t.Helper()
	must(t, Drain(dir, s.progress, s.consume))
	if !slices.Equal(s.records, want) {
		t.Fatalf("got %.20q, want %.20q", s.records, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAppendMakesItsFolderButNoParent(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "spool")
	if err := Append(filepath.Join(dir, "deeper"), []byte("a")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want ErrNotExist", err)
	}
	new(sink).drain(t, dir)
	must(t, Append(dir, []byte("a\n")))
	if Append(dir, []byte("two\nlines")) == nil || Append(dir, make([]byte, maxRecord+1)) == nil {
		t.Error("a bad record was taken")
	}
	new(sink).drain(t, dir, "a")
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestAFragmentSpoilsNoOtherRecord(t *testing.T) {
	dir, junk := t.TempDir(), strings.Repeat("x", maxRecord)
	must(t, os.WriteFile(filepath.Join(dir, currentName), []byte(junk+"more\n\n{\"cut"), 0o600))
	must(t, Append(dir, []byte("whole")))
	new(sink).drain(t, dir, junk, `{"cut`, "whole")
}

func TestPeekSeesWhatDrainWillAndTakesNothing(t *testing.T) {
	dir := t.TempDir()
	must(t, Append(dir, []byte("a")))
	if Drain(dir, nil, func([][]byte, Progress) error { return errors.New("no") }) == nil {
		t.Error("the consumer's error was dropped")
	}
	must(t, Append(dir, []byte("b")))
	var peeked sink
	must(t, Peek(dir, nil, peeked.consume))
	new(sink).drain(t, dir, "a", "b")
	if !slices.Equal(peeked.records, []string{"a", "b"}) {
		t.Errorf("peeked %q", peeked.records)
	}
}

func TestWritersRacingADrainerThatKeepsDyingAreEachHeardOnce(t *testing.T) {
	const writers, each = 8, 1000
	dir, done := t.TempDir(), make(chan struct{})
	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			for n := range each {
				if err := Append(dir, fmt.Appendf(nil, "%d %d %s", writer, n, strings.Repeat("x", n))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	go func() { group.Wait(); close(done) }()
	var s sink
	death, batches := errors.New("killed"), 0
	for finished := false; !finished; {
		select {
		case <-done:
			finished = true
		default:
		}
		err := Drain(dir, s.progress, func(records [][]byte, progress Progress) error {
			switch batches++; batches % 3 {
			case 1:
				return death // before the commit
			case 2:
				return errors.Join(s.consume(records, progress), death) // after it
			}
			return s.consume(records, progress)
		})
		if finished = finished && err == nil; !errors.Is(err, death) {
			must(t, err)
		}
	}
	slices.Sort(s.records)
	if all, distinct := len(s.records), len(slices.Compact(s.records)); all != writers*each || distinct != all {
		t.Errorf("%d records, %d of them distinct, want %d", all, distinct, writers*each)
	}
}

func lockCurrent(t *testing.T, dir string, lock func(*flock.Flock) error) *flock.Flock {
	if filepath.Separator != '/' {
		t.Skip("only Unix locks the spool")
	}
	file := flock.New(filepath.Join(dir, currentName))
	must(t, lock(file))
	t.Cleanup(func() { _ = file.Unlock() })
	return file
}

func TestAStalledWriterHoldsUpNobodyAndLosesNothing(t *testing.T) {
	dir := t.TempDir()
	lock := lockCurrent(t, dir, (*flock.Flock).RLock)
	stalled, err := os.OpenFile(lock.Path(), os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	_, err = stalled.WriteString("\nearly\n\nla")
	must(t, err)
	var s sink
	s.drain(t, dir, "early")
	must(t, Append(dir, []byte("other")))
	s.drain(t, dir, "early", "other")
	_, err = stalled.WriteString("te\n")
	must(t, errors.Join(err, stalled.Close(), lock.Unlock()))
	s.drain(t, dir, "early", "other", "late")
}

func TestAStrangersLockDoesNotStopAnAppend(t *testing.T) {
	dir := t.TempDir()
	lockCurrent(t, dir, (*flock.Flock).Lock)
	must(t, Append(dir, []byte("a")))
	new(sink).drain(t, dir, "a")
}

func BenchmarkAppend(b *testing.B) {
	dir, record := b.TempDir(), []byte("{}")
	for b.Loop() {
		if err := Append(dir, record); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzADrainThatDiesAfterEachBatchYieldsEveryLineOnce(f *testing.F) {
	f.Add("\na\n\n{\"cut\nb\r\n\x00", uint8(200))
	f.Fuzz(func(t *testing.T, content string, copies uint8) {
		content = strings.Repeat(content[:min(len(content), 4<<10)], int(copies))
		dir, want := t.TempDir(), strings.FieldsFunc(content, func(r rune) bool { return r == '\n' })
		must(t, os.WriteFile(filepath.Join(dir, currentName), []byte(content), 0o600))
		var s sink
		death := errors.New("killed")
		for err := death; errors.Is(err, death); {
			err = Drain(dir, s.progress, func(records [][]byte, progress Progress) error {
				return errors.Join(s.consume(records, progress), death)
			})
		}
		s.drain(t, dir, want...)
	})
}
