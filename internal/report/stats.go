package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"worldmodel/internal/brief"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/moment"
	"worldmodel/internal/plural"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
	"worldmodel/internal/usage"
)

// Stats is what hooks have done in a project. docs/reference/check.md says what each figure means.
type Stats struct {
	Since   time.Time   `json:"since,omitzero"`
	Rules   []RuleStats `json:"rules"` // most objections first
	Briefed struct {
		Briefs int `json:"briefs"`
		Tokens int `json:"tokens"`
	} `json:"briefed"`
	Learned map[learned.State]int `json:"learned_rules"`
	Lessons struct {
		Current int `json:"current"`
		Ended   int `json:"ended"`
	} `json:"lessons"`
}

// RuleStats is what became of the calls that broke one rule.
type RuleStats struct {
	ID    string `json:"id"`
	Calls struct {
		Denied     int `json:"denied"`
		Asked      int `json:"asked"`
		PushedBack int `json:"pushed_back"`
		Warned     int `json:"warned"`
		FoundAfter int `json:"found_after"`
		LetThrough int `json:"let_through"`
		Checked    int `json:"checked,omitempty"`
	} `json:"calls"`
	Conversations struct {
		Complied   int `json:"complied"`
		Repeated   int `json:"repeated"`
		LetThrough int `json:"let_through"`
	} `json:"conversations"`
	Warnings struct {
		Fixed   int `json:"fixed"`
		Unfixed int `json:"unfixed"`
	} `json:"warnings"`

	objections int
}

// course is one rule in one conversation. How it went is judged on all of it, also if only its end is counted.
type course struct{ whole, counted usage.Counts }

// GatherStats counts from the start of the hour that since lies in. The zero time counts everything.
func GatherStats(ctx context.Context, dir project.Store, since time.Time) (Stats, error) {
	stats := Stats{
		Since: since.Truncate(usage.Step).UTC(), Rules: []RuleStats{},
		Learned: map[learned.State]int{learned.Active: 0, learned.Proposed: 0, learned.Ended: 0},
	}
	courses, briefBytes := map[string]map[string]course{}, 0
	err := store.Read(ctx, dir, func(r *store.Reader) error {
		if err := stats.countLearned(r); err != nil {
			return err
		}
		return r.Usage(func(tally usage.Tally) {
			counts := !tally.From.Before(stats.Since)
			if counts {
				stats.Briefed.Briefs, briefBytes = stats.Briefed.Briefs+tally.Briefs, briefBytes+tally.BriefBytes
			}
			for id, happened := range tally.Rules {
				if courses[id] == nil {
					courses[id] = map[string]course{}
				}
				c, known := courses[id][tally.Conversation]
				if !known {
					c = course{usage.Counts{}, usage.Counts{}}
					courses[id][tally.Conversation] = c
				}
				if c.whole.Add(happened); counts {
					c.counted.Add(happened)
				}
			}
		})
	})
	stats.Briefed.Tokens = (briefBytes + brief.BytesPerToken - 1) / brief.BytesPerToken
	for id, byConversation := range courses {
		if rule := sumUp(id, byConversation); rule != (RuleStats{ID: id}) {
			stats.Rules = append(stats.Rules, rule)
		}
	}
	slices.SortFunc(stats.Rules, func(a, b RuleStats) int { return cmp.Or(b.objections-a.objections, strings.Compare(a.ID, b.ID)) })
	return stats, err
}

func (s *Stats) countLearned(r *store.Reader) error {
	all, err := r.Learned()
	if err != nil {
		return err
	}
	for _, rule := range all {
		if !rule.At.Before(s.Since) {
			s.Learned[rule.State]++
		}
	}
	return r.Each(func(m memory.Memory) error {
		switch {
		case m.Kind != memory.Lesson || m.RecordedAt.Before(s.Since):
		case m.IsCurrent():
			s.Lessons.Current++
		default:
			s.Lessons.Ended++
		}
		return nil
	})
}

func sumUp(id string, courses map[string]course) RuleStats {
	rule, sum := RuleStats{ID: id}, usage.Counts{}
	for conversation, c := range courses {
		// Folded tallies name no conversation, and have their outcomes among their counts.
		if sum.Add(c.counted); conversation != "" && c.counted.HasOutcome() {
			sum[c.whole.Outcome()]++
		}
	}
	then := &rule.Conversations
	then.Complied, then.Repeated, then.LetThrough = sum[usage.Complied], sum[usage.Repeated], sum[usage.GaveWay]
	calls := &rule.Calls
	calls.Denied, calls.Asked, calls.PushedBack = sum[usage.Denied], sum[usage.Asked], sum[usage.PushedBack]
	calls.Warned, calls.FoundAfter, calls.LetThrough = sum[usage.Warned], sum[usage.FoundAfter], sum[usage.LetThrough]
	calls.Checked = sum[usage.Checked]
	rule.Warnings.Fixed, rule.Warnings.Unfixed, rule.objections = sum[usage.Fixed], sum[usage.Unfixed], sum.Objections()
	return rule
}

// String has the totals first, since a harness shows only the start of a long answer.
func (s Stats) String() string {
	var text strings.Builder
	if !s.Since.IsZero() {
		fmt.Fprintf(&text, "Since:          %s\n", moment.Minute(s.Since))
	}
	fmt.Fprintf(&text, "Briefed:        about %s in %s\n", plural.Count(s.Briefed.Tokens, "token"), plural.Count(s.Briefed.Briefs, "brief"))
	fmt.Fprintf(&text, "Learned rules:  %d active, %d proposed, %d ended\n", s.Learned[learned.Active], s.Learned[learned.Proposed], s.Learned[learned.Ended])
	fmt.Fprintf(&text, "Lessons:        %d current, %d ended\n\n", s.Lessons.Current, s.Lessons.Ended)
	if len(s.Rules) == 0 {
		return text.String() + "No call that broke a rule is on record."
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tCALLS\tCONVERSATIONS")
	for _, r := range s.Rules {
		calls := figures([]int{r.Calls.Denied, r.Calls.Asked, r.Calls.PushedBack, r.Calls.Warned, r.Calls.FoundAfter, r.Calls.LetThrough, r.Calls.Checked},
			"denied", "asked", "pushed back", "warned", "found after", "let through", "checked")
		if r.Warnings.Fixed+r.Warnings.Unfixed > 0 {
			calls += " (at the turn's end " + figures([]int{r.Warnings.Fixed, r.Warnings.Unfixed}, "fixed", "unfixed") + ")"
		}
		then := r.Conversations
		fmt.Fprintf(table, "%s\t%s\t%s\n", terminal.Line(r.ID), calls, figures([]int{then.Complied, then.Repeated, then.LetThrough}, "complied", "repeated", "let through"))
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return text.String() + "\n\"Complied\" means that no later call was seen to break the rule in that conversation, not that the work was right."
}

// figures names those that are not 0.
func figures(numbers []int, names ...string) string {
	var parts []string
	for i, n := range numbers {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", names[i]))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "-")
}
