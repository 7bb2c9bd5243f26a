package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/memory"
	"worldmodel/internal/moment"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

const namedChanges = 5

// Log is operations of the ledger, newest first.
type Log struct {
	Operations []Operation `json:"operations"`
	More       bool        `json:"more"` // than the limit
}

// Operation is one of them with what it did.
type Operation struct {
	store.Operation
	Undone  bool     `json:"undone"`
	Changes int      `json:"changes"`
	Effects []Effect `json:"effects"` // of the first few
}

// Effect is what an operation did to one memory or rule.
type Effect struct {
	ID     string   `json:"id"`
	Of     string   `json:"of"`               // "memory" or "rule"
	What   string   `json:"what"`             // "added", "removed", "changed", "restored", or the state that it entered
	Fields []string `json:"fields,omitempty"` // that were changed
	Text   string   `json:"text,omitempty"`
	Was    string   `json:"was,omitempty"` // the text before, if that was another
}

// ReadLog lists up to limit operations: those that changed the memory or rule with an id, or all for "".
func ReadLog(r *store.Reader, id string, limit int) (Log, error) {
	if m, err := r.Memory(id); err == nil {
		id = m.ID
	}
	entries, err := r.Log(id, max(limit, limit+1), namedChanges)
	log := Log{Operations: []Operation{}, More: len(entries) > limit}
	for _, entry := range entries[:min(len(entries), limit)] {
		operation := Operation{entry.Operation, entry.Undone, entry.Count, []Effect{}}
		for _, change := range entry.Changes {
			operation.Effects = append(operation.Effects, effectOf(change))
		}
		log.Operations = append(log.Operations, operation)
	}
	return log, err
}

func effectOf(c store.Change) Effect {
	if c.Rule != nil {
		return Effect{ID: c.ID(), Of: "rule", What: cmp.Or(string(c.Rule.After), "reset")}
	} else if c.Learned != nil {
		return learnedEffect(*c.Learned)
	}
	for _, version := range [...]*memory.Memory{c.Before, c.After} {
		if version != nil { // one of format 1 has never passed the write guard
			*version = version.Screened()
		}
	}
	effect := Effect{ID: c.ID(), Of: "memory", Text: mention(*cmp.Or(c.After, c.Before)).Text}
	switch {
	case c.Before == nil:
		effect.What = "added"
	case c.After == nil:
		effect.What = "removed"
	case c.After.IsLive() && !c.Before.IsCurrent():
		effect.What = "restored"
	case stateOf(*c.Before) != stateOf(*c.After):
		effect.What = stateOf(*c.After)
	default:
		effect.What, effect.Fields = "changed", changedFields(c.Before.Shown(), c.After.Shown())
		if was := mention(*c.Before).Text; was != effect.Text {
			effect.Was = was
		}
	}
	return effect
}

func learnedEffect(c store.LearnedChange) Effect {
	effect := Effect{ID: c.After.Rule.ID, Of: "rule", What: string(c.After.State), Text: terminal.Flat(c.After.Rule.Message, lineLength)}
	if c.Removed {
		effect.What = "removed"
	} else if c.Before != nil && c.Before.State == c.After.State {
		effect.What = "changed"
	}
	return effect
}

func changedFields(before, after memory.Memory) []string {
	changed := map[string]string{}
	for _, m := range []memory.Memory{before, after} {
		record, _ := m.Record() // it has been stored
		for name, value := range gjson.ParseBytes(record).Map() {
			if changed[name] == value.Raw {
				delete(changed, name)
			} else {
				changed[name] = value.Raw
			}
		}
	}
	return slices.Sorted(maps.Keys(changed))
}

func (e Effect) String() string {
	line := e.Of + " " + terminal.Line(e.ID) + " " + e.What
	if len(e.Fields) > 0 {
		line += " (" + strings.Join(e.Fields, ", ") + ")"
	}
	if e.Text != "" {
		line += ": " + e.Text
	}
	if e.Was != "" {
		line += "  [was: " + e.Was + "]"
	}
	return line
}

func (o Operation) lines() []string {
	head := fmt.Sprintf("%d  %s  %s", o.Number, moment.Minute(o.At), o.Action)
	if o.To != nil {
		head += fmt.Sprint(" to ", *o.To)
	} else if o.Undoes != 0 {
		head += fmt.Sprint(" of ", o.Undoes)
	}
	if o.Who != "" {
		head += ", by " + terminal.Clip(o.Who, 40)
	}
	if o.Undone {
		head += "  [undone]"
	} else if o.Changes == 0 && o.Action != store.PurgeAction {
		head += "  [purged]"
	}
	lines := []string{head}
	for _, effect := range o.Effects {
		lines = append(lines, "  "+effect.String())
	}
	if more := o.Changes - len(o.Effects); more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	return lines
}

func (l Log) lines() (lines []string) {
	for _, operation := range l.Operations {
		lines = append(lines, operation.lines()...)
	}
	return lines
}

// String has no line end after the last line.
func (l Log) String() string {
	if len(l.Operations) == 0 {
		return "Nothing has been changed yet."
	} else if l.More {
		return strings.Join(append(l.lines(), "There are earlier ones; raise --limit."), "\n")
	}
	return strings.Join(l.lines(), "\n")
}
