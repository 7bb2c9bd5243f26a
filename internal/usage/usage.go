// Package usage counts what hooks did, in tallies that outlast the events. docs/reference/check.md says what each figure means.
package usage

import (
	"slices"
	"time"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/journal"
	"worldmodel/internal/rules"
)

// Step is how finely tallies tell the time.
const Step = time.Hour

// Count names one thing that can happen to a rule.
type Count string

// A call that breaks a rule adds to one of the first five. If it was asked about and then runs, it adds to LetThrough too.
const (
	Denied     Count = "denied"
	Asked      Count = "asked"
	PushedBack Count = "pushed_back"
	Warned     Count = "warned"
	FoundAfter Count = "found_after"

	Checked    Count = "checked" // through an MCP tool, so no call was judged
	LetThrough Count = "let_through"
	Fixed      Count = "fixed"
	Unfixed    Count = "unfixed"
)

// Counts leaves out those that are 0.
type Counts map[Count]int

// Objections is how many calls the model was told to have broken the rule.
func (c Counts) Objections() int {
	return c[Denied] + c[Asked] + c[PushedBack] + c[Warned] + c[FoundAfter]
}

// Add adds other to c.
func (c Counts) Add(other Counts) {
	for name, n := range other {
		c[name] += n
	}
}

// Tally is some of what happened in one conversation within one Step. Several may be about the same.
type Tally struct {
	Conversation string            `json:"conversation"` // a hash
	From         time.Time         `json:"from"`
	Rules        map[string]Counts `json:"rules,omitempty"`
	Briefs       int               `json:"briefs,omitempty"`
	BriefBytes   int               `json:"brief_bytes,omitempty"`
}

// Tallies are those of a batch of events.
type Tallies []*Tally

// Take counts an event, which must not be the twin of an earlier one.
func (all *Tallies) Take(event journal.Event) {
	if event.Kind == journal.KindBrief && event.Bytes > 0 {
		tally := all.of(event)
		tally.Briefs++
		tally.BriefBytes += event.Bytes
	}
	for _, id := range event.Rules {
		count := countOf(event, id)
		if count == "" {
			return
		}
		tally := all.of(event)
		if tally.Rules[id] == nil {
			tally.Rules[id] = Counts{}
		}
		tally.Rules[id][count]++
	}
}

func (all *Tallies) of(event journal.Event) *Tally {
	conversation, from := fingerprint.Of(event.Session), event.At.Truncate(Step)
	i := slices.IndexFunc(*all, func(t *Tally) bool { return t.Conversation == conversation && t.From.Equal(from) })
	if i < 0 {
		i, *all = len(*all), append(*all, &Tally{Conversation: conversation, From: from, Rules: map[string]Counts{}})
	}
	return (*all)[i]
}

var byDecision = map[string]Count{
	"deny": Denied, "ask": Asked, "defer": Asked, "warn": Warned, "after": FoundAfter, "repeat": LetThrough, "fixed": Fixed, "unfixed": Unfixed,
}

func countOf(event journal.Event, id string) Count {
	switch {
	case event.Kind == journal.KindPass:
		return LetThrough
	case event.Kind == journal.KindCheck:
		return Checked
	case event.Kind != journal.KindVerdict:
		return ""
	case event.Decision == "deny" && rules.Level(levelOf(event.Findings, id)) == rules.Pushback:
		return PushedBack
	}
	return byDecision[event.Decision]
}

// levelOf takes a rule that is past the findings to be like the last, since they are listed strongest first.
func levelOf(findings []journal.Finding, id string) (level string) {
	for _, finding := range findings {
		if level = finding.Level; finding.Rule == id {
			break
		}
	}
	return level
}
