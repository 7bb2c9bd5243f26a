// Package shared says what of a memory or a learned rule leaves the machine, and how two clones' versions become one.
package shared

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
)

// What a subject begins with, before the id.
const (
	OfMemory = "m/"
	OfRule   = "r/"
)

// endedElsewhere stands in for the reason, which may quote a prompt.
const endedElsewhere = "a teammate ended it"

// fadesAt is the only foreign field that has an effect. Others may hold anything that an import brought.
const fadesAt = "fades_at"

// Item is a memory, a learned rule, or neither.
type Item struct {
	Memory *memory.Memory
	Rule   *learned.Rule
}

// Exists is false for neither.
func (i Item) Exists() bool { return i.Memory != nil || i.Rule != nil }

// Subject names an item that exists.
func (i Item) Subject() string {
	if i.Rule != nil {
		return OfRule + i.Rule.Rule.ID
	}
	return OfMemory + i.Memory.ID
}

// Stays reports whether an item is, as it stands, for this clone alone. IsKnown says that the team has a version of it.
func (i Item) Stays(isKnown bool) bool {
	if r := i.Rule; r != nil {
		// Teammates keep a rule that has moved to a file, since they may not have that.
		return r.State == learned.Proposed || r.State == learned.Ended && (!isKnown || r.HasMoved())
	}
	m := i.Memory
	quotesProposal := m.Extra["agent_proposal"] != nil || m.Extra["human_correction"] != nil
	return m.HeldBecause != "" || m.Kind == memory.Reminder || m.Kind == memory.Session || m.IsToolFile() || quotesProposal
}

// Key is alike for two current memories that give a value for the same thing, and otherwise "".
func (i Item) Key() string {
	if m := i.Memory; m != nil && m.IsLive() && m.About() != "" {
		return fmt.Sprintf("%x", keys.Hash(strings.ToLower(m.About())))
	}
	return ""
}

// HasKeyAsIn reports whether a memory was current under the same key when it had some prints.
func (i Item) HasKeyAsIn(base Prints) bool {
	own := i.Prints()
	return !slices.ContainsFunc([]string{"ended_at", "key", "subject", "predicate"}, func(name string) bool { return own[name] != base[name] })
}

// Outgoing is the record as a teammate would take it, with any secret redacted that an earlier release missed.
// It is nil if they would refuse it.
func (i Item) Outgoing() json.RawMessage {
	taken, err := Parse(i.Subject(), i.Record())
	if err != nil {
		return nil
	}
	return taken.Record()
}

// Record is all that leaves the machine of an item that exists.
func (i Item) Record() json.RawMessage {
	if i.Rule != nil {
		record, _ := json.Marshal(learned.Rule{Rule: i.Rule.WithoutExamples(), State: i.Rule.State, Times: i.Rule.Times, At: i.Rule.At, Constraint: i.Rule.Constraint})
		return record // it has been stored, and so has a memory
	}
	m := *i.Memory
	if isOutside(m.File) {
		m.File = ""
	}
	if hasPrivateRef(m) {
		m.Ref = ""
	}
	m.Evidence, m.Extra = slices.DeleteFunc(slices.Clone(m.Evidence), isPrivate), nil
	if value := i.Memory.Extra[fadesAt]; value != nil {
		m.Extra = map[string]json.RawMessage{fadesAt: value}
	}
	record, _ := m.Record()
	return record
}

// isPrivate is true of all evidence but a place in the project's code.
func isPrivate(e memory.Evidence) bool {
	return e.Session != "" || e.Event != "" || e.File == "" || isOutside(e.File) || strings.ContainsAny(e.File, ": ")
}

// isOutside is true of a path that leads out of the project, on any system.
func isOutside(path string) bool {
	path = strings.ReplaceAll(strings.TrimPrefix(path, "file:"), `\`, "/")
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, "~") || strings.HasPrefix(path, "../") || strings.Index(path, ":/") == 1
}

// hasPrivateRef matters since an import puts there what the old store cited. That of a lesson is its cure.
func hasPrivateRef(m memory.Memory) bool {
	return !m.IsCure() && isOutside(m.Ref) || slices.ContainsFunc(m.Evidence, func(e memory.Evidence) bool { return e.Session != "" && strings.Contains(m.Ref, e.Session) })
}

// Parse reads a record from the team's database, which is trusted no more than an import.
func Parse(subject string, record json.RawMessage) (item Item, err error) {
	if strings.HasPrefix(subject, OfRule) {
		item.Rule, err = parseRule(record)
	} else {
		item.Memory, err = parseMemory(record)
	}
	if err == nil && item.Subject() != subject {
		err = errors.New("the record has another id than its entry")
	}
	if err != nil {
		return Item{}, err
	}
	return item, nil
}

func parseRule(record json.RawMessage) (*learned.Rule, error) {
	r, err := learned.Parse(slices.Concat([]byte(`{"learned_rule":`), record, []byte("}")))
	if r.Evidence, r.Why = []learned.Evidence{{Occasion: learned.InTeam, At: r.At}}, ""; r.State == learned.Ended {
		r.Why = endedElsewhere
	}
	return &r, err
}

func parseMemory(record json.RawMessage) (*memory.Memory, error) {
	var m memory.Memory
	decoder := json.NewDecoder(bytes.NewReader(record))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&m); err != nil {
		return nil, err
	}
	if m.ID == "" || m.RecordedAt.IsZero() {
		return nil, errors.New("the record has no id or no time")
	}
	m, _ = m.WithDefaults(m.RecordedAt).Adopted().Redacted()
	m = m.Screened()
	_, err := m.Record()
	return &m, errors.Join(err, m.Validate())
}

// Prints has a hash of each field of a record. It shows which fields a clone has changed since, and holds no text.
type Prints map[string]string

// Prints is nil for neither.
func (i Item) Prints() (prints Prints) {
	if i.Exists() {
		prints = Prints{}
		for name, value := range i.fields() {
			prints[name] = printOf(value)
		}
	}
	return prints
}

func (i Item) fields() (fields map[string]json.RawMessage) {
	_ = json.Unmarshal(i.Record(), &fields) // it has just been written
	return fields
}

// printOf is "" for a field that is not set.
func printOf(value json.RawMessage) string {
	if value == nil {
		return ""
	}
	return fingerprint.Of(string(value))[:8]
}
