package store

import (
	"errors"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/keys"
	"worldmodel/internal/team/feed"
	"worldmodel/internal/team/shared"
	"worldmodel/kv"
)

// ErrNotStarted is returned by Outgoing until StartOver has been called for the clone.
var ErrNotStarted = errors.New("the store has not begun to exchange with this team")

// Outgoing is the next batch for the team's feed.
type Outgoing struct {
	Cursor  feed.Place
	Entries []feed.Entry
	IsPart  bool // more may be due after it

	state   teamState
	settled []string // marked, but with nothing to send
	sweep   []byte   // where it goes on once the entries have arrived
	looked  int
	bytes   int
}

// IsIdle reports whether the store has nothing to send or to note.
func (o Outgoing) IsIdle() bool { return o.looked == 0 && o.state.Sweep == nil }

// Outgoing returns as much as one feed.Append takes. It holds no text but what package shared lets leave.
func (r *Reader) Outgoing(clone string) (o Outgoing, err error) {
	err = r.view(func(tx kv.Reader) error {
		var tally memoryTally
		if err := errors.Join(getJSON(tx, keys.TeamState, &o.state), getJSON(tx, keys.MemoryTally, &tally)); err != nil {
			return err
		} else if o.state.Clone != clone {
			return ErrNotStarted
		}
		o.Cursor = o.state.Cursor
		o.sweep, err = eachCandidate(tx, o.state, func(h holding) bool {
			if o.looked++; h.isDue(o.state) {
				entry := h.entry(o.state, tally.Changes)
				o.Entries, o.bytes = append(o.Entries, entry), o.bytes+entry.Size()
			} else if h.mark != nil {
				o.settled = append(o.settled, h.subject)
			}
			o.IsPart = o.looked >= feed.MaxEntries || o.bytes >= feed.MaxBytes
			return !o.IsPart
		})
		return err
	})
	return o, err
}

// eachCandidate visits what is marked, and then what the sweep has not reached. It returns where the sweep would go on.
func eachCandidate(tx kv.Reader, state teamState, visit func(holding) (more bool)) (sweep []byte, err error) {
	more, sweep := true, state.Sweep
	err = tx.Scan(kv.Range{Prefix: keys.Unsent}, func(key string, _ []byte) (bool, error) {
		h, err := holdingOf(tx, strings.TrimPrefix(key, keys.Unsent))
		more = err == nil && visit(h)
		return more, err
	})
	for _, kind := range [...]struct{ prefix, subject, id string }{{keys.Memory, shared.OfMemory, "id"}, {keys.Learned, shared.OfRule, "rule.id"}} {
		if err != nil || !more || sweep == nil {
			return sweep, err
		}
		err = tx.Scan(kv.Range{Prefix: kind.prefix, From: string(sweep)}, func(key string, record []byte) (bool, error) {
			h, err := holdingOf(tx, kind.subject+gjson.GetBytes(record, kind.id).Str)
			sweep, more = []byte(key+"\x00"), err == nil && (h.mark != nil || visit(h))
			return more, err
		})
	}
	if more {
		sweep = nil
	}
	return sweep, err
}

func (h holding) entry(state teamState, changes uint64) feed.Entry {
	entry := feed.Entry{Subject: h.subject, Key: h.item.Key(), Revision: 1, At: time.Now().UTC(), Change: changes}
	switch {
	case h.item.Exists():
		entry.Record = h.item.Outgoing()
	case h.mark.Purged || h.version.Gone == feed.Purged:
		entry.Gone = feed.Purged
	default:
		entry.Gone = feed.Removed
	}
	if v := h.version; v != nil {
		// What is only sent again keeps its revision, so that it gives way to a teammate's later one.
		if entry.Revision = v.Revision; h.isChanged() || entry.Gone != v.Gone {
			entry.Revision++
		}
		if v.Epoch == state.Epoch {
			entry.Replaces = v.Place
		}
	}
	return entry
}

// TeamCounts is where a store stands with its team.
type TeamCounts struct {
	Unsent  int `json:"unsent"`          // memories and rules
	Refused int `json:"refused_entries"` // from the team, since they were unsound
}

// TeamCounts counts, for a clone that has not started, all that it would send to a team that has nothing.
func (r *Reader) TeamCounts(clone string) (counts TeamCounts, err error) {
	err = r.view(func(tx kv.Reader) error {
		var state teamState
		if err := getJSON(tx, keys.TeamState, &state); err != nil {
			return err
		} else if state.Clone != clone || clone == "" {
			state = teamState{Sweep: []byte(keys.Memory)}
		}
		counts.Refused = state.Refused
		_, err := eachCandidate(tx, state, func(h holding) bool {
			if h.isDue(state) {
				counts.Unsent++
			}
			return true
		})
		return err
	})
	return counts, err
}
