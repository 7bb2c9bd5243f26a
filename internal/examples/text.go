package examples

import (
	"fmt"
	"strings"

	"worldmodel/internal/plural"
	"worldmodel/internal/terminal"
)

const maxShown = 200

// Text has a line for each rule, and under it each example that fails.
func (r Report) Text() string {
	var text strings.Builder
	for _, result := range r.Rules {
		if failures(result.Examples, "") == 0 && result.Fault == "" {
			fmt.Fprintf(&text, "ok    %s  %s\n", terminal.Line(result.ID), plural.Count(len(result.Examples), "example"))
			continue
		}
		fmt.Fprintf(&text, "FAIL  %s  %s\n", terminal.Line(result.ID), terminal.Line(result.Source.String()))
		if result.Fault != "" {
			text.WriteString("  " + result.Fault + "\n")
		}
		for _, example := range result.Examples {
			if !example.Passed {
				fmt.Fprintf(&text, "  %s: %s\n", example.Kind, terminal.Clip(strings.TrimSpace(example.Text), maxShown))
				fmt.Fprintf(&text, "    %s\n", terminal.Line("as "+example.As+": "+example.Why))
			}
		}
	}
	if len(r.Rules) == 0 {
		text.WriteString("No examples to run. Give a rule some, as in: bad = \"npm install\" and good = \"pnpm install\".\n")
	} else {
		fmt.Fprintf(&text, "%s passed, and %d failed.\n", plural.Count(r.Passed, "example"), r.Failed)
	}
	if len(r.Without) > 0 {
		fmt.Fprintf(&text, "%s without examples: %s\n", plural.Count(len(r.Without), "rule"), terminal.Clip(strings.Join(r.Without, ", "), maxShown))
	}
	return text.String()
}
