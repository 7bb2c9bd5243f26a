package store

import (
	"crypto/rand"
	"errors"
	"maps"
	"strings"

	"worldmodel/internal/keys"
	"worldmodel/internal/memory"
	"worldmodel/internal/team/feed"
	"worldmodel/internal/team/shared"
	"worldmodel/kv"
)

// What the ledger says of a change that came from the team.
const (
	teamAction = "team"
	byTeammate = "a teammate"
)

// teamState is how far the store has got with its team's feed. It is committed with what was taken from that.
type teamState struct {
	Clone  string     `json:"clone"`
	Epoch  string     `json:"epoch"` // new each time that the exchange starts over
	Cursor feed.Place `json:"cursor"`
	// Sweep is the key from which memories, and then rules, have yet to be compared with the team's.
	Sweep   []byte `json:"sweep,omitempty"`
	Refused int    `json:"refused,omitempty"` // entries that were unsound
}

// teamVersion is the last that the team was known to have of a memory or a rule.
type teamVersion struct {
	Place       feed.Place    `json:"place"`
	Epoch       string        `json:"epoch"` // that of the state; under another, the place is of a feed that may be gone
	Revision    uint64        `json:"revision"`
	Gone        feed.Gone     `json:"gone,omitempty"`
	Prints      shared.Prints `json:"prints,omitempty"`
	IsLost      bool          `json:"lost,omitempty"`      // the feed has an older one in its place
	IsTeammates bool          `json:"teammates,omitempty"` // one of them has made it, or changed it
}

// unsent marks a memory or a rule that has changed here.
type unsent struct {
	Change uint64 `json:"change"` // the ledger's count of changes then
	Purged bool   `json:"purged,omitempty"`
}

// holding is what the store has under one subject.
type holding struct {
	subject string
	item    shared.Item
	row     memory.Row // of a memory
	version *teamVersion
	mark    *unsent
}

func holdingOf(tx kv.Reader, subject string) (h holding, err error) {
	h.subject = subject
	if id, isRule := strings.CutPrefix(subject, shared.OfRule); isRule {
		err = getJSON(tx, keys.Learned+id, &h.item.Rule)
	} else if row, getErr := memory.Get(tx, strings.TrimPrefix(subject, shared.OfMemory)); getErr == nil {
		h.row, h.item.Memory = row, &row.Memory
	} else if !errors.Is(getErr, kv.ErrNotFound) {
		return h, getErr
	}
	return h, errors.Join(err, getJSON(tx, keys.TeamVersion+subject, &h.version), getJSON(tx, keys.Unsent+subject, &h.mark))
}

// isKnown reports whether the team has a version.
func (h holding) isKnown() bool { return h.version != nil && h.version.Gone == "" }

func (h holding) isTeammates() bool { return h.version != nil && h.version.IsTeammates }

func (h holding) isChanged() bool {
	return h.version == nil || !maps.Equal(h.item.Prints(), h.version.Prints)
}

// isDue reports whether the team lacks something that it should have.
func (h holding) isDue(state teamState) bool {
	switch {
	case !h.item.Exists():
		return h.mark != nil && (h.mark.Purged || h.isKnown() || h.version != nil && h.version.IsLost)
	case h.item.Stays(h.isKnown()):
		return false
	}
	return (h.isChanged() || h.isKnown() && (h.version.IsLost || h.version.Epoch != state.Epoch)) && h.item.Outgoing() != nil
}

// markUnsent follows each change to a memory or a learned rule, in its transaction.
func (e *edit) markUnsent(subject string) error {
	if !e.isInTeam {
		return nil
	}
	e.bytes += len(subject) + 32
	return setJSON(e.tx, keys.Unsent+subject, unsent{Change: e.tally.Changes})
}

// tellTeam has the team erase what it has of all that is gone, or may be getting just now.
// A clone that has left does so too, or joining again would bring it back.
func (p *purge) tellTeam() (err error) {
	for id := range p.gone {
		err = errors.Join(err, p.markPurged(shared.OfMemory+id))
	}
	for id := range p.ended {
		err = errors.Join(err, p.markPurged(shared.OfRule+id))
	}
	return err
}

func (p *purge) markPurged(subject string) error {
	tx := p.tx
	h, err := holdingOf(tx, subject)
	if err != nil || h.version == nil && h.mark == nil {
		return err
	}
	if p.Team++; h.version != nil {
		h.version.Prints = nil
		err = setJSON(tx, keys.TeamVersion+subject, h.version)
	}
	return errors.Join(err, setJSON(tx, keys.Unsent+subject, unsent{Purged: true}))
}

// StartOver has the next exchanges read the team's whole feed, and send all that it lacks.
func (w *Writer) StartOver(clone string) error {
	return w.update(func(tx kv.Writer) error {
		return setJSON(tx, keys.TeamState, teamState{Clone: clone, Epoch: strings.ToLower(rand.Text()[:12]), Sweep: []byte(keys.Memory)})
	})
}
