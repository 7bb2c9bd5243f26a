// Package learned is the record of a rule that nobody wrote down: what it forbids, how it came to be known, and how sure that is.
package learned

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
)

// State says whether a rule acts.
type State string

// The states. A rule that has ended is kept, so that the same evidence does not bring it back.
const (
	Active   State = "active"
	Proposed State = "proposed" // it waits for review
	Ended    State = "ended"    // rejected, undone, retired by an opposite correction, or moved to a rules file
)

// firmAfter is how often the user has to give a rule for it to block.
const firmAfter = 3

// MaxRules bounds those of one store, which are read whole at each change.
const MaxRules = 5000

// maxEvidence is kept for one rule: the first piece, and the newest.
const maxEvidence = 10

// Rule is a learned rule as it is stored and exported.
type Rule struct {
	Rule     rules.Rule `json:"rule"` // with an origin, and with no level, source or note
	State    State      `json:"state"`
	Why      string     `json:"why,omitempty"` // it waits, or has ended
	Times    int        `json:"times"`         // occasions on which it was given
	At       time.Time  `json:"at"`
	Evidence []Evidence `json:"evidence"`

	Constraint Constraint `json:"constraint,omitzero"`
}

// Constraint is what World Model MCP said of a rule besides. None of it bears on how the rule is enforced.
type Constraint struct {
	Type         string    `json:"type,omitempty"`
	Severity     string    `json:"severity,omitempty"`
	LastViolated time.Time `json:"last_violated,omitzero"`
}

// Evidence is one occasion on which a rule was given.
type Evidence struct {
	// Occasion is the same when one thing is reported twice, as by a hook that fires twice or a second run of mine.
	Occasion   string    `json:"occasion"`
	At         time.Time `json:"at"`
	Harness    string    `json:"harness,omitempty"`
	Session    string    `json:"session,omitempty"`
	Transcript string    `json:"transcript,omitempty"`
	Line       int       `json:"line,omitempty"` // in the transcript
	URL        string    `json:"url,omitempty"`
	Quote      string    `json:"quote,omitempty"` // the words that taught it
	File       string    `json:"file,omitempty"`  // of Before and After, from the project's root
	Before     string    `json:"before,omitempty"`
	After      string    `json:"after,omitempty"`
}

// MovedTo begins the reason why a rule has ended that a rules file now has.
const MovedTo = "it moved to "

// HasMoved reports whether the rule has ended so.
func (r Rule) HasMoved() bool { return r.State == Ended && strings.HasPrefix(r.Why, MovedTo) }

// WithoutExamples leaves out what may quote an agent's code or commands.
func (r Rule) WithoutExamples() rules.Rule {
	r.Rule.Bad, r.Rule.Good = nil, nil
	return r.Rule
}

// Meaning is the same for two rules that stop the same calls.
func (r Rule) Meaning() string {
	rule := r.WithoutExamples()
	if rule.ID = ""; !rule.IsAdvice() {
		rule.Message = ""
	}
	return fmt.Sprintf("%q", maps.Collect(rulefile.Keys(rule)))
}

// Knows reports whether the rule has this evidence already.
func (r Rule) Knows(e Evidence) bool {
	return slices.ContainsFunc(r.Evidence, func(had Evidence) bool { return had.Occasion == e.Occasion })
}

// With returns the rule once it has been given again.
func (r Rule) With(e Evidence) Rule {
	r.Times++
	if r.Evidence = append(slices.Clone(r.Evidence), e); len(r.Evidence) > maxEvidence {
		r.Evidence = slices.Delete(r.Evidence, 1, 2)
	}
	return r
}

var teachers = map[rules.Origin]string{
	rules.Correction: "the user's correction", rules.Edits: "the user's edits", rules.Review: "a review comment",
	rules.Failure: "a failure that came back", rules.Model: "the user's words, by a model", rules.Agent: "an agent's draft",
}

// InTeam is the occasion of the evidence that a teammate's rule comes with, in place of its own.
const InTeam = "in the team"

func (r Rule) teacher() string {
	if len(r.Evidence) > 0 && r.Evidence[0].Occasion == InTeam {
		return strings.Replace(teachers[r.Rule.Origin], "the user's", "a teammate's", 1)
	}
	return teachers[r.Rule.Origin]
}

// InForce returns the rule as it is enforced.
func (r Rule) InForce() rules.Rule {
	rule := r.Rule
	rule.Source, rule.Enforce = rules.Source{File: "learned from " + r.teacher() + " on " + r.At.Format(time.DateOnly)}, rules.Pushback
	switch byUser := rule.Origin == rules.Correction || rule.Origin == rules.Edits; {
	case rule.IsAdvice():
		rule.Enforce = ""
	case byUser && r.Times >= firmAfter:
		rule.Enforce, rule.Note = rules.Block, "given "+strconv.Itoa(r.Times)+" times"
	}
	return rule
}

// Type says what kind of thing the rule is about.
func (r Rule) Type() string {
	switch rule := r.Rule; {
	case len(rule.ForbidCommand)+len(rule.Before) > 0:
		return "command"
	case len(rule.ForbidImport) > 0:
		return "import"
	case len(rule.ForbidWrite)+len(rule.ForbidRead) > 0:
		return "file"
	case rule.IsAdvice():
		return "advice"
	}
	return "code"
}
