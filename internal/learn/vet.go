package learn

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/examples"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
	"worldmodel/internal/redact"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

// Limits, in bytes, that keep a rule with all its evidence within learned.MaxRecord.
const (
	maxMessage  = 400
	maxText     = 600
	maxExamples = 3
	maxKeys     = 8 << 10
)

func (t Teaching) redacted() Teaching {
	t.Drafts, t.Facts, t.Retirements = slices.Clone(t.Drafts), slices.Clone(t.Facts), slices.Clone(t.Retirements)
	for i := range t.Drafts {
		rule, e := &t.Drafts[i].Rule, &t.Drafts[i].Evidence
		rule.Message = terminal.Flat(redact.Text(rule.Message), maxMessage)
		rule.Bad, rule.Good = shortExamples(rule.Bad), shortExamples(rule.Good)
		for _, text := range []*string{&t.Drafts[i].Doubt, &e.Occasion, &e.Session, &e.Transcript, &e.URL, &e.Quote, &e.File, &e.Before, &e.After} {
			*text = redact.Text(*text)
			*text = strings.ToValidUTF8((*text)[:min(len(*text), maxText)], "")
		}
		e.At = cmp.Or(e.At, time.Now()).UTC()
	}
	for i := range t.Facts {
		t.Facts[i], _ = t.Facts[i].Redacted()
	}
	for i := range t.Retirements {
		t.Retirements[i].Why = terminal.Flat(redact.Text(t.Retirements[i].Why), maxMessage)
	}
	return t
}

// shortExamples leaves out a long one, since half of it could mean something else.
func shortExamples(all []string) (kept []string) {
	for _, text := range all {
		if text = redact.Text(text); strings.TrimSpace(text) != "" && len(text) <= maxText && len(kept) < maxExamples {
			kept = append(kept, text)
		}
	}
	return kept
}

// vet returns the drafts that go to the store, with a doubt on each that fails its examples, and what became of the others.
func vet(ctx context.Context, p project.Project, env project.Env, drafts []Draft) (sound []Draft, others []Outcome) {
	if len(drafts) == 0 {
		return nil, nil
	}
	written := rulefile.Load(p, env).Rules()
	for _, draft := range drafts {
		rule := &draft.Rule
		rule.ID, rule.Enforce, rule.Source, rule.Note = idOf(*rule), "", rules.Source{}, ""
		covering := slices.IndexFunc(written, func(r rules.Rule) bool { return r.Level() == rules.Block && covers(r, *rule) && reaches(r, *rule) })
		switch fault := Fault(*rule); {
		case fault != "":
			others = append(others, Outcome{Kind: Refused, Text: rule.Message, Why: fault})
		case covering >= 0:
			others = append(others, Outcome{Kind: Known, ID: written[covering].ID, Text: written[covering].Message})
		default:
			draft.Doubt = cmp.Or(FailedExample(ctx, p, env, *rule), draft.Doubt)
			sound = append(sound, draft)
		}
	}
	return sound, others
}

// Fault says why a rule cannot be stored, or returns "".
func Fault(rule rules.Rule) string {
	if err := rule.Validate(); err != nil {
		return err.Error()
	}
	if !learned.IsOrigin(rule.Origin) {
		return "it has no known origin"
	}
	rule.Message, rule.Bad, rule.Good = "", nil, nil
	if keys, _ := json.Marshal(rule); len(keys) > maxKeys {
		return "its patterns are too long"
	}
	for _, values := range rulefile.Keys(rule) {
		if slices.ContainsFunc(values, func(text string) bool { return redact.Text(text) != text || strings.Contains(text, redact.Mark) }) {
			return "a pattern holds what looks like a secret"
		}
	}
	return ""
}

// FailedExample describes the first of a rule's own examples that it gets wrong, or returns "".
func FailedExample(ctx context.Context, p project.Project, env project.Env, rule rules.Rule) string {
	for _, result := range examples.Run(ctx, p, env, []rules.Rule{rule}, nil).Rules {
		for _, example := range result.Examples {
			if !example.Passed {
				return "its " + example.Kind + " example `" + terminal.Flat(example.Text, 80) + "` fails: " + example.Why
			}
		}
	}
	return ""
}
