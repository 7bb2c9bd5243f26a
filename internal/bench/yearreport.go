//go:build unix

package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// The targets of the year.
const (
	// settledDay is that by which the oldest working files and events have begun to go.
	settledDay = 30
	// allowedRise is what a ratio may be multiplied by after that day. It leaves room for the noise between runs.
	allowedRise = 1.3

	storeLimit = 100_000_000 // bytes
	fileLimit  = 3200
)

// reportYear prints the tables, and returns errMissed if they show a missed target.
func reportYear(out io.Writer, summary string, stages []*stage) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	var verdict error
	row := func(name string, cell func(*stage) string, isMissed func(*stage) bool) {
		fmt.Fprintf(table, "%-22s\t", name)
		for _, s := range stages {
			fmt.Fprint(table, cell(s), "\t")
		}
		if isMissed != nil && slices.ContainsFunc(stages, isMissed) {
			fmt.Fprint(table, "  missed")
			verdict = errMissed
		}
		fmt.Fprintln(table)
	}
	row("day", func(s *stage) string { return fmt.Sprint(s.day) }, nil)
	row("events", func(s *stage) string { return fmt.Sprint(s.events) }, nil)
	row("memories", func(s *stage) string { return fmt.Sprint(s.memories) }, nil)
	row("empty Go program", func(s *stage) string { return fmt.Sprintf("%.2f ms", s.floor.percentile(50)) }, nil)
	settled := stages[max(0, slices.IndexFunc(stages, func(s *stage) bool { return s.day >= settledDay }))]
	for i, r := range settled.results {
		row(r.name, func(s *stage) string { return fmt.Sprintf("%.2fx", s.ratio(i)) },
			func(s *stage) bool { return s.day > settled.day && s.ratio(i) > allowedRise*settled.ratio(i) })
	}
	for _, part := range storeParts {
		row(part, func(s *stage) string { return s.parts[part].String() }, nil)
	}
	row("the whole store", func(s *stage) string { return s.total().String() },
		func(s *stage) bool { return s.total().bytes > storeLimit || s.total().files > fileLimit })
	_ = table.Flush() // it is in memory
	if _, err := fmt.Fprintf(out, "\n%s\n\n%s\nA ratio is of medians, and must stay within %g times that of day %d. The store must stay within %d MB and %d files,\n"+
		"whose number is in brackets.\n", summary, &text, allowedRise, settled.day, storeLimit/1_000_000, fileLimit); err != nil {
		return err
	}
	return verdict
}

func (s *stage) ratio(event int) float64 {
	return s.results[event].percentile(50) / s.floor.percentile(50)
}

func (s *stage) total() (sum room) {
	for _, part := range s.parts {
		sum = sum.plus(part)
	}
	return sum
}

func (r room) String() string { return fmt.Sprintf("%.1f MB (%d)", float64(r.bytes)/1e6, r.files) }
