package learn

import (
	"slices"
	"strings"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/rules"
)

const idLength = 8

// patterns returns what a rule forbids, by key. The first are commands.
func patterns(r rules.Rule) [][]string {
	return [][]string{r.ForbidCommand, r.Forbid, r.ForbidRegex, r.ForbidImport, r.ForbidWrite, r.ForbidRead, r.Require, r.Before, r.RunFirst}
}

// idOf is the same in every clone for a rule that forbids the same.
func idOf(r rules.Rule) string {
	parts := []string{"learned", r.Only}
	for _, list := range append(patterns(r), r.Containing) {
		parts = append(parts, strings.Join(slices.Sorted(slices.Values(list)), "\n"))
	}
	if r.IsAdvice() {
		parts = append(parts, plainWords(r.Message))
	}
	if r.Origin == rules.Agent {
		return agentsID(r, fingerprint.Of(parts...))
	}
	return fingerprint.Of(parts...)[:idLength]
}

func plainWords(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.TrimRight(text, ".! "))), " ")
}

// covers reports whether wide forbids all that narrow does, wherever each applies.
func covers(wide, narrow rules.Rule) bool {
	if wide.IsAdvice() || narrow.IsAdvice() {
		return wide.IsAdvice() == narrow.IsAdvice() && plainWords(wide.Message) == plainWords(narrow.Message)
	}
	if wide.Only != "" && wide.Only != narrow.Only || len(wide.Containing) > 0 && !strings.EqualFold(strings.Join(wide.Containing, "\n"), strings.Join(narrow.Containing, "\n")) {
		return false
	}
	theirs := patterns(wide)
	for key, list := range patterns(narrow) {
		for _, pattern := range list {
			if !slices.ContainsFunc(theirs[key], func(other string) bool {
				return other == pattern || key == 0 && strings.HasPrefix(pattern, other+" ")
			}) {
				return false
			}
		}
	}
	return true
}

// reaches reports whether wide applies wherever narrow does.
func reaches(wide, narrow rules.Rule) bool {
	return isSubset(wide.Except, narrow.Except) && isSubset(wide.UnlessVia, narrow.UnlessVia) && spans(wide, narrow)
}

// spans is reaches for the paths alone.
func spans(wide, narrow rules.Rule) bool {
	return len(wide.Paths) == 0 || len(narrow.Paths) > 0 && isSubset(narrow.Paths, wide.Paths)
}

// joins reports whether one rule can stand for two without forbidding anything where neither did.
func joins(a, b rules.Rule) bool {
	return covers(a, b) && (covers(b, a) || spans(a, b)) || covers(b, a) && spans(b, a)
}

func isSubset(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(text string) bool { return !slices.Contains(whole, text) })
}

// merged returns a rule once it has been given again, perhaps more widely or with an exception.
func merged(had, again rules.Rule) rules.Rule {
	rule := had
	if !covers(had, again) {
		rule = again
		rule.ID = had.ID
	}
	rule.Paths, rule.Except = union(had.Paths, again.Paths), union(had.Except, again.Except)
	if covers(had, again) && !covers(again, had) { // a narrower ban must not carry the wider one to new places
		rule.Paths = had.Paths
	} else if len(had.Paths) == 0 || len(again.Paths) == 0 {
		rule.Paths = nil
	}
	return rule
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
