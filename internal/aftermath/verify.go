package aftermath

import (
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

// Before is what a file broke before a call, without any of its text. "" knows nothing.
type Before string

func (s survey) before() Before { return Before(s.text + " " + encodeTraces(s.traces)) }

// Before reads a file, given from the root with slashes, that a call is about to change.
func (w Worktree) Before(name string) Before {
	v, _ := w.read(name)
	return v.before()
}

// Remains returns what is left of a violation of a rule that a call added to a file. It is not sure if the rule has gone
// or the file cannot be judged.
func (w Worktree) Remains(id, name string, before Before) (left []rules.Violation, sure bool) {
	text, traces, _ := strings.Cut(string(before), " ")
	now, _ := w.read(name)
	left = rules.Added([]rules.Revision{{Before: decodeTraces(traces), After: now.findings}})
	left = slices.DeleteFunc(left, func(v rules.Violation) bool { return v.Rule.ID != id })
	for _, set := range w.rulesOf(name) {
		for i := range set.Len() {
			rule := set.Rule(i)
			if rule.ID != id {
				continue
			}
			if len(rule.ForbidWrite) > 0 && len(rule.Forbid)+len(rule.ForbidRegex)+len(rule.ForbidImport)+len(rule.Require) == 0 && now.text != text {
				left = append(left, rules.Violation{Rule: rule, Path: name, What: "changes it"})
			}
			sure = now.rules != "" && text != ""
		}
	}
	return left, sure
}
