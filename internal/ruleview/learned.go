package ruleview

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/learned"
	"worldmodel/internal/plural"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

// Learned describes a learned rule in a few lines, with up to limit pieces of its evidence, newest last.
func Learned(r learned.Rule, limit int) string {
	lines := []string{fmt.Sprintf("%s  %s  %s  %s", r.Rule.ID, r.State, r.Type(), r.InForce().Source), message(r.Rule)}
	if r.Times > 1 {
		lines[0] += ", given " + strconv.Itoa(r.Times) + " times"
	}
	if matched := Matches([]rules.Rule{r.Rule})[0]; matched != "" {
		lines = append(lines, terminal.Clip(matched, maxListed))
	}
	if r.Why != "" {
		lines = append(lines, "Not acting: "+terminal.Line(r.Why))
	}
	return strings.Join(append(lines, Evidence(r.Evidence[max(0, len(r.Evidence)-limit):])...), "\n  ") + "\n"
}

// Proposal is Learned for someone who is about to decide, so nothing of the rule itself is cut short.
func Proposal(r learned.Rule, limit int) string {
	lines := []string{r.Rule.Message, Matches([]rules.Rule{r.Rule})[0]}
	if IsAdvice(r.Rule) {
		lines[1] = "It is advice, and stops nothing."
	}
	lines = append(lines, fmt.Sprintf("%s, %s, given %s", r.Rule.ID, r.InForce().Source, plural.Count(max(r.Times, 1), "time")))
	if r.Why != "" {
		lines = append(lines, "Not acting: "+r.Why)
	}
	for i, line := range lines {
		lines[i] = terminal.Line(line)
	}
	text := strings.Join(lines, "\n  ") + "\n"
	if len(r.Evidence) > 0 {
		text += "\nEvidence:\n  " + strings.Join(Evidence(r.Evidence[max(0, len(r.Evidence)-limit):]), "\n  ") + "\n"
	}
	return text
}

// Evidence returns a few lines for each piece: when and where, the words, and the code before and after.
func Evidence(all []learned.Evidence) (lines []string) {
	for _, e := range all {
		where := e.URL
		if e.Occasion == learned.InTeam {
			where = "on a teammate's machine, which keeps the evidence"
		}
		if e.Session != "" {
			where = "in " + e.Harness + ", conversation " + e.Session
		}
		if e.Session != "" && e.Line > 0 {
			where = fmt.Sprintf("in %s: world-model transcript %s --lines %d:%d", e.Harness, e.Session, max(1, e.Line-2), e.Line)
		}
		lines = append(lines, terminal.Line(strings.TrimSpace(e.At.Local().Format(time.DateOnly)+" "+cmp.Or(where, e.Transcript))))
		for _, part := range [][2]string{{"said", e.Quote}, {"file", e.File}, {"before", e.Before}, {"after", e.After}} {
			if part[1] != "" {
				lines = append(lines, fmt.Sprintf("  %-7s%s", part[0], terminal.Flat(part[1], maxListed)))
			}
		}
	}
	return lines
}
