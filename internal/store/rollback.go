package store

import (
	"fmt"
	"time"

	"worldmodel/internal/keys"
	"worldmodel/kv"
)

const rollbackAction = "rollback"

// LastOperationAt returns the number of the last operation up to a time, or 0 if all are later.
func (r *Reader) LastOperationAt(at time.Time) (uint64, error) {
	var found Operation
	err := r.view(func(tx kv.Reader) error {
		return tx.Scan(kv.Range{Prefix: keys.Operation, Reverse: true}, func(key string, data []byte) (bool, error) {
			var operation Operation
			err := decodeJSON(key, data, &operation)
			if !operation.At.After(at) {
				found = operation
			}
			return found.Number == 0, err
		})
	})
	return found.Number, err
}

// IsInTeam reports whether a rollback leaves some operations standing, since they are teammates'.
func (r *Reader) IsInTeam() bool { return r.dir.IsInTeam() }

// OperationsAfter counts those that a rollback to an operation reverts. It fails for one that has not happened.
func (r *Reader) OperationsAfter(number uint64) (uint64, error) {
	tally, err := r.memoryTally()
	if err == nil && number > tally.Operations {
		return 0, fmt.Errorf("there is no operation %d, as the last is %d; `world-model log` lists them, and a year is written 2026-12-31", number, tally.Operations)
	}
	return tally.Operations - number, err
}

// Rollback makes every memory and rule as it was after an operation, or before the first for 0. It is one operation,
// whose number it returns, or 0 if all was so already. Run again after a kill, it goes on with the same one.
// In a team it leaves what teammates did, since reverting that would revert it for them too.
func (w *Writer) Rollback(to uint64, who string) (uint64, error) {
	later, err := w.OperationsAfter(to)
	if err != nil || later == 0 {
		return 0, err
	}
	operation, through := w.begin(rollbackAction, who), to+later
	operation.To = &to
	if err := w.view(func(tx kv.Reader) error {
		var last Operation
		err := getJSON(tx, keys.Operation+keys.Number(through), &last)
		if last.To != nil && *last.To == to {
			operation, through = &last, through-1
		}
		return err
	}); err != nil {
		return 0, err
	}
	if err := w.dropImportedEvents(to+1, through); err != nil {
		return 0, err
	}
	changed, changes := false, firstChangesIn(to+1, through, func(Change) bool { return true })
	changes.skipsTeam = w.dir.IsInTeam()
	err = w.revertAll(operation, changes, func(e *edit, c Change) error {
		err := e.restore(c)
		changed = changed || e.writes > 0
		return err
	}, func(*edit) error { return nil })
	if !changed {
		return 0, err
	}
	return operation.Number, err
}
