package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/redact"
	"worldmodel/internal/team/shared"
	"worldmodel/kv"
)

// Operation is one command's entry in the ledger, under which its changes are grouped.
type Operation struct {
	Number uint64    `json:"number"`
	At     time.Time `json:"at"`
	Who    string    `json:"who"`    // "cli", "mcp" or a harness
	Action string    `json:"action"` // the command, such as "remember"

	held int // how many memories it has put up for review

	Undoes uint64  `json:"undoes,omitempty"` // the operation that an undo took back
	To     *uint64 `json:"to,omitempty"`     // the operation to which a rollback returned
}

// Change is what an operation did to one memory, or to one rule.
type Change struct {
	Before  *memory.Memory  `json:"before"`           // nil for a new memory
	After   *memory.Memory  `json:"after"`            // nil for one whose making was undone
	Number  uint64          `json:"number,omitempty"` // of a memory that is not new, so that it can have its place back
	Rule    *StandingChange `json:"rule,omitempty"`
	Learned *LearnedChange  `json:"learned,omitempty"`

	stays bool // it is not to be reverted, since teammates have built on it
}

// memoryTally is committed with every change, so that nothing has to be counted.
type memoryTally struct {
	Generation uint64 `json:"generation"` // transactions that changed a memory
	Operations uint64 `json:"operations"`
	Changes    uint64 `json:"changes"`
	All        uint64 `json:"all"`
	Removed    uint64 `json:"removed,omitempty"` // of all, by an undo
	Current    int    `json:"current"`           // but not held
}

func (r *Reader) memoryTally() (tally memoryTally, err error) {
	err = r.view(func(tx kv.Reader) error { return getJSON(tx, keys.MemoryTally, &tally) })
	return tally, err
}

// Operations returns the last entries of the ledger, newest first.
func (r *Reader) Operations(limit int) ([]Operation, error) {
	return newest[Operation](r, keys.Operation, limit, nil)
}

// Changes returns the last changes that an operation made, newest first.
func (r *Reader) Changes(operation uint64, limit int) ([]Change, error) {
	return newest[Change](r, keys.Change+keys.Number(operation), limit, nil)
}

// edit is one transaction of an operation. Its put is the only way in which a memory changes.
type edit struct {
	kv.Reader
	tx        kv.Writer
	operation *Operation
	tally     memoryTally
	isInTeam  bool
	writes    int
	bytes     int
}

func (w *Writer) begin(action, who string) *Operation {
	return &Operation{At: w.now(), Who: redact.Text(who), Action: action}
}

// edit runs one transaction of an operation, which enters the ledger with its first change.
func (w *Writer) edit(operation *Operation, change func(*edit) error) error {
	held := operation.held
	defer func() {
		if held == 0 && operation.held > 0 {
			LeaveNews(w.dir, heldNews)
		}
	}()
	return w.update(func(tx kv.Writer) error {
		e := &edit{Reader: tx, tx: tx, operation: operation, isInTeam: w.dir.IsInTeam()}
		if err := getJSON(tx, keys.MemoryTally, &e.tally); err != nil {
			return err
		}
		if err := change(e); err != nil || e.writes == 0 {
			return err
		}
		e.tally.Generation++
		return setJSON(tx, keys.MemoryTally, e.tally)
	})
}

// put stores after in place of before, which is nil for a new memory. It is the write guard.
func (e *edit) put(before *memory.Row, after memory.Memory) error {
	after = after.Screened()
	record, err := after.Record()
	if err != nil {
		return err
	}
	return e.putScreened(before, after, record)
}

// putScreened is for an import, which screens and encodes its lines before it takes the lock.
func (e *edit) putScreened(before *memory.Row, after memory.Memory, record []byte) (err error) {
	if after.IsHeld() && (before == nil || !before.IsHeld()) {
		e.operation.held++
	}
	if err := e.enter(); err != nil {
		return err
	}
	row, old, oldRecord := memory.Row{Memory: after}, (*memory.Memory)(nil), []byte("null")
	if before == nil {
		e.tally.All++
		row.Number = e.tally.All
	} else {
		row.Number, old = before.Number, &before.Memory
		oldRecord, err = old.Record()
	}
	if old != nil && old.IsLive() {
		e.tally.Current--
	}
	if after.IsLive() {
		e.tally.Current++
	}
	if err := errors.Join(err, memory.PutRecord(e.tx, old, row, record)); err != nil {
		return err
	}
	end := []byte("}")
	if old != nil {
		end = fmt.Appendf(nil, `,"number":%d}`, row.Number)
	}
	change := slices.Concat([]byte(`{"before":`), oldRecord, []byte(`,"after":`), record, end)
	e.tally.Changes++
	e.count(after, len(record)+len(change))
	if old != nil {
		e.count(*old, len(oldRecord))
		err = e.indexRevision(old.ID)
	}
	return errors.Join(err, e.tx.Set(e.changeKey(), change), e.markUnsent(shared.OfMemory+after.ID))
}

// count notes the room that a memory's keys, and values of some bytes, take in the transaction.
func (e *edit) count(m memory.Memory, bytes int) {
	const keyBytes = 28
	e.writes, e.bytes = e.writes+m.Writes(), e.bytes+bytes+len(m.ID)+keyBytes*m.Writes()
}

// indexRevision files the last change under the memory that it changed.
func (e *edit) indexRevision(id string) error {
	return e.tx.Set(keys.Revision+keys.Hash(id)+strings.TrimPrefix(e.changeKey(), keys.Change), nil)
}

// remove takes back the making of a memory. The ledger still has it.
func (e *edit) remove(row memory.Row) error {
	if e.tally.Removed++; row.IsLive() {
		e.tally.Current--
	}
	record, err := row.Record()
	e.count(row.Memory, 2*len(record))
	return errors.Join(err, memory.Delete(e.tx, row), e.note(Change{Before: &row.Memory, Number: row.Number}), e.indexRevision(row.ID))
}

// enter puts the operation into the ledger, unless it is there.
func (e *edit) enter() error {
	if e.operation.Number != 0 {
		return nil
	}
	e.tally.Operations++
	e.operation.Number = e.tally.Operations
	return setJSON(e.tx, keys.Operation+keys.Number(e.operation.Number), e.operation)
}

// note enters a change that took one write.
func (e *edit) note(change Change) error {
	if err := e.enter(); err != nil {
		return err
	}
	e.tally.Changes++
	e.writes += 2
	err := setChange(e.tx, e.changeKey(), change)
	switch {
	case change.Learned != nil:
		return errors.Join(err, e.markUnsent(shared.OfRule+change.ID()))
	case change.Rule == nil:
		return errors.Join(err, e.markUnsent(shared.OfMemory+change.ID()))
	}
	return err
}

func (e *edit) changeKey() string {
	return keys.Change + keys.Number(e.operation.Number) + keys.Number(e.tally.Changes)
}

// isFull reports whether the largest memory might no longer fit into the transaction.
func (e *edit) isFull() bool {
	const largest = 4*max(memory.MaxRecord, learned.MaxRecord) + 8<<10
	return e.writes > kv.MaxWrites/2 || e.bytes > kv.MaxWriteBytes-largest
}
