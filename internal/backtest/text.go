package backtest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/changeset"
	"worldmodel/internal/plural"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

const (
	shortID   = 8
	maxListed = 200
)

// Text has a paragraph for each rule that would have stopped a commit, and a line for each of the others but advice.
func (r Report) Text() string {
	var text, clean, untested strings.Builder
	if slices.ContainsFunc(r.Results, func(result Result) bool { return result.Tested }) {
		fmt.Fprintf(&text, "Replayed %s, leaving out merges.\n", plural.Count(r.Commits, "commit"))
	} else {
		text.WriteString("Nothing to replay: history shows only rules about code, written files and commit messages.\n")
	}
	if r.Bulk > 0 {
		fmt.Fprintf(&text, "Of %s with more than %d files, only the message was read.\n", plural.Count(r.Bulk, "commit"), changeset.MaxCommitFiles)
	}
	for _, result := range r.Results {
		line := "  " + terminal.Clip(result.ID+"  "+terminal.Flat(result.Message, maxListed), maxListed)
		switch {
		case result.Commits > 0:
			text.WriteString("\n" + result.paragraph())
		case result.Tested && r.Commits > 0:
			clean.WriteString(line + "\n")
		}
		if len(result.Untested) > 0 {
			untested.WriteString(line + " (" + strings.Join(result.Untested, ", ") + ")\n")
		}
	}
	if clean.Len() > 0 {
		text.WriteString("\nWould have stopped none of them:\n" + clean.String())
	}
	if untested.Len() > 0 {
		text.WriteString("\nHistory cannot test these, since it does not show what was run or read:\n" + untested.String())
	}
	return text.String()
}

// Brief is Text for the replay of one rule, to a reader who has that rule in view.
func (r Report) Brief() string {
	switch {
	case len(r.Results) == 0 || !r.Results[0].Tested:
		return "history cannot test this rule"
	case r.Commits == 0:
		return "there is no commit yet"
	case r.Results[0].Commits == 0:
		return "it would have stopped nothing in the last " + plural.Count(r.Commits, "commit")
	}
	lines := append([]string{fmt.Sprintf("it would have stopped %d of the last %s", r.Results[0].Commits, plural.Count(r.Commits, "commit"))}, r.Results[0].places()...)
	for i, line := range lines {
		lines[i] = terminal.Line(line)
	}
	return strings.Join(lines, "\n")
}

func (r Result) paragraph() string {
	lines := []string{
		r.ID + "  " + r.Level + "  " + r.Source.String(),
		terminal.Flat(r.Message, maxListed),
		"would have stopped " + plural.Count(r.Commits, "commit") + ", at " + plural.Count(r.Places, "place") + ":",
	}
	lines = append(lines, r.places()...)
	if slices.ContainsFunc(r.Parts, func(part rules.Rule) bool { return len(part.ForbidWrite) > 0 }) {
		lines = append(lines, "a file that a tool made anew counts here, though the hook stops only edits; it never lowers the level")
	}
	if r.Note != "" {
		lines = append(lines, r.Note)
	}
	for i, line := range lines {
		lines[i] = terminal.Line(line)
	}
	return strings.Join(lines, "\n  ") + "\n"
}

func (r Result) places() (lines []string) {
	for _, e := range r.Examples {
		place := e.Path + ": "
		if e.Line > 0 {
			place = e.Path + ":" + strconv.Itoa(e.Line) + ": "
		} else if e.Path == "" || strings.Contains(e.Found, "`"+e.Path+"`") {
			place = ""
		}
		lines = append(lines, "  "+e.Commit[:min(len(e.Commit), shortID)]+" "+e.Date+" "+e.Subject, "    "+place+e.Found)
	}
	if more := r.Commits - len(r.Examples); more > 0 {
		lines = append(lines, fmt.Sprint("  and ", more, " more"))
	}
	return lines
}
