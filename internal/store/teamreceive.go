package store

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/standing"
	"worldmodel/internal/team/feed"
	"worldmodel/internal/team/shared"
	"worldmodel/kv"
)

// Received is what the team's entries changed.
type Received struct {
	Changed int            // memories and rules
	Purged  int            // of those
	Acting  []learned.Rule // that did not act before
}

// receipt is one page on its way into the store.
type receipt struct {
	Received
	*edit
	state teamState
	rules int
}

// Receive takes in the page that was read or appended for a batch, as one operation. Each transaction moves the cursor
// past its own entries, so none is taken twice. Spare is searched too for what a teammate has purged.
func (w *Writer) Receive(out Outgoing, page feed.Page, spare project.Store) (Received, error) {
	var r receipt
	err := w.view(func(tx kv.Reader) error {
		return errors.Join(getJSON(tx, keys.TeamState, &r.state), tx.Scan(kv.Range{Prefix: keys.Learned}, func(string, []byte) (bool, error) {
			r.rules++
			return true, nil
		}))
	})
	if err != nil || r.state.Sender != out.state.Sender || r.state.Cursor != out.Cursor { // the store was restored meanwhile
		return Received{}, err
	}
	if r.Purged, err = w.purgeForTeam(page.Entries, spare); err != nil {
		return Received{}, err
	}
	r.Changed = r.Purged
	operation, entries, settled := w.begin(teamAction, teamAction), page.Entries, out.settled
	for isDone := false; err == nil && !isDone; {
		err = w.edit(operation, func(e *edit) (err error) {
			r.edit, e.isInTeam = e, false // take marks what has to be sent back
			for ; err == nil && len(entries) > 0 && !e.isFull(); entries = entries[1:] {
				err, r.state.Cursor = r.take(entries[0]), entries[0].Place
			}
			for ; err == nil && len(entries) == 0 && len(settled) > 0 && !e.isFull(); settled = settled[1:] {
				err = r.settle(settled[0], page.More)
			}
			if isDone = len(entries)+len(settled) == 0; isDone {
				r.state.Cursor = page.End
			}
			if isDone && (page.Appended || len(out.Entries) == 0) {
				r.state.Sweep = out.sweep
			}
			return errors.Join(err, setJSON(e.tx, keys.TeamState, r.state))
		})
	}
	return r.Received, err
}

// purgeForTeam erases what a teammate has purged, if it came from the team or went there.
func (w *Writer) purgeForTeam(entries []feed.Entry, spare project.Store) (count int, err error) {
	var ids []string
	for _, entry := range entries {
		if entry.Gone != feed.Purged || !isSubject(entry.Subject) {
			continue
		}
		var h holding
		if err := w.view(func(tx kv.Reader) (err error) {
			h, err = holdingOf(tx, entry.Subject)
			return err
		}); err != nil {
			return 0, err
		}
		if v := h.version; v == nil || v.Gone == feed.Purged || v.Revision > entry.Revision || h.mark != nil && h.mark.Purged {
			continue
		}
		id := entry.Subject[len(shared.OfMemory):]
		if !h.item.Exists() { // the ledger may still have it
			if _, err := w.purged(Purging{IDs: []string{id}}); errors.Is(err, ErrNoMemory) {
				continue
			}
		}
		ids = append(ids, id)
	}
	if len(ids) > 0 {
		_, err = w.Purge(Purging{IDs: ids, Spare: spare}, teamAction)
	}
	return len(ids), err
}

func isSubject(subject string) bool {
	return len(subject) <= len(shared.OfMemory)+memory.MaxID && (strings.HasPrefix(subject, shared.OfMemory) || strings.HasPrefix(subject, shared.OfRule))
}

func (r *receipt) take(entry feed.Entry) (err error) {
	var theirs shared.Item
	if entry.Gone == "" {
		theirs, err = shared.Parse(entry.Subject, entry.Record)
	}
	if err != nil || !isSubject(entry.Subject) || !slices.Contains([]feed.Gone{"", feed.Removed, feed.Purged}, entry.Gone) {
		r.state.Refused++
		return nil
	}
	h, err := holdingOf(r, entry.Subject)
	if err != nil {
		return err
	}
	if theirs.Rule != nil && !h.item.Exists() && r.rules >= learned.MaxRules {
		r.state.Refused++
		return nil
	}
	version := teamVersion{Place: entry.Place, Sender: r.state.Sender, Revision: entry.Revision, Gone: entry.Gone, Prints: theirs.Prints()}
	if err := r.reconcile(&h, entry, theirs, &version); err != nil {
		return err
	}
	h.version = &version
	r.bytes += 1 << 10
	return errors.Join(setJSON(r.tx, keys.TeamVersion+h.subject, version), r.remark(h))
}

// reconcile changes the store as an entry calls for. It leaves in h what the store then holds, and corrects version.
func (r *receipt) reconcile(h *holding, entry feed.Entry, theirs shared.Item, version *teamVersion) error {
	switch known := h.version; {
	case h.mark != nil && h.mark.Purged:
		if version.Prints = nil; entry.Gone == feed.Purged {
			h.mark = nil
		}
		return nil
	case entry.Sender == r.state.Sender && h.mark != nil && h.mark.Change > entry.Change: // it has changed again since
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
		return r.replace(h, one)
	}
	if err := r.moveAside(h); err != nil {
		return err
	}
	return r.replace(h, theirs)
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
		case err != nil || row.ID == theirs.ID || h.isKnown() || h.item.Stays(false) || areImported:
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

// redirect changes the links of this clone's own memories. Those of the team's mean the team's.
func (r *receipt) redirect(old, id string) error {
	var rows []memory.Row
	err := memory.Listed(r, memory.LeadingTo(old), func(row memory.Row) bool {
		rows = append(rows, row)
		return true
	})
	for _, row := range rows {
		h, getErr := holdingOf(r, shared.OfMemory+row.ID)
		if err = errors.Join(err, getErr); err != nil || h.isKnown() || r.isFull() {
			continue
		}
		m := row.Memory
		if m.Links = slices.Clone(m.Links); m.SupersededBy == old {
			m.SupersededBy = id
		}
		for i, link := range m.Links {
			if link.To == old {
				m.Links[i].To = id
			}
		}
		err = errors.Join(r.put(&row, m), r.mark(h.subject))
	}
	return err
}

func (r *receipt) mark(subject string) error {
	return setJSON(r.tx, keys.Unsent+subject, unsent{Change: r.tally.Changes})
}

// remark leaves a subject marked only if it is due.
func (r *receipt) remark(h holding) error {
	switch isDue := h.isDue(r.state); {
	case isDue && (h.mark == nil || !h.mark.Purged):
		return r.mark(h.subject)
	case !isDue && h.mark != nil, !isDue && h.version != nil && h.version.Gone == feed.Purged:
		return r.tx.Delete(keys.Unsent + h.subject)
	}
	return nil
}

// settle waits for the feed's end, before which an entry that this clone sent without knowing it may yet turn up.
func (r *receipt) settle(subject string, isEarly bool) error {
	h, err := holdingOf(r, subject)
	if r.bytes += len(subject) + 64; err != nil || isEarly {
		return err
	}
	return r.remark(h)
}
