package oldrecord

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

// The types of decision.
const (
	Correction = "correction"
	Approval   = "approval"
	Rejection  = "rejection"
)

// Decision is a row of the decision log: what an agent proposed, and what a person answered.
type Decision struct {
	ID         string          `json:"id"`
	Session    string          `json:"session_id"`
	At         Time            `json:"timestamp"`
	Tool       Text            `json:"tool_name"`
	Proposal   json.RawMessage `json:"agent_proposal"`
	Correction json.RawMessage `json:"human_correction"`
	File       Text            `json:"file_path"`
	Reasoning  Text            `json:"reasoning"`
	Type       string          `json:"decision_type"`

	Rule  string `json:"-"` // the id of the rule that was learned from it
	Place Place  `json:"-"`
}

// Memory is the decision as it is stored. It is briefed only if it gives the reason for a refusal that no rule covers.
func (d Decision) Memory(assertedBy string) memory.Memory {
	const maxReasoning = 16 << 10
	m := memory.Memory{ID: d.ID, Text: d.sentence(), Kind: memory.Decision, At: d.At.Time, RecordedAt: d.At.Time, AssertedBy: assertedBy}
	if isInProject(string(d.File)) {
		m.File = string(d.File)
	} else {
		keep(&m, "file_path", label(d.File))
	}
	if m.Rationale = clipped(strings.TrimSpace(string(d.Reasoning)), maxReasoning); m.Rationale == "" || d.Type == Approval || d.Rule != "" {
		m.AddTags(memory.Unbriefed)
	}
	d.Place.cite(&m, knownSession(d.Session))
	keep(&m, "decision_type", label(cmp.Or(d.Type, Correction)))
	keep(&m, "tool_name", label(d.Tool))
	keep(&m, "constraint_learned_id", label(d.Rule))
	keep(&m, "agent_proposal", bounded(d.Proposal))
	keep(&m, "human_correction", bounded(d.Correction))
	return m
}

// bounded keeps the start of an object that would not fit into a memory.
func bounded(object json.RawMessage) any {
	const largest = 32 << 10
	if len(object) == 0 {
		return nil
	} else if len(object) <= largest && json.Valid(object) {
		return object
	}
	return map[string]any{"summary": clipped(cmp.Or(gistOf(object), string(object)), largest/8), "truncated": true}
}

func gistOf(object json.RawMessage) string {
	return Member(object, "summary", "description", "content", "new_string", "command")
}

// Member returns the first of an object's members that is a text.
func Member(object json.RawMessage, paths ...string) string {
	for _, value := range gjson.GetManyBytes(object, paths...) {
		if strings.TrimSpace(value.Str) != "" {
			return value.Str
		}
	}
	return ""
}

func (d Decision) sentence() string {
	quoted := func(object json.RawMessage) string {
		if gist := gistOf(object); gist != "" {
			return ` "` + terminal.Flat(clipped(gist, 1000), 120) + `"`
		}
		return ""
	}
	verb, joint := "Corrected", " to"
	switch d.Type {
	case Approval:
		verb, joint = "Approved", " as"
	case Rejection:
		verb, joint = "Rejected", " in favour of"
	}
	text := verb + cmp.Or(quoted(d.Proposal), " a proposal")
	if answer := quoted(d.Correction); answer != "" {
		text += joint + answer
	}
	if reason := terminal.Flat(clipped(string(d.Reasoning), 2000), 600); reason != "" {
		text += ": " + reason
	}
	return text
}

// DecisionOf shows any memory of a decision. One that was not logged as an answer to a proposal counts as an approval.
func DecisionOf(m memory.Memory) Decision {
	object := func(name string) json.RawMessage {
		if kept(m, name).IsObject() {
			return m.Extra[name]
		}
		return json.RawMessage("{}")
	}
	d := Decision{
		ID: m.ID, Session: cmp.Or(sessionOf(m), UnknownSession), At: Time{m.At}, Tool: Text(kept(m, "tool_name").Str),
		Proposal: object("agent_proposal"), Correction: object("human_correction"), File: Text(cmp.Or(m.File, kept(m, "file_path").Str)),
		Reasoning: Text(m.Rationale), Type: kept(m, "decision_type").Str, Rule: kept(m, "constraint_learned_id").Str,
	}
	if d.Type == "" {
		d.Type, d.Reasoning = Approval, cmp.Or(d.Reasoning, Text(m.Text))
		d.Proposal, _ = json.Marshal(struct { // it is only text
			Summary      string   `json:"summary"`
			Alternatives []string `json:"alternatives,omitempty"`
		}{m.Text, m.Alternatives})
	}
	return d
}

// LogDecision stores a decision as a row of its own, however like an earlier one it is. Who is "mcp" or "cli".
func LogDecision(ctx context.Context, dir project.Store, who string, d Decision) (m memory.Memory, err error) {
	d.ID, d.At = "", Time{time.Now().UTC()}
	err = store.Write(ctx, dir, func(w *store.Writer) error {
		stored, err := w.Apply("remember", who, d.Memory(who))
		if err == nil {
			m = stored[0]
		}
		return err
	})
	return m, err
}

// DecisionFilter narrows the log. What is left empty takes all.
type DecisionFilter struct {
	Session string
	File    string // a part of the path from the project's root
	Type    string
	Limit   int
}

// correctionsOf shows the occasions on which hooks saw the user teach a rule. They store no decision of their own.
func correctionsOf(r learned.Rule) (all []Decision) {
	object := func(name, text string) json.RawMessage {
		if text == "" {
			return json.RawMessage("{}")
		}
		encoded, _ := json.Marshal(map[string]string{name: text}) // it is only text
		return encoded
	}
	for _, e := range r.Evidence {
		if r.State != learned.Active || r.Rule.Origin != rules.Correction && r.Rule.Origin != rules.Edits || e.Harness == "" || e.Harness == memory.ByMCP {
			continue
		}
		all = append(all, Decision{
			ID: fingerprint.Of(r.Rule.ID, e.Occasion), Session: cmp.Or(e.Session, UnknownSession), At: Time{e.At}, Type: Correction, Rule: r.Rule.ID,
			Proposal: object("content", e.Before), Correction: object("content", e.After), File: Text(e.File), Reasoning: Text(cmp.Or(e.Quote, r.Rule.Message)),
		})
	}
	return all
}

// Decisions lists the live decisions and the corrections that taught a rule, newest first.
func Decisions(r *store.Reader, f DecisionFilter) ([]Decision, error) {
	all, err := r.Listed(memory.OfKind(memory.Decision), math.MaxInt)
	taught, taughtErr := r.Learned()
	found, session := []Decision{}, SessionID(f.Session)
	for _, m := range all {
		found = append(found, DecisionOf(m))
	}
	for _, rule := range taught {
		found = append(found, correctionsOf(rule)...)
	}
	found = slices.DeleteFunc(found, func(d Decision) bool {
		return cmp.Or(session, d.Session) != d.Session || cmp.Or(f.Type, d.Type) != d.Type || !strings.Contains(string(d.File), f.File)
	})
	slices.SortStableFunc(found, func(a, b Decision) int { return b.At.Compare(a.At.Time) })
	if f.Limit > 0 && len(found) > f.Limit {
		found = found[:f.Limit]
	}
	return found, cmp.Or(err, taughtErr)
}
