// Package history tells what became of memories: all about one, a timeline, their links, and the ledger.
// It never gives out the text of a memory that is held for review, since its reader may be a model.
package history

import (
	"errors"

	"worldmodel/internal/memory"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

const (
	lineLength = 160
	missing    = "missing"
)

// Mention is a memory where it is not the main subject.
type Mention struct {
	ID    string `json:"id"`
	State string `json:"state"`
	Text  string `json:"text,omitempty"` // on one line, and cut short
}

func mention(m memory.Memory) Mention { return Mention{m.ID, stateOf(m), m.Shown().Line(lineLength)} }

func (m Mention) String() string {
	switch id := terminal.Line(m.ID); m.State {
	case missing:
		return id + "  (no such memory)"
	case "current", "held":
		return id + "  " + m.Text
	default:
		return id + "  " + m.Text + "  [" + m.State + "]"
	}
}

// stateOf is "current", "held", "forgotten", "superseded" or a memory.Ending.
func stateOf(m memory.Memory) string {
	switch {
	case m.IsHeld():
		return "held"
	case m.IsCurrent():
		return "current"
	case m.EndedAs != "":
		return string(m.EndedAs)
	case m.SupersededBy != "":
		return "superseded"
	}
	return "forgotten"
}

// lookUp returns nil for an id that no memory has.
func lookUp(r *store.Reader, id string) (*memory.Memory, error) {
	m, err := r.Memory(id)
	if errors.Is(err, store.ErrNoMemory) || err == nil && m.ID != id {
		return nil, nil
	}
	return &m, err
}
