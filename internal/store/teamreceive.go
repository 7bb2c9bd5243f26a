package store

import (
	"errors"
	"slices"
	"strings"

	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/team/feed"
	"worldmodel/internal/team/shared"
	"worldmodel/kv"
)

// Received is what the team's entries changed.
type Received struct {
	Changed int            // memories and rules
	Purged  int            // of those
	Acting  []learned.Rule // that did not act before
	// IsRepeated is set if there is something new to send, or if the batch was not for the store as it is now.
	IsRepeated bool
}

// receipt is one page on its way into the store.
type receipt struct {
	Received
	*edit
	state  teamState
	rules  int
	sender string
}

// Receive takes in the page that was read or appended for a batch, as one operation. Each transaction moves the cursor
// past its own entries, so none is taken twice. Entries of the sender are the store's own. Spare is searched too for what
// a teammate has purged.
func (w *Writer) Receive(out Outgoing, page feed.Page, sender string, spare project.Store) (Received, error) {
	r := receipt{sender: sender}
	err := w.view(func(tx kv.Reader) error {
		return errors.Join(getJSON(tx, keys.TeamState, &r.state), tx.Scan(kv.Range{Prefix: keys.Learned}, func(string, []byte) (bool, error) {
			r.rules++
			return true, nil
		}))
	})
	if err != nil || r.state.Epoch != out.state.Epoch || r.state.Cursor != out.Cursor { // the store was restored meanwhile
		return Received{IsRepeated: true}, err
	}
	if r.Purged, err = w.purgeForTeam(page.Entries, spare); err != nil {
		return Received{}, err
	}
	r.Changed = r.Purged
	operation, entries, settled := w.begin(teamAction, byTeammate), page.Entries, out.settled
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
		_, err = w.Purge(Purging{IDs: ids, Spare: spare}, byTeammate)
	}
	return len(ids), err
}

func isSubject(subject string) bool {
	return len(subject) <= len(shared.OfMemory)+memory.MaxID && (strings.HasPrefix(subject, shared.OfMemory) || strings.HasPrefix(subject, shared.OfRule))
}

func (r *receipt) isOwn(entry feed.Entry) bool { return r.sender != "" && entry.Sender == r.sender }

func (r *receipt) take(entry feed.Entry) (err error) {
	var theirs shared.Item
	if entry.Gone == "" {
		theirs, err = shared.Parse(entry.Subject, entry.Record)
	}
	if err != nil && !r.isOwn(entry) || !isSubject(entry.Subject) || !slices.Contains([]feed.Gone{"", feed.Removed, feed.Purged}, entry.Gone) {
		r.state.Refused++
		return nil
	}
	h, err := holdingOf(r, entry.Subject)
	if err != nil {
		return err
	}
	if theirs.Rule != nil && !h.item.Exists() && !r.isOwn(entry) && r.rules >= learned.MaxRules {
		r.state.Refused++
		return nil
	}
	version := teamVersion{Place: entry.Place, Epoch: r.state.Epoch, Revision: entry.Revision, Gone: entry.Gone, Prints: theirs.Prints()}
	version.IsTeammates = h.isTeammates() || !r.isOwn(entry) && (h.version == nil || entry.Revision > h.version.Revision)
	if err := r.reconcile(&h, entry, theirs, &version); err != nil {
		return err
	}
	h.version = &version
	r.bytes += 1 << 10
	return errors.Join(setJSON(r.tx, keys.TeamVersion+h.subject, version), r.remark(h))
}

func (r *receipt) mark(subject string) error {
	r.IsRepeated = true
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
