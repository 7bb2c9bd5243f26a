package store

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/standing"
	"worldmodel/internal/team/feed"
	"worldmodel/internal/team/shared"
)

// reconcile changes the store as an entry calls for. It leaves in h what the store then holds, and corrects version.
func (r *receipt) reconcile(h *holding, entry feed.Entry, theirs shared.Item, version *teamVersion) error {
	switch known := h.version; {
	case h.mark != nil && h.mark.Purged:
		if version.Prints = nil; entry.Gone == feed.Purged {
			h.mark = nil
		}
		return nil
	case r.isOwn(entry):
		if h.mark == nil || h.mark.Change <= entry.Change { // it has not changed again since
			version.Prints = h.item.Prints()
		}
		return nil
	case known != nil && known.Revision > entry.Revision && (h.item.Exists() || known.Gone != ""):
		// The database was restored from an old dump.
		version.Revision, version.Gone, version.Prints, version.IsLost = known.Revision, known.Gone, known.Prints, true
		h.mark = &unsent{}
		return nil
	case !theirs.Exists():
		return r.takeRemoval(h, version)
	case !h.item.Exists() && h.mark != nil && h.isKnown() && maps.Equal(known.Prints, version.Prints): // its removal is unsent
		return nil
	case !h.item.Exists():
		return r.replace(h, theirs)
	case h.isKnown():
		return r.replace(h, shared.Merge(known.Prints, h.item, theirs))
	}
	if one, ok := shared.Meet(h.item, theirs, entry.At); ok {
		return r.adopt(h, one)
	}
	if err := r.moveAside(h); err != nil {
		return err
	}
	return r.replace(h, theirs)
}

// adopt mutes a team's rule that this user had ended by themselves.
func (r *receipt) adopt(h *holding, one shared.Item) error {
	if one.Rule == nil || one.Rule.State != learned.Active || h.item.Rule.State != learned.Ended {
		return r.replace(h, one)
	}
	acting := r.Acting
	err := errors.Join(r.replace(h, one), r.setStanding(one.Rule.Rule.ID, standing.Muted))
	r.Acting = acting
	return err
}

// takeRemoval leaves what this clone has made or changed by itself.
func (r *receipt) takeRemoval(h *holding, version *teamVersion) error {
	switch {
	case h.item.Exists() && h.version == nil && version.Gone == feed.Purged:
		version.Prints = h.item.Prints() // so that a copy of a leak is not sent, unless it is changed
	case h.item.Exists() && h.isKnown() && !h.isChanged():
		r.Changed++
		return r.drop(h)
	}
	return nil
}

func (r *receipt) drop(h *holding) error {
	item := h.item
	if h.item = (shared.Item{}); item.Rule != nil {
		r.rules--
		return r.restoreLearned(item.Rule.Rule.ID, nil)
	}
	return r.remove(h.row)
}

func (r *receipt) replace(h *holding, item shared.Item) error {
	before := h.item
	if h.item = item; item == before {
		return nil
	}
	r.Changed++
	if rule := item.Rule; rule != nil {
		if before.Rule == nil {
			r.rules++
		}
		if rule.State == learned.Active && (before.Rule == nil || before.Rule.State != learned.Active) {
			r.Acting = append(r.Acting, *rule)
		}
		return r.putLearned(*rule)
	}
	m := *item.Memory
	var err error
	if item.Key() != "" && item.Key() != before.Key() {
		m, err = r.contest(m)
	}
	if h.item.Memory = &m; before.Exists() {
		return errors.Join(err, r.put(&h.row, m))
	}
	return errors.Join(err, r.put(nil, m))
}

// contest lets the later of two values win that were given for one key, each in ignorance of the other. Only the clone that
// has yet to send its own can see that. It returns the team's as it is then.
func (r *receipt) contest(theirs memory.Memory) (memory.Memory, error) {
	rows, err := memory.WithKey(r, theirs.About())
	for _, row := range rows {
		if err != nil || !theirs.IsCurrent() || r.isFull() {
			break
		}
		var h holding
		h, err = holdingOf(r, shared.OfMemory+row.ID)
		areImported := row.AssertedBy == memory.ByImport && theirs.AssertedBy == memory.ByImport
		switch {
		case err != nil || row.ID == theirs.ID || h.isKnown() && h.item.HasKeyAsIn(h.version.Prints) || h.item.Stays(false) || areImported:
		case row.At.After(theirs.At) && !isKeptFrom(row.Memory, theirs):
			theirs = theirs.GivingWay(row.ID, row.At, r.operation.At)
		case !row.At.After(theirs.At) && !isKeptFrom(theirs, row.Memory):
			err = errors.Join(r.put(&row, row.GivingWay(theirs.ID, theirs.At, r.operation.At)), r.mark(h.subject))
		}
	}
	return theirs, err
}

// moveAside gives a new id to what this clone has under one that means something else to the team.
func (r *receipt) moveAside(h *holding) (err error) {
	var moved shared.Item
	for variant, isTaken := 0, true; isTaken; variant++ {
		moved = h.item.Renamed(strconv.Itoa(variant))
		other, err := holdingOf(r, moved.Subject())
		if isTaken = other.item.Exists(); err != nil {
			return err
		}
	}
	old := h.subject[len(shared.OfMemory):]
	if err := r.drop(h); err != nil {
		return err
	}
	if moved.Rule != nil {
		r.rules++
		word, _ := r.Get(keys.Standing + old) // mostly there is none
		err = errors.Join(r.putLearned(*moved.Rule), r.setStanding(moved.Rule.Rule.ID, standing.Standing(word)), r.setStanding(old, standing.AsWritten))
	} else {
		err = errors.Join(r.put(nil, *moved.Memory), r.redirect(old, moved.Memory.ID))
	}
	return errors.Join(err, r.mark(moved.Subject()))
}

// redirect changes the links of this clone's own memories, and the successor of one that it alone has ended. The other
// links of the team's memories mean the team's.
func (r *receipt) redirect(old, id string) error {
	var rows []memory.Row
	err := memory.Listed(r, memory.LeadingTo(old), func(row memory.Row) bool {
		rows = append(rows, row)
		return true
	})
	for _, row := range rows {
		h, getErr := holdingOf(r, shared.OfMemory+row.ID)
		if err = errors.Join(err, getErr); err != nil || r.isFull() {
			continue
		}
		if h.isKnown() && (row.SupersededBy != old || h.item.HasKeyAsIn(h.version.Prints)) {
			continue
		}
		m := row.Memory
		if m.Links = slices.Clone(m.Links); m.SupersededBy == old {
			m.SupersededBy = id
		}
		for i, link := range m.Links {
			if link.To == old && !h.isKnown() {
				m.Links[i].To = id
			}
		}
		err = errors.Join(r.put(&row, m), r.mark(h.subject))
	}
	return err
}
