package store

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/backup"
	"worldmodel/internal/brief"
	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/standing"
	"worldmodel/kv"
)

// Loss is what came after the state that a repair has restored, as far as journals and snapshots still tell.
type Loss struct {
	IsKnown      bool         `json:"known"`          // something is left that says how far the store had got
	Until        time.Time    `json:"until,omitzero"` // when it was last written, if that was later
	Operations   uint64       `json:"operations"`
	Events       uint64       `json:"events"` // at least
	HasAllEvents bool         `json:"has_all_events"`
	Memories     int          `json:"current_memories"` // that it then had
	Changes      []LostChange `json:"changes"`
}

// LostChange is a memory or a rule as it last stood.
type LostChange struct {
	ID        string `json:"id"`
	What      string `json:"what"` // "memory", "learned rule" or "standing"
	Text      string `json:"text"`
	Operation uint64 `json:"operation,omitempty"` // 0 if only a snapshot names it
	Action    string `json:"action,omitempty"`
}

const (
	lostMemory   = "memory"
	lostRule     = "learned rule"
	lostStanding = "standing"
)

// lossSince compares a restored database with the journals that could not be applied, and with the snapshots.
func (r *Reader) lossSince(restored backup.State, sequel backup.Sequel) (Loss, error) {
	loss := Loss{IsKnown: sequel.IsWhole, HasAllEvents: sequel.IsWhole && len(sequel.Beyond) == 0, Memories: restored.Memories, Changes: []LostChange{}}
	reach := func(operations uint64, memories int, at time.Time) {
		if operations > restored.Operations && operations-restored.Operations >= loss.Operations {
			loss.Operations, loss.Memories, loss.Until = operations-restored.Operations, memories, later(loss.Until, at.UTC())
		}
	}
	for _, entry := range sequel.Beyond {
		reach(entry.Operations, entry.Memories, entry.At)
		loss.Events = max(loss.Events, entry.Events-min(entry.Events, restored.Events))
		loss.Changes = append(loss.Changes, changesIn(entry)...)
	}
	tally, err := r.memoryTally()
	digest, unread := brief.ReadDigest(r.dir)
	if info, statErr := os.Stat(r.dir.MemorySnapshot()); unread == nil && statErr == nil {
		loss.IsKnown = loss.IsKnown || digest.Generation >= tally.Generation // an earlier one may be of a new, empty database
		if reach(digest.Operations, digest.Total, info.ModTime()); digest.Generation <= tally.Generation && len(sequel.Beyond) == 0 {
			return loss, err
		}
	}
	named := map[[2]string]bool{}
	for _, c := range loss.Changes {
		named[[2]string{c.What, c.ID}] = true
	}
	add := func(c LostChange) {
		if !named[[2]string{c.What, c.ID}] {
			loss.Changes = append(loss.Changes, c)
		}
	}
	return loss, errors.Join(err, r.lostMemories(digest, add), r.lostRules(add))
}

// changesIn leaves out what cannot be decoded, which is still counted.
func changesIn(entry backup.Entry) (lost []LostChange) {
	var operation Operation
	_ = entry.Each(func(record backup.Record) error {
		if record.Kind == backup.Key && strings.HasPrefix(record.Name, keys.Operation) {
			return decodeJSON(record.Name, record.Value, &operation)
		} else if record.Kind != backup.Key || !strings.HasPrefix(record.Name, keys.Change) {
			return nil
		}
		c, err := decodeChange(record.Name, record.Value)
		change := LostChange{ID: c.ID(), Operation: operation.Number, Action: operation.Action}
		switch {
		case err != nil:
			return nil
		case c.Learned != nil:
			change.What, change.Text = lostRule, c.Learned.After.Rule.Message
		case c.Rule != nil:
			change.What, change.Text = lostStanding, cmp.Or(string(c.Rule.After), "as written")
		default:
			change.What, change.Text = lostMemory, cmp.Or(c.After, c.Before, &memory.Memory{}).Shown().Line(memory.MaxRecord)
		}
		lost = append(lost, change)
		return nil
	})
	return lost
}

func (r *Reader) lostMemories(digest brief.Digest, add func(LostChange)) error {
	return r.view(func(tx kv.Reader) error {
		seen := map[string]bool{}
		for _, m := range slices.Backward(slices.Concat(digest.Pinned, digest.Agenda, digest.Memories)) {
			row, err := memory.Get(tx, m.ID)
			if err != nil && !errors.Is(err, kv.ErrNotFound) {
				return err
			}
			if !seen[m.ID] && (err != nil || !row.IsLive() || row.Line(digestLine) != m.Text) {
				seen[m.ID] = true
				add(LostChange{ID: m.ID, What: lostMemory, Text: m.Text})
			}
		}
		return nil
	})
}

func (r *Reader) lostRules(add func(LostChange)) error {
	all, err := r.Learned()
	messages := map[string]string{}
	for _, rule := range learned.Publishable(all) {
		messages[rule.ID] = rule.Message
	}
	published, _ := learned.Read(r.dir) // a damaged snapshot names nothing
	for _, rule := range published {
		if message, acts := messages[rule.ID]; !acts || message != rule.Message {
			add(LostChange{ID: rule.ID, What: lostRule, Text: rule.Message})
		}
	}
	restored, otherErr := r.standings()
	last, _ := standing.Read(r.dir)
	for _, id := range slices.Sorted(maps.Keys(last)) {
		if restored[id] != last[id] {
			add(LostChange{ID: id, What: lostStanding, Text: string(last[id])})
		}
	}
	return errors.Join(err, otherErr)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
