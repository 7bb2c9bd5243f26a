package store

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"worldmodel/internal/journal"
	"worldmodel/internal/keys"
	"worldmodel/kv"
	"worldmodel/kv/spool"
)

var noon = time.Date(2025, 3, 14, 12, 0, 0, 0, time.UTC)

func (w world) record(kind journal.Kind, id, harness string, minute int) {
	w.must(w.dir.Create())
	w.must(journal.Append(w.dir, journal.Event{ID: id, Kind: kind, Harness: harness, At: noon.Add(time.Duration(minute) * time.Minute)}))
}

func (w world) compacted(id, session string, minute int, delivery journal.Delivery) {
	row := &journal.Compaction{ID: id, Session: session, At: noon.Add(time.Duration(minute) * time.Minute), Delivery: delivery}
	w.must(w.dir.Create())
	w.must(journal.Append(w.dir, journal.Event{ID: id + string(delivery), Kind: journal.KindCompaction, Compaction: row}))
}

func (w world) audit(session string) (rows []string) {
	for _, row := range ask(w, func(r *Reader) ([]journal.Compaction, error) { return r.Compactions(session, 9) }) {
		rows = append(rows, row.ID+" "+string(row.Delivery))
	}
	return rows
}

// drainedOrNot checks what a reader sees with events in the spool, and again once they are in the database.
func (w world) drainedOrNot(check func()) {
	before := w.tables()
	check()
	if !slices.Equal(before, w.tables()) {
		w.Error("reading left a table")
	}
	w.must(Sync(w.Context(), w.dir))
	check()
}

func TestTwinsCountOnceAndFragmentsAreSkipped(t *testing.T) {
	w := newWorld(t)
	w.record(journal.KindCall, "a", "claude", 5)
	w.record(journal.KindCall, "a", "claude", 5)
	w.must(Sync(t.Context(), w.dir))
	w.record(journal.KindCall, "a", "cursor", 1)
	w.record("later kind", "b", "claude", 2)
	w.record(journal.KindStart, "", "pi", 0)
	w.record(journal.KindStart, "", "pi", 0)
	for _, junk := range []string{`{"id":"cut`, `null`, `{"kind":7}`, `{"kind":"call","tool":"` + strings.Repeat("x", 600<<10) + `"}`} {
		w.must(spool.Append(w.dir.Spool(), []byte(junk)))
	}
	w.drainedOrNot(func() {
		got := w.status()
		if got.Events != 4 || got.Skipped != 4 || got.LastCalls["claude"].Minute() != 5 || got.LastCalls["cursor"].Minute() != 1 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestACompactionHasOneRowThatPendingNeverReplaces(t *testing.T) {
	w := newWorld(t)
	w.compacted("a", "s1", 1, journal.Pending)
	w.compacted("c", "s1", 3, journal.Delivered)
	w.must(Sync(t.Context(), w.dir))
	w.compacted("a", "s1", 1, journal.Late)
	w.compacted("c", "s1", 3, journal.Pending)
	w.compacted("b", "s2", 2, journal.Pending)
	w.compacted("d", "s2", 0, journal.NothingToSay)
	w.drainedOrNot(func() {
		if all, one := w.audit(""), w.audit("s2"); w.status().Compactions != 4 ||
			!slices.Equal(all, []string{"c delivered", "b pending", "a late", "d empty"}) || !slices.Equal(one, []string{"b pending", "d empty"}) {
			t.Errorf("got %q and %q", all, one)
		}
	})
}

func TestOldEventsGoButStayCounted(t *testing.T) {
	w := newWorld(t)
	const events = keptEvents + 600
	for i := range events {
		w.record(journal.KindVerdict, strconv.Itoa(i), "pi", 0)
	}
	late, cancel := context.WithCancel(t.Context())
	cancel()
	w.must(Sync(late, w.dir)) // one batch, and the rest from its offset
	w.must(Maintain(t.Context(), w.dir))
	verdicts := ask(w, func(r *Reader) ([]journal.Event, error) { return r.Verdicts(math.MaxInt) })
	if w.status().Events != events || len(verdicts) != keptVerdicts || verdicts[0].ID != strconv.Itoa(events-1) {
		t.Errorf("got %+v, and %d verdicts", w.status(), len(verdicts))
	}
	if kept := ask(w, func(r *Reader) (kept int, err error) {
		err = r.view(func(tx kv.Reader) error {
			return tx.Scan(kv.Range{}, func(key string, _ []byte) (bool, error) {
				if strings.HasPrefix(key, keys.Event) || strings.HasPrefix(key, keys.EventByID) {
					kept++
				}
				return true, nil
			})
		})
		return kept, err
	}); kept != 2*keptEvents {
		t.Errorf("%d keys are kept", kept)
	}
}

func FuzzNoLineStopsADrain(f *testing.F) {
	f.Add([]byte(`{"id":"a","at":"2025-03-14T12:00:00+24:00","kind":"verdict","harness":"pi"}`))
	f.Add([]byte(`{"kind":"compaction","compaction":{"id":"c","compacted_at":"2025-03-14T12:00:00Z","rules":["a"]}}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		tx, tally := layered{changes: map[string][]byte{}}, eventTally{LastCalls: map[string]time.Time{}}
		if err := errors.Join(tally.take(tx, line), setJSON(tx, keys.EventTally, tally)); err != nil || tally.Events+tally.Skipped != 1 {
			t.Errorf("got %v and %+v", err, tally)
		}
	})
}
