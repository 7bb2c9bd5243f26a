package store

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
)

// LearnedChange is what an operation did to a learned rule.
type LearnedChange struct {
	Before *learned.Rule `json:"before"` // nil for a new one
	After  learned.Rule  `json:"after"`
}

// Learned returns every learned rule, whatever its state, oldest first.
func (r *Reader) Learned() (all []learned.Rule, err error) {
	all, err = newest[learned.Rule](r, keys.Learned, math.MaxInt, nil)
	slices.SortStableFunc(all, func(a, b learned.Rule) int { return a.At.Compare(b.At) })
	return all, err
}

// PutLearned stores rules, each in place of any with its id, as one operation. Action is what it is called in the ledger.
func (w *Writer) PutLearned(action, who string, all []learned.Rule) (err error) {
	operation := w.begin(action, who)
	for err == nil && len(all) > 0 {
		err = w.edit(operation, func(e *edit) error {
			for ; len(all) > 0 && !e.isFull(); all = all[1:] {
				if err := e.putLearned(all[0]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return err
}

func (e *edit) putLearned(after learned.Rule) error {
	key, change := keys.Learned+after.Rule.ID, LearnedChange{After: after}
	if err := errors.Join(getJSON(e, key, &change.Before), setJSON(e.tx, key, after)); err != nil {
		return err
	}
	e.bytes += 3 * learned.MaxRecord
	return e.note(Change{Learned: &change})
}

func (w *Writer) publishLearned() error {
	all, err := w.Learned()
	if err != nil {
		return err
	}
	if err := learned.Publishable(all).Publish(w.dir); err != nil {
		return fmt.Errorf("the store is up to date, but hooks cannot see the learned rules: %w", err)
	}
	return nil
}
