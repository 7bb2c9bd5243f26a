package backup

import (
	"errors"
	"slices"
)

// SetAside keeps, among the replaced copies, the last state of each database that the one with this header has not grown
// from, as when the store was deleted or an old copy put back. Rolling backups of the new one would push it out, and a
// purge would delete it unread. The shelf must be locked.
func (s Shelf) SetAside(current Header) error {
	for _, p := range s.Points() {
		isOther := p.Store != "" && current.Store != "" && p.Store != current.Store
		if p.Problem != nil || p.Operations == 0 || !isOther && p.Operations <= current.Operations || s.hasReplaced(p.Header) {
			continue
		}
		if err := s.copyAside(p); err != nil && !errors.Is(err, ErrDamaged) { // an earlier point stands in for a damaged one
			return err
		}
	}
	return nil
}

func (s Shelf) hasReplaced(h Header) bool {
	return slices.ContainsFunc(s.Replaced(), func(path string) bool {
		kept := Describe(path)
		return kept.Problem == nil && kept.Store == h.Store && kept.Operations >= h.Operations
	})
}

func (s Shelf) copyAside(p Point) error {
	draft, err := s.NextReplaced()
	if err != nil {
		return err
	}
	defer draft.Discard()
	chain, _ := follow(p.start.Step, readJournal(s.path(p.number, journalSuffix)).entries)
	if err := Write(draft, p.Header, Replay(p.Each, chain)); err != nil {
		return err
	}
	return draft.Commit(Plain{}, false)
}
