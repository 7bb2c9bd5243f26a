// Package standing holds what moves a rule from the level that it was written with: the user's word, and its record.
package standing

import (
	"errors"
	"io/fs"
	"maps"

	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/kv/snapshot"
)

// Standing is the user's word on a rule.
type Standing string

// The standings.
const (
	AsWritten Standing = ""
	Confirmed Standing = "confirmed"
	Muted     Standing = "muted"
)

// ByID has the standing of each rule that is not as written.
type ByID map[string]Standing

// Read returns the standings that the store last published, which are none if it never has.
func Read(store project.Store) (ByID, error) {
	if store == "" {
		return ByID{}, nil
	}
	all, err := snapshot.ReadJSON[ByID](store.Standings())
	if errors.Is(err, fs.ErrNotExist) {
		return ByID{}, nil
	} else if err != nil {
		return ByID{}, err
	}
	return all, nil
}

// IsPublished reports whether these are the standings that hooks see.
func (all ByID) IsPublished(store project.Store) bool {
	published, err := Read(store)
	return err == nil && maps.Equal(published, all)
}

// Publish leaves the file alone if it is up to date, since hooks compile their rules anew when it changes.
func (all ByID) Publish(store project.Store) error {
	if all.IsPublished(store) {
		return nil
	}
	return snapshot.WriteJSON(store.Standings(), all)
}

// Apply returns the rule at the level that the user has given it.
func (all ByID) Apply(r rules.Rule) rules.Rule {
	switch standing := all[r.ID]; {
	case standing == Muted:
		r.Enforce, r.Note = rules.Muted, "`world-model rule reset "+r.ID+"` switches it back on"
	case standing == Confirmed && !r.IsAdvice():
		r.Enforce, r.Note = rules.Block, "confirmed by the user"
	}
	return r
}
