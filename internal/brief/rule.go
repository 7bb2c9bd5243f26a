package brief

import (
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

// maxGist bounds what is added to a rule's own words.
const maxGist = 160

// Rules returns a line for each rule, strongest first.
func Rules(set *rules.Set) []Line {
	lines := make([]Line, set.Len())
	for i := range lines {
		rule := set.Rule(i)
		lines[i] = Line{ID: rule.ID, Text: rule.Message + gist(rule)}
	}
	return lines
}

// gist says what a message such as "Use the logger." leaves out, so that the model need not learn it from a denial.
func gist(rule rules.Rule) string {
	var parts []string
	add := func(lead string, patterns []string) {
		unsaid := func(pattern string) bool { return !strings.Contains(rule.Message, pattern) }
		if slices.ContainsFunc(patterns, unsaid) {
			parts = append(parts, lead+" "+strings.Join(patterns, ", "))
		}
	}
	add("no", rule.Forbid)
	add("no import of", rule.ForbidImport)
	if len(rule.Containing) == 0 {
		add("never run", rule.ForbidCommand)
	}
	switch rule.Only {
	case "existing":
		add("never change existing", rule.ForbidWrite)
	case "new":
		add("never create", rule.ForbidWrite)
	default:
		add("never change", rule.ForbidWrite)
	}
	add("never read", rule.ForbidRead)
	add("keep", rule.Require)
	add("in", rule.Paths)
	add("except", rule.Except)
	// Half a list would misstate the rule.
	if text := strings.Join(parts, "; "); text != "" && len(text) <= maxGist {
		return " (" + text + ")"
	}
	return ""
}
