package store

import (
	"errors"

	"worldmodel/internal/journal"
	"worldmodel/internal/keys"
	"worldmodel/internal/usage"
	"worldmodel/kv"
)

// count adds an event to the batch's tallies. A call that the user was asked about, and that then ran, was let through.
func (t *eventTally) count(tx kv.Writer, event journal.Event) error {
	t.batch.Take(event)
	if event.Awaits != "" {
		return setJSON(tx, keys.Awaited+keys.Hash(event.Awaits), event.Rules)
	}
	if event.Kind != journal.KindCall {
		return nil
	}
	key := keys.Awaited + keys.Hash(event.ID)
	if err := getJSON(tx, key, &event.Rules); err != nil || len(event.Rules) == 0 {
		return err
	}
	event.Kind = journal.KindPass
	t.batch.Take(event)
	return tx.Delete(key)
}

// saveBatch rewrites no earlier tally, so a transaction grows only with its own events.
func (t *eventTally) saveBatch(tx kv.Writer) (err error) {
	for _, tally := range t.batch {
		t.Tallies++
		err = errors.Join(err, setJSON(tx, keys.Usage+keys.Number(t.Tallies), tally))
	}
	t.batch = nil
	return err
}

// Usage visits every tally, those of the events in the spool too.
func (r *Reader) Usage(visit func(usage.Tally)) error {
	if err := r.countSpool(); err != nil {
		return err
	}
	_, err := newest(r, keys.Usage, 1, func(tally usage.Tally) bool {
		visit(tally)
		return false
	})
	return err
}
