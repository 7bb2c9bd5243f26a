// Package proposal puts the rules that were found in old records before the user for review. None of them acts.
package proposal

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"worldmodel/internal/learn"
	"worldmodel/internal/plural"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleview"
	"worldmodel/internal/terminal"
)

// Queue gathers drafts, so that the store is locked only now and then, and briefly.
type Queue struct {
	Tally Tally

	project project.Project
	env     project.Env
	drafts  []learn.Draft
}

// Tally is what became of the drafts.
type Tally struct {
	DryRun    bool       `json:"dry_run"`
	Proposed  []Proposed `json:"proposed"`
	Known     int        `json:"known"`     // as a rule that acts, waits or was rejected
	Refused   int        `json:"refused"`   // as unfit to be stored
	Postponed int        `json:"postponed"` // until the store can be written

	refusal, delay string
}

// Proposed is a rule that is new in the review queue.
type Proposed struct {
	ID      string `json:"id"`
	Message string `json:"message"`
	Matches string `json:"matches,omitempty"` // "" for advice
}

// NewQueue returns an empty queue. In a dry run it stores nothing.
func NewQueue(p project.Project, env project.Env, dryRun bool) *Queue {
	return &Queue{project: p, env: env, Tally: Tally{DryRun: dryRun, Proposed: []Proposed{}}}
}

// Add takes a draft, with the reason for which it waits.
func (q *Queue) Add(draft learn.Draft, doubt string) {
	if draft.Doubt != "" {
		doubt += ", and " + draft.Doubt
	}
	draft.Doubt = doubt
	q.drafts = append(q.drafts, draft)
}

// Len is the number of drafts that are not stored yet.
func (q *Queue) Len() int { return len(q.drafts) }

func (q *Queue) flush(ctx context.Context) (err error) {
	if len(q.drafts) == 0 {
		return nil
	}
	var outcomes []learn.Outcome
	if q.Tally.DryRun {
		outcomes, err = learn.Preview(ctx, q.project, q.env, q.drafts)
	} else {
		outcomes, err = learn.Apply(ctx, q.project, q.env, learn.Teaching{Who: "cli", Drafts: q.drafts})
	}
	if err != nil {
		return err
	}
	for _, outcome := range outcomes {
		q.Tally.count(outcome, len(q.drafts)-len(outcomes)+1)
	}
	q.drafts = nil
	return nil
}

// count takes one outcome. One that postpones stands for all the drafts that have none of their own.
func (t *Tally) count(outcome learn.Outcome, rest int) {
	isListed := slices.ContainsFunc(t.Proposed, func(p Proposed) bool { return p.ID == outcome.ID })
	switch kind := outcome.Kind; {
	case kind == learn.Queued && !isListed:
		t.Proposed = append(t.Proposed, Proposed{outcome.ID, outcome.Text, strings.Join(ruleview.Matches([]rules.Rule{outcome.Rule}), "; ")})
	case kind == learn.Queued, kind == learn.Known:
		t.Known++
	case kind == learn.Refused:
		t.Refused, t.refusal = t.Refused+1, outcome.Why
	case kind == learn.Postponed:
		t.Postponed, t.delay = t.Postponed+rest, outcome.Why
	}
}

// Lines is the tally for a person.
func (t Tally) Lines() (lines []string) {
	for _, p := range t.Proposed {
		if lines = append(lines, p.ID+"  "+terminal.Flat(p.Message, 120)); p.Matches != "" {
			lines = append(lines, strings.Repeat(" ", len(p.ID)+2)+terminal.Flat(p.Matches, 120))
		}
	}
	switch found := plural.Count(len(t.Proposed), "rule"); {
	case len(t.Proposed) == 0 && t.Postponed == 0:
		lines = append(lines, "Found no new rule.")
	case t.DryRun:
		lines = append(lines, "Would propose "+found+". Nothing was stored.")
	case len(t.Proposed) > 0:
		lines = append(lines, "Proposed "+found+". None acts until you accept it: world-model review")
	}
	if t.Known > 0 {
		lines = append(lines, fmt.Sprintf("Already known: %d.", t.Known))
	}
	if t.Refused > 0 {
		lines = append(lines, fmt.Sprintf("Unfit to be stored: %d (the last because %s).", t.Refused, t.refusal))
	}
	if t.Postponed > 0 {
		lines = append(lines, fmt.Sprintf("Kept on disk until the store can be written: %d (%s).", t.Postponed, t.delay))
	}
	return lines
}

// Reasons lists how many were skipped for each reason that occurred.
func Reasons(counts map[string]int) string {
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		if counts[reason] > 0 {
			parts = append(parts, fmt.Sprint(counts[reason], " ", reason))
		}
	}
	return strings.Join(parts, ", ")
}
