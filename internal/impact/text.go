package impact

import (
	"fmt"
	"strings"

	"worldmodel/internal/depend"
	"worldmodel/internal/plural"
	"worldmodel/internal/terminal"
)

const maxNames = 5

func (r Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s risk", terminal.Line(r.File), r.Risk.Level)
	if len(r.Risk.Reasons) == 0 {
		text.WriteString("; nothing is known against it")
	}
	for _, reason := range r.Risk.Reasons {
		text.WriteString("\n  " + reason)
	}
	section(&text, "Used by", r.Dependents, r.Totals.Dependents, dependentLine)
	section(&text, "Changes with", r.ChangesWith, r.Totals.ChangesWith, r.partnerLine)
	section(&text, "Past bugs", r.Bugs, r.Totals.Bugs, Bug.line)
	section(&text, "Tests likely to fail", r.Tests, r.Totals.Tests, func(t Test) string { return t.Name + ": " + strings.Join(t.Reasons, "; ") })
	section(&text, "Missing from this answer", r.Missing, len(r.Missing), func(gap string) string { return gap })
	return text.String()
}

func section[T any](text *strings.Builder, title string, list []T, total int, line func(T) string) {
	if total > 0 {
		text.WriteString("\n\n" + title + ":")
	}
	for _, item := range list {
		text.WriteString("\n  " + terminal.Line(line(item)))
	}
	if total > len(list) {
		fmt.Fprintf(text, "\n  and %d more; --limit shows them", total-len(list))
	}
}

func dependentLine(d depend.Dependent) string {
	line := fmt.Sprintf("%s:%d  %s", d.Path, d.Line, strings.Join(d.Names[:min(len(d.Names), maxNames)], ", "))
	if len(d.Names) > maxNames {
		line += ", ..."
	}
	return strings.TrimSpace(line)
}

func (r Report) partnerLine(p Partner) string {
	var times []string
	if p.Commits > 0 {
		times = append(times, fmt.Sprintf("%d of %s", p.Commits, plural.Count(r.Totals.Commits, "commit")))
	}
	if p.Conversations > 0 {
		times = append(times, fmt.Sprintf("%d of %s", p.Conversations, plural.Count(r.Totals.Conversations, "conversation")))
	}
	return p.Path + ": in " + strings.Join(times, " and ")
}

func (b Bug) line() string {
	says := fmt.Sprintf("%q", b.Text)
	if b.Text == "" {
		says = "(its subject is withheld, since it reads like an order)"
	}
	if len(b.Lines) > 0 {
		says += fmt.Sprintf(", guarded from line %d", b.Lines[0])
	}
	return fmt.Sprintf("%s %s %s: %s", b.Date, b.Source, b.ID, says)
}
