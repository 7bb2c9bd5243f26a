package store

import (
	"maps"
	"strconv"
	"testing"

	"worldmodel/internal/journal"
	"worldmodel/internal/usage"
)

func (w world) wantCounts(rule string, want usage.Counts) {
	w.drainedOrNot(func() {
		got := usage.Counts{}
		w.must(Read(w.Context(), w.dir, func(r *Reader) error {
			return r.Usage(func(tally usage.Tally) { got.Add(tally.Rules[rule]) })
		}))
		if !maps.Equal(got, want) {
			w.Errorf("%s: got %v, want %v", rule, got, want)
		}
	})
}

func TestTalliesOutlastTheirEvents(t *testing.T) {
	w := newWorld(t)
	w.must(w.dir.Create())
	const each = keptVerdicts/2 + 1
	for i := range each {
		for _, decision := range []string{"warn", "fixed", "fixed", "unfixed", "unheard of"} { // one is a twin
			event := journal.Event{ID: decision + strconv.Itoa(i), Kind: journal.KindVerdict, At: noon, Decision: decision, Rules: []string{"r"}}
			w.must(journal.Append(w.dir, event))
		}
	}
	w.wantCounts("r", usage.Counts{usage.Warned: each, usage.Fixed: each, usage.Unfixed: each})
}

func TestVerdictsOfThousandsOfRulesFitATransaction(t *testing.T) {
	w := newWorld(t)
	w.must(w.dir.Create())
	var ids []string
	for i := range 3000 {
		ids = append(ids, strconv.FormatInt(int64(i), 36))
	}
	const conversations = 12
	for i := range conversations {
		name := strconv.Itoa(i)
		w.must(journal.Append(w.dir, journal.Event{ID: name, Session: name, Kind: journal.KindVerdict, At: noon, Decision: "ask", Awaits: name, Rules: ids}))
	}
	w.wantCounts("0", usage.Counts{usage.Asked: conversations})
}
