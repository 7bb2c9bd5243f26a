// Package ruleview prints rules for people, the same on the command line and inside a harness.
package ruleview

import (
	"fmt"
	"io"
	"strings"

	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

// maxListed bounds a line of a list, in characters. Show has the whole text.
const maxListed = 200

// Level returns the level at which a rule is enforced, or "advice".
func Level(r rules.Rule) string {
	if r.IsAdvice() {
		return "advice"
	}
	return string(r.Level())
}

// List writes each rule in a few lines: its id, level and source, its message, and what it matches.
func List(w io.Writer, all []rules.Rule) error {
	var out strings.Builder
	if len(all) == 0 {
		out.WriteString("No rules yet. Add one:\n  world-model rule add \"Use pnpm, not npm.\" --forbid-command npm\n")
	}
	for i, r := range all {
		if i > 0 {
			out.WriteByte('\n')
		}
		fmt.Fprintf(&out, "%s  %s  %s\n", terminal.Line(r.ID), Level(r), terminal.Line(r.Source.String()))
		fmt.Fprintf(&out, "  %s\n", terminal.Clip(strings.Join(strings.Fields(r.Message), " "), maxListed))
		if matched := matched(r); matched != "" {
			fmt.Fprintf(&out, "  %s\n", terminal.Clip(matched, maxListed))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func matched(r rules.Rule) string {
	r.ID, r.Message, r.Enforce, r.Bad, r.Good = "", "", "", nil, nil
	var parts []string
	for name, values := range rulefile.Keys(r) {
		parts = append(parts, name+" `"+strings.Join(values, "`, `")+"`")
	}
	return strings.Join(parts, "; ")
}

// Show writes all of each rule, with a line for each value.
func Show(w io.Writer, all []rules.Rule) error {
	var out strings.Builder
	row := func(name string, values ...string) {
		for line := range strings.SplitSeq(terminal.Escape(strings.Join(values, "\n")), "\n") {
			fmt.Fprintf(&out, "%-15s %s\n", name, line)
			name = ""
		}
	}
	for i, r := range all {
		if i > 0 {
			out.WriteByte('\n')
		}
		row("id", r.ID)
		row("level", Level(r))
		row("source", r.Source.String())
		r.ID, r.Enforce = "", ""
		for name, values := range rulefile.Keys(r) {
			row(name, values...)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
