package check

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/console"
	"worldmodel/internal/plural"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

const maxMessage = 1000

// Text has a line for each violation, in the form that editors follow, then each rule once, then the counts.
// Paths are shown from dir, which is given from the project's root.
func (r Report) Text(dir string, palette console.Palette) string {
	var text, legend strings.Builder
	told, failing := map[string]bool{}, 0
	for _, v := range r.Violations {
		place := rules.Source{File: v.Path, Line: v.Line}
		if near, err := filepath.Rel(dir, v.Path); err == nil {
			place.File = filepath.ToSlash(near)
		}
		tone := console.Notice
		if v.Fails {
			tone = console.Bad
			failing++
		}
		fmt.Fprintf(&text, "%s: %s: %s [%s]\n", palette.Paint(console.Strong, terminal.Line(place.String())), palette.Paint(tone, v.severity()), terminal.Line(v.Found), terminal.Line(v.Rule))
		rule := fmt.Sprintf("%s (%s): %s", v.Rule, v.Source, terminal.Flat(v.Message, maxMessage))
		if v.Note != "" {
			rule += " (" + v.Note + ")"
		}
		if !told[rule] {
			told[rule] = true
			legend.WriteString(terminal.Line(rule) + "\n")
		}
	}
	outcome := "No violations"
	if len(r.Violations) > 0 {
		text.WriteString("\n" + legend.String() + "\n")
		outcome = plural.Count(failing, "error") + " and " + plural.Count(len(r.Violations)-failing, "warning")
	}
	fmt.Fprintf(&text, "%s in %s, against %s.%s\n", outcome, plural.Count(r.Files, "file"), plural.Count(r.Rules, "rule"), r.skippedText())
	return text.String()
}

func (r Report) skippedText() string {
	var counts []string
	for _, reason := range slices.Sorted(maps.Keys(r.Skipped)) {
		counts = append(counts, fmt.Sprint(r.Skipped[reason], " ", reason))
	}
	if len(counts) == 0 {
		return ""
	}
	return " Skipped: " + strings.Join(counts, ", ") + "."
}

func (v Violation) severity() string {
	if v.Fails {
		return "error"
	}
	return "warning"
}
