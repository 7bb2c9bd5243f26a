package store

import (
	"errors"
	"fmt"
	"strings"

	"worldmodel/internal/keys"
	"worldmodel/internal/standing"
	"worldmodel/kv"
)

// StandingChange is what an operation did to a rule.
type StandingChange struct {
	ID     string            `json:"id"`
	Before standing.Standing `json:"before"`
	After  standing.Standing `json:"after"`
}

// SetStanding records the user's word on a rule. Action is the command that gave it.
func (w *Writer) SetStanding(id string, after standing.Standing, action, who string) error {
	return w.edit(w.begin(action, who), func(e *edit) error { return e.setStanding(id, after) })
}

func (e *edit) setStanding(id string, after standing.Standing) error {
	before, err := e.Get(keys.Standing + id)
	switch {
	case err != nil && !errors.Is(err, kv.ErrNotFound):
		return err
	case standing.Standing(before) == after:
		return nil
	case after == standing.AsWritten:
		err = e.tx.Delete(keys.Standing + id)
	default:
		err = e.tx.Set(keys.Standing+id, []byte(after))
	}
	return errors.Join(err, e.note(Change{Rule: &StandingChange{id, standing.Standing(before), after}}))
}

func (r *Reader) standings() (standing.ByID, error) {
	all := standing.ByID{}
	err := r.view(func(tx kv.Reader) error {
		return tx.Scan(kv.Range{Prefix: keys.Standing}, func(key string, value []byte) (bool, error) {
			all[strings.TrimPrefix(key, keys.Standing)] = standing.Standing(value)
			return true, nil
		})
	})
	return all, err
}

func (w *Writer) publishStandings() error {
	all, err := w.standings()
	if err != nil {
		return err
	}
	if err := all.Publish(w.dir); err != nil {
		return fmt.Errorf("the store is up to date, but hooks cannot see which rules are muted or confirmed: %w", err)
	}
	return nil
}
