package rulefile

import (
	"strings"

	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

// render writes a rule as a person would, with a line for each key and no line ending after the last.
func render(r rules.Rule, table string, latin1 bool) string {
	lines := []string{"[[" + table + "]]"}
	for name, values := range Keys(r) {
		var items []string
		for _, value := range values {
			items = append(items, tomlString(value, latin1))
		}
		value := strings.Join(items, ", ")
		if len(items) > 1 {
			value = "[" + value + "]"
		}
		lines = append(lines, name+" = "+value)
	}
	return strings.Join(lines, "\n")
}

var basicEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// tomlString prefers single quotes where they save escapes, which keeps a regular expression readable.
func tomlString(text string, latin1 bool) string {
	spell := terminal.Line
	if latin1 {
		spell = func(text string) string { return inLatin1(terminal.Line(text)) }
	}
	if strings.ContainsAny(text, `\"`) && !strings.Contains(text, "'") && spell(text) == text {
		return "'" + text + "'"
	}
	return `"` + spell(basicEscapes.Replace(text)) + `"`
}
