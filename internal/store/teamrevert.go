package store

import (
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"worldmodel/internal/keys"
	"worldmodel/internal/memory"
	"worldmodel/internal/team/shared"
	"worldmodel/kv"
)

// teamwork is what teammates have done to memories and rules that the store had before, by subject and oldest first.
// An undo or a rollback holds for the whole team, so it must leave all of that standing.
type teamwork map[[keys.HashSize]byte][]teamChange

type teamChange struct {
	Change
	operation uint64
}

func isByTeam(tx kv.Reader, number uint64) (bool, error) {
	var operation Operation
	err := getJSON(tx, keys.Operation+keys.Number(number), &operation)
	return operation.Action == teamAction, err
}

// teamworkAfter is nil for a store that is in no team.
func (w *Writer) teamworkAfter(number uint64) (work teamwork, err error) {
	if !w.dir.IsInTeam() {
		return nil, nil
	}
	tally, err := w.memoryTally()
	work = teamwork{}
	for number++; err == nil && number <= tally.Operations; number++ {
		err = w.view(func(tx kv.Reader) error {
			if isTeams, err := isByTeam(tx, number); err != nil || !isTeams {
				return err
			}
			return tx.Scan(kv.Range{Prefix: keys.Change + keys.Number(number)}, func(key string, data []byte) (bool, error) {
				if !gjson.GetBytes(data, "before").IsObject() && !gjson.GetBytes(data, "learned.before").IsObject() {
					return true, nil
				}
				c, err := decodeChange(key, data)
				work[c.subject()] = append(work[c.subject()], teamChange{c, number})
				return true, err
			})
		})
	}
	return work, err
}

// sides returns what a change found and what it left.
func (c Change) sides() (before, after shared.Item) {
	switch {
	case c.Learned == nil:
		return shared.Item{Memory: c.Before}, shared.Item{Memory: c.After}
	case c.Learned.Removed:
		return shared.Item{Rule: c.Learned.Before}, shared.Item{}
	}
	return shared.Item{Rule: c.Learned.Before}, shared.Item{Rule: &c.Learned.After}
}

// spare returns one of this clone's changes with what teammates have done since in its Before, or marked to stay.
func (work teamwork) spare(tx kv.Reader, operation uint64, c Change) (Change, error) {
	if work == nil || c.Rule != nil {
		return c, nil
	}
	if isTeams, err := isByTeam(tx, operation); err != nil || isTeams { // the user has named it
		return c, err
	}
	target, _ := c.sides()
	for _, later := range work[c.subject()] {
		if before, after := later.sides(); later.operation > operation {
			if c.stays = !target.Exists() || !after.Exists(); c.stays {
				return c, nil
			}
			target = shared.Replay(before, after, target)
		}
	}
	subject := shared.OfMemory + c.ID()
	if c.Before = target.Memory; c.Learned != nil {
		subject, c.Learned = shared.OfRule+c.ID(), &LearnedChange{Before: target.Rule, After: c.Learned.After, Removed: c.Learned.Removed}
	}
	h, err := holdingOf(tx, subject)
	if c.stays = !target.Exists() && h.isTeammates(); err != nil || target.Key() == "" || target.Key() == h.item.Key() {
		return c, err
	}
	rivals, err := memory.WithKey(tx, target.Memory.About())
	c.stays = slices.ContainsFunc(rivals, func(row memory.Row) bool {
		rival, getErr := holdingOf(tx, shared.OfMemory+row.ID)
		err = errors.Join(err, getErr)
		return rival.isTeammates()
	})
	return c, err
}
