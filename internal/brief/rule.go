package brief

import (
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

// maxGist bounds what is added to a rule's own words.
const maxGist = 160

// Rules returns a line for each rule, strongest first, unless it is in one of the families of file that are loaded anyway.
func Rules(set *rules.Set, loaded []string) []Line {
	lines := make([]Line, 0, set.Len())
	for i := range set.Len() {
		rule := set.Rule(i)
		line := Line{ID: rule.ID, Text: rule.Message}
		if rule.Origin != rules.Prose || rule.IsAdvice() { // a sentence says what it forbids
			line.Text += gist(rule)
		}
		isSaid := len(lines) > 0 && lines[len(lines)-1] == line // one sentence may have several parts
		if !isSaid && !slices.ContainsFunc(rule.Families, func(family string) bool { return slices.Contains(loaded, family) }) {
			lines = append(lines, line)
		}
	}
	return lines
}

// gist says what a message such as "Use the logger." leaves out, so that the model need not learn it from a denial.
func gist(rule rules.Rule) string {
	var parts []string
	add := func(lead string, patterns []string) {
		unsaid := func(pattern string) bool { return !strings.Contains(rule.Message, pattern) }
		if slices.ContainsFunc(patterns, unsaid) {
			parts = append(parts, lead+" `"+strings.Join(patterns, "`, `")+"`")
		}
	}
	add("no", rule.Forbid)
	add("no import of", rule.ForbidImport)
	if len(rule.Containing) == 0 {
		add("never run", rule.ForbidCommand)
		add("unless via", rule.UnlessVia)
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
	add("run", rule.RunFirst)
	add("before", rule.Before)
	add("in", rule.Paths)
	add("except", rule.Except)
	// Half a list would misstate the rule.
	if text := strings.Join(parts, "; "); text != "" && len(text) <= maxGist {
		return " (" + text + ")"
	}
	return ""
}
