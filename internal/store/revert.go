package store

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/kv"
)

// revertAll puts everything back as it was before the changes, and calls finish in the last transaction.
// What is back already is left alone, so it can be run again after a kill.
func (w *Writer) revertAll(operation *Operation, changes *firstChanges, revert func(*edit, Change) error, finish func(*edit) error) (err error) {
	work, err := w.teamworkAfter(changes.operation)
	for finished := false; err == nil && !finished; {
		err = w.edit(operation, func(e *edit) error {
			err := changes.each(e, func(c Change) (bool, error) {
				c, err := work.spare(e, changes.operation, c)
				if err == nil {
					err = revert(e, c)
				}
				return !e.isFull(), err
			})
			if finished = changes.isDone(); err != nil || !finished {
				return err
			}
			return finish(e)
		})
	}
	if err != nil {
		return err
	}
	return w.UpdateIndex() // a long run outlasts the time that Write gives this, and each reader would then do it in memory
}

// restore makes a memory or a rule exactly as it was before a change.
func (e *edit) restore(c Change) error {
	switch {
	case c.stays:
		return nil
	case c.Rule != nil:
		return e.setStanding(c.Rule.ID, c.Rule.Before)
	case c.Learned != nil:
		return e.restoreLearned(c.ID(), c.Learned.Before)
	}
	row, err := memory.Get(e, c.ID())
	isGone := errors.Is(err, kv.ErrNotFound)
	switch {
	case isGone && c.Before == nil:
		return nil
	case isGone:
		return e.putBack(memory.Row{Number: c.Number, Memory: *c.Before})
	case err != nil:
		return err
	case c.Before == nil:
		return e.remove(row)
	case c.Number != 0 && c.Number != row.Number: // it was removed, and its id given again
		return errors.Join(e.remove(row), e.putBack(memory.Row{Number: c.Number, Memory: *c.Before}))
	case row.Equal(*c.Before):
		return nil
	}
	return e.put(&row, *c.Before)
}

// putBack gives a memory that was removed its number again. Format 1 did not note that, so it then comes last.
func (e *edit) putBack(row memory.Row) error {
	if row.Number == 0 {
		return e.put(nil, row.Memory)
	}
	if e.tally.Removed--; row.IsLive() {
		e.tally.Current++
	}
	record, err := memory.PutBack(e.tx, row)
	e.count(row.Memory, 2*len(record))
	return errors.Join(err, e.note(Change{After: &row.Memory, Number: row.Number}), e.indexRevision(row.ID))
}

func (e *edit) restoreLearned(id string, before *learned.Rule) error {
	var now *learned.Rule
	switch err := getJSON(e, keys.Learned+id, &now); {
	case err != nil || reflect.DeepEqual(now, before):
		return err
	case before != nil:
		return e.putLearned(*before)
	}
	record, _ := json.Marshal(now) // it has just been read
	e.bytes += 2 * len(record)
	return errors.Join(e.tx.Delete(keys.Learned+id), e.note(Change{Learned: &LearnedChange{Before: now, After: *now, Removed: true}}))
}

// rivals returns the memories that have taken a key since an operation, and would share it with one that reverting
// some changes of that operation brings back. Those that shared it before, as after an import, are no rivals.
func rivals(tx kv.Reader, operation, last uint64, takes func(Change) bool) (found []rival, err error) {
	candidates := map[string]rival{}
	err = firstChangesIn(operation, operation, takes).each(tx, func(c Change) (bool, error) {
		if c.Before == nil || !c.Before.IsLive() || c.Before.About() == "" {
			return true, nil
		}
		rows, err := memory.WithKey(tx, c.Before.About())
		if !slices.ContainsFunc(rows, func(row memory.Row) bool { return row.ID == c.Before.ID }) {
			for _, row := range rows {
				candidates[row.ID] = rival{row, c.Before.ID}
			}
		}
		return true, err
	})
	if err != nil || len(candidates) == 0 {
		return nil, err
	}
	since := firstChangesIn(operation, last, func(c Change) bool { return c.Rule == nil && c.Learned == nil && candidates[c.ID()].of != "" })
	err = since.each(tx, func(c Change) (bool, error) {
		candidate := candidates[c.ID()]
		sharedIt := c.Before != nil && c.Before.IsLive() && memory.Filter{About: candidate.About()}.Takes(*c.Before)
		if isReverted := since.operation == operation && takes(c); !sharedIt && !isReverted {
			found = append(found, candidate)
		}
		delete(candidates, c.ID())
		return len(candidates) > 0, nil
	})
	return found, err
}

// rival is a live memory, and the id of the one that wants its key back.
type rival struct {
	memory.Row
	of string
}
