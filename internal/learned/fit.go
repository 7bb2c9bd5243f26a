package learned

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/redact"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

// Limits, in bytes.
const (
	// MaxRecord is the most that a rule with all its evidence takes as JSON.
	MaxRecord   = 128 << 10
	maxMessage  = 400
	maxText     = 600
	maxKeys     = 8 << 10
	maxExamples = 3 // of each kind
)

// Line returns a message or a reason as it is stored: redacted, short and on one line.
func Line(text string) string {
	if text = redact.Text(text); len(text) <= maxMessage+len("...") && !strings.ContainsAny(text, "\r\n") {
		return strings.TrimSpace(terminal.Escape(text))
	}
	return redact.Text(terminal.Flat(text, maxMessage)) // a name and its secret may only now share a line
}

// Fitted returns a rule as it is stored. It leaves out a long example, since half of one could mean something else.
func Fitted(r rules.Rule) rules.Rule {
	short := func(all []string) (kept []string) {
		for _, text := range all {
			if text = redact.Text(text); strings.TrimSpace(text) != "" && len(text) <= maxText && len(kept) < maxExamples {
				kept = append(kept, text)
			}
		}
		return kept
	}
	r.Message, r.Bad, r.Good = Line(r.Message), short(r.Bad), short(r.Good)
	r.Enforce, r.Source, r.Note = "", rules.Source{}, ""
	return r
}

// Fitted returns the evidence as it is stored: redacted and short.
func (e Evidence) Fitted() Evidence {
	for _, text := range []*string{&e.Occasion, &e.Harness, &e.Session, &e.Transcript, &e.URL, &e.Quote, &e.File, &e.Before, &e.After} {
		*text = redact.Text(*text)
		*text = strings.ToValidUTF8((*text)[:min(len(*text), maxText)], "")
	}
	e.At = cmp.Or(e.At, time.Now()).UTC()
	return e
}

// Check says why a fitted rule cannot be stored.
func Check(r rules.Rule) error {
	if err := r.Validate(); err != nil {
		return err
	}
	if teachers[r.Origin] == "" {
		return fmt.Errorf("a learned rule cannot have the origin %.40q", r.Origin)
	}
	r.Message, r.Bad, r.Good = "", nil, nil
	if keys, _ := json.Marshal(r); len(keys) > maxKeys {
		return errors.New("its patterns are too long")
	}
	for _, values := range rulefile.Keys(r) {
		if slices.ContainsFunc(values, func(text string) bool { return redact.Text(text) != text || strings.Contains(text, redact.Mark) }) {
			return errors.New("a pattern holds what looks like a secret")
		}
	}
	return nil
}

// Exported is a rule's line in an export.
type Exported struct {
	Learned Rule `json:"learned_rule"`
}

// Parse reads a line of an export. An unknown key may have been meant to narrow the rule, so it is an error.
func Parse(line []byte) (Rule, error) {
	var exported Exported
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&exported); err != nil {
		return Rule{}, fmt.Errorf("this learned rule cannot be read (%w); if a later release wrote it, upgrade world-model", err)
	}
	r := exported.Learned
	if !slices.Contains([]State{Active, Proposed, Ended}, r.State) {
		return r, errors.New(`a learned rule's state is "active", "proposed" or "ended"`)
	}
	r.Rule, r.Why, r.At, r.Evidence = Fitted(r.Rule), Line(r.Why), cmp.Or(r.At, time.Now()).UTC(), r.Evidence[:min(len(r.Evidence), maxEvidence)]
	r.Constraint.Type, r.Constraint.Severity = Line(r.Constraint.Type), Line(r.Constraint.Severity)
	for i, e := range r.Evidence {
		r.Evidence[i] = e.Fitted()
	}
	return r, Check(r.Rule)
}
