package instructions

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

// read maps World Model MCP's keys onto ours, and hands the rest to the reader of rules files.
func (d declaration) read(shown string) (rule rules.Rule, ok bool, problems []rulefile.Problem) {
	own := rulefile.Declaration{Source: rules.Source{File: shown, Line: d.line}, Values: map[string]any{}, Lines: map[string]int{}}
	var name, title, severity string
	for _, f := range d.fields {
		key, values := f.key, []string(nil)
		switch key {
		case "rule", "rule_name", "id":
			name = f.text()
		case "name":
			title = f.text()
		case "severity":
			severity = f.text()
		case "description", "desc", "message":
			own.Values["message"] = f.text()
		case "file_pattern", "files", "glob":
			key = "paths"
			for _, pattern := range f.values(true) {
				values = append(values, fromFnmatch(pattern))
			}
		case "type", "constraint_type":
		default: // unknown keys are ignored, but a slip of one of ours may have been meant to narrow the rule
			if meant := rulefile.KeyMeant(key); meant != "" {
				values = f.values(meant != "forbid_regex")
			}
		}
		for _, value := range values {
			list, _ := own.Values[key].([]any)
			own.Values[key], own.Lines[key] = append(list, value), f.line
		}
	}
	if name = cmp.Or(name, title); name == "" {
		return rule, false, []rulefile.Problem{{File: shown, Line: d.line, Text: "this rule has no name, so it is ignored; add a line such as `rule: no-raw-sql`"}}
	}
	own.Values["id"] = slug(name)
	if message, _ := own.Values["message"].(string); message == "" {
		own.Values["message"] = name
	}
	rule, ok, problems = own.Read()
	if rule.IsAdvice() && len(problems) == 0 {
		rule = withBuiltInMatch(rule)
	}
	switch level := rules.Level(strings.ToLower(severity)); {
	case rule.Enforce != "" || rule.IsAdvice():
	case level == "error":
		rule.Enforce = rules.Block
	case slices.Contains(rules.Levels(), level):
		rule.Enforce = level
	default:
		rule.Enforce = rules.Warn
		if level != "" && level != "warning" && level != "info" {
			problems = append(problems, rulefile.Problem{File: shown, Line: d.line, Rule: rule.ID,
				Text: `severity cannot be "` + terminal.Clip(severity, 40) + `", so the rule only warns; use "error" or "warning"`})
		}
	}
	return rule, ok, problems
}

// withBuiltInMatch knows the two names that World Model MCP enforces.
func withBuiltInMatch(rule rules.Rule) rules.Rule {
	switch rule.ID {
	case "no-console":
		rule.Forbid = []string{"console.log"}
	case "no-var":
		rule.ForbidRegex = []string{`\bvar\s`}
		if len(rule.Paths) == 0 {
			rule.Paths = []string{"*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}"}
		}
	}
	return rule
}

// fromFnmatch lets a * that starts a path's last name cross folders, as it does in World Model MCP.
func fromFnmatch(pattern string) string {
	cut := strings.LastIndexByte(pattern, '/')
	if cut < 0 || !strings.HasPrefix(pattern[cut:], "/*") || strings.HasSuffix(pattern[:cut], "**") || strings.Contains(pattern[cut:], "**") {
		return pattern
	}
	return pattern[:cut] + "/**" + pattern[cut:]
}

// slug makes an id of a name such as "No raw SQL".
func slug(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:", r)
	})
	return strings.TrimLeft(strings.Join(words, "-"), "-")
}
