package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/standing"
	"worldmodel/internal/team/shared"
	"worldmodel/internal/terminal"
	"worldmodel/kv"
)

const (
	undoAction = "undo"
	wasUndone  = "it was undone"
)

// ErrNothingToUndo is returned when no change is left to revert.
var ErrNothingToUndo = errors.New("there is nothing to undo")

// Undone is what an undo reverted.
type Undone struct {
	Operation Operation `json:"operation"`
	Changes   int       `json:"changes"`
	Effects   []string  `json:"effects"` // of the first few
}

const namedEffects = 5

// String tells the user, with no line end after the last line.
func (u Undone) String() string {
	lines := append([]string{fmt.Sprintf("Undid the %s of %s:", u.Operation.Action, u.Operation.At.Local().Format("2006-01-02 15:04"))}, u.Effects...)
	if more := u.Changes - len(u.Effects); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n  ")
}

func (u *Undone) note(effect func() string) {
	if u.Changes++; len(u.Effects) < namedEffects {
		u.Effects = append(u.Effects, effect())
	}
}

// undoing is the changes of one operation that an undo takes back.
type undoing struct {
	Operation
	id     string
	undone map[string]bool
	rivals []rival
}

// takes is true of the changes that still stand. With an id they are those to it, and to the memories that it superseded.
func (u undoing) takes(c Change) bool {
	own, successor := c.ID(), c.successor()
	return !u.undone[own] && !u.undone[successor] && (u.id == "" || u.id == own || u.id == successor)
}

// Undo reverts the last operation that has not been undone or, with an id, the last change to that rule or memory.
// An undo is entered in the ledger too, but is never itself undone, so that undoing again goes further back.
// It marks the operation last, so that one which is cut short can be run again.
func (w *Writer) Undo(id, who string) (result Undone, err error) {
	var u undoing
	if err := w.view(func(tx kv.Reader) (err error) {
		u, err = planUndo(tx, id, w.dir.IsInTeam())
		return err
	}); err != nil {
		return result, err
	}
	operation := w.begin(undoAction, who)
	result.Operation, operation.Undoes = u.Operation, u.Number
	for _, r := range u.rivals {
		result.note(func() string { return "memory " + r.ID + " gives its key back to " + r.of + ": " + shownLine(r.Memory) })
		if err := w.edit(operation, func(e *edit) error { return e.put(&r.Row, r.Ended(operation.At, r.of)) }); err != nil {
			return result, err
		}
	}
	if u.Action == importAction && id == "" {
		if err := w.dropImportedEvents(u.Number, u.Number); err != nil {
			return result, err
		}
	}
	err = w.revertAll(operation, firstChangesIn(u.Number, u.Number, u.takes), func(e *edit, c Change) error {
		result.note(c.undoing)
		if c.stays || c.Learned == nil || c.Learned.Before != nil || u.Action == rollbackAction {
			return e.restore(c)
		}
		ended := c.Learned.After // it is kept, or the same evidence would bring it back
		ended.State, ended.Why = learned.Ended, wasUndone
		return e.putLearned(ended)
	}, func(e *edit) error { return e.tx.Set(keys.Undone+keys.Number(u.Number)+id, nil) })
	return result, err
}

// planUndo passes over what teammates did, unless it is given an id.
func planUndo(tx kv.Reader, id string, isInTeam bool) (u undoing, err error) {
	var tally memoryTally
	if err := getJSON(tx, keys.MemoryTally, &tally); err != nil {
		return u, err
	}
	for number := tally.Operations; number > 0; number-- {
		u = undoing{id: id}
		if stands, err := u.load(tx, number); err != nil {
			return u, err
		} else if stands && (id != "" || !isInTeam || u.Action != teamAction) {
			err = u.check(tx, tally.Operations)
			u.rivals = slices.DeleteFunc(u.rivals, func(r rival) bool { // a teammate's value keeps its key
				h, _ := holdingOf(tx, shared.OfMemory+r.ID) // it has just been read
				return isInTeam && h.isTeammates()
			})
			return u, err
		}
	}
	if id != "" {
		return u, fmt.Errorf("%w for %.130q; `world-model review --all` and `world-model recent` list the ids", ErrNothingToUndo, id)
	}
	return u, ErrNothingToUndo
}

// load reports whether an operation has a change to take back.
func (u *undoing) load(tx kv.Reader, number uint64) (stands bool, err error) {
	if err := getJSON(tx, keys.Operation+keys.Number(number), &u.Operation); err != nil || u.Action == undoAction {
		return false, err
	}
	if u.undone, err = undoneOf(tx, number); err != nil || u.undone[""] {
		return false, err
	}
	err = changesTo(tx, number, u.id, func(c Change) bool {
		stands = u.takes(c)
		return !stands
	})
	return stands, err
}

// undoneOf returns the ids whose changes in an operation have been undone, and "" if all have.
func undoneOf(tx kv.Reader, operation uint64) (map[string]bool, error) {
	undone, prefix := map[string]bool{}, keys.Undone+keys.Number(operation)
	return undone, tx.Scan(kv.Range{Prefix: prefix}, func(key string, _ []byte) (bool, error) {
		undone[strings.TrimPrefix(key, prefix)] = true
		return true, nil
	})
}

// check refuses an undo by id that would overrule later work. One without an id must get on, so its rivals give way.
func (u *undoing) check(tx kv.Reader, last uint64) (err error) {
	if u.id == "" && u.Number == last {
		return nil
	}
	if u.rivals, err = rivals(tx, u.Number, last, u.takes); err != nil || u.id == "" {
		return err
	}
	if len(u.rivals) > 0 {
		r := u.rivals[0]
		return fmt.Errorf("that would bring back %s, but %s is the value of %q now; `world-model undo %[2]s` takes back the last "+
			"change to that, or `world-model forget %[2]s` makes room", r.of, r.ID, r.About())
	}
	return firstChangesIn(u.Number, u.Number, u.takes).each(tx, func(c Change) (bool, error) {
		if c.ID() == u.id { // this is the last change to it
			return true, nil
		}
		row, err := memory.Get(tx, c.ID())
		if errors.Is(err, kv.ErrNotFound) || err == nil && !row.Equal(c.After.Screened()) && !row.Equal(c.Before.Screened()) {
			err = fmt.Errorf("that would also bring back %s as it was then, and it has changed since; `world-model log %[1]s` shows how, "+
				"and `world-model undo %[1]s` takes that back", c.ID())
		}
		return true, err
	})
}

func shownLine(m memory.Memory) string {
	const shown = 120
	return m.Shown().Line(shown)
}

// undoing says what reverting the change comes to.
func (c Change) undoing() string {
	const shown = 120
	switch {
	case c.stays:
		return terminal.Line(c.ID()) + " stays as it is, since a teammate has said the same, changed it or replaced it"
	case c.Rule != nil && c.Rule.Before == standing.AsWritten:
		return "rule " + terminal.Line(c.Rule.ID) + " is no longer " + string(c.Rule.After)
	case c.Rule != nil:
		return "rule " + terminal.Line(c.Rule.ID) + " is " + string(c.Rule.Before) + " again"
	case c.Learned != nil:
		return "rule " + c.Learned.After.Rule.ID + " " + c.Learned.undoing() + ": " + terminal.Flat(c.Learned.After.Rule.Message, shown)
	case c.Before == nil:
		return "memory " + c.After.ID + " is gone: " + shownLine(*c.After)
	}
	return "memory " + c.Before.ID + " is back as it was: " + shownLine(*c.Before)
}

func (c LearnedChange) undoing() string {
	switch {
	case c.Before == nil || c.Before.State == learned.Ended:
		return "has ended"
	case c.Before.State == learned.Proposed:
		return "waits for review"
	case c.After.State == learned.Active && !c.Removed:
		return "still acts, as it did before"
	}
	return "acts again"
}
