package judge

import (
	"slices"

	"worldmodel/internal/protect/compare"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

const (
	maxMessage = 90
	pauses     = "pauses world-model, so nothing is guarded, briefed or recorded in this project"
)

func named(r rules.Rule) string {
	return "rule " + r.ID + ` ("` + terminal.Flat(r.Message, maxMessage) + `")`
}

// describe says what becomes of a rule, in phrases that follow "this call".
func (r revision) describe(lost compare.Loss, after []rules.Rule) (phrases []string) {
	rule := lost.Rule
	heir := slices.IndexFunc(after, func(other rules.Rule) bool {
		return other.ID == rule.ID && other.Source.File == rule.Source.File || other.Message == rule.Message
	})
	switch problem := r.newProblem(rule, heir >= 0); {
	case r.unforeseen[rule.Source.File]:
		return []string{"writes text that cannot be foreseen, and may remove " + named(rule)}
	case lost.Whole && problem != "":
		return []string{"breaks rule " + rule.ID + ": " + problem}
	case lost.Whole && heir < 0:
		return []string{"removes " + named(rule)}
	case lost.Whole && after[heir].IsAdvice():
		return []string{"turns " + named(rule) + " into advice, which stops nothing"}
	}
	for _, gap := range lost.Gaps {
		if gap.Now == "" {
			phrases = append(phrases, "weakens rule "+rule.ID+": "+gap.Call+" would no longer be stopped")
		} else {
			phrases = append(phrases, "lowers "+named(rule)+" from "+string(rule.Level())+" to "+string(gap.Now))
		}
	}
	return phrases
}

// newProblem returns a fault that the call brings into a rule, or if the rule is no longer found, into its file.
func (r revision) newProblem(rule rules.Rule, isFound bool) string {
	old := map[string]bool{}
	for _, file := range r.before {
		for _, problem := range file.Problems {
			old[problem.Text] = true
		}
	}
	for _, file := range r.after {
		for _, problem := range file.Problems {
			if file.Shown == rule.Source.File && !old[problem.Text] && (problem.Rule == rule.ID || problem.Rule == "" && !isFound) {
				return problem.Text
			}
		}
	}
	return ""
}
