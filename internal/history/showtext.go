package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/moment"
	"worldmodel/internal/plural"
	"worldmodel/internal/terminal"
)

// sheet is rows of values, each under a label. Every line of a value is indented, so none can pass for a row.
type sheet []string

func (s *sheet) row(label string, values ...string) {
	for line := range strings.Lines(terminal.Escape(strings.Join(slices.DeleteFunc(slices.Clone(values), isEmpty), "\n"))) {
		*s, label = append(*s, strings.TrimRight(fmt.Sprintf("%-13s%s", label, line), " \n")), ""
	}
}

func isEmpty(text string) bool { return text == "" }

func joined(parts ...string) string { return strings.Join(slices.DeleteFunc(parts, isEmpty), ", ") }

func given(isSo bool, text string) string {
	if isSo {
		return text
	}
	return ""
}

func lines[T fmt.Stringer](list []T) (texts []string) {
	for _, item := range list {
		texts = append(texts, item.String())
	}
	return texts
}

func period(from, until time.Time) string {
	if until.IsZero() {
		return "since " + moment.Minute(from)
	}
	return "from " + moment.Minute(from) + " until " + moment.Minute(until)
}

func (e Evidence) String() string {
	place := joined(given(e.Session != "", "session "+e.Session), given(e.Event != "", "event "+e.Event), e.File, given(e.Line > 0, fmt.Sprint("line ", e.Line)))
	return terminal.Line(place) + given(e.Command != "", "; `"+e.Command+"`")
}

// String has no line end after the last line.
func (a Account) String() string {
	var s sheet
	m := a.m
	s.row("id", m.ID)
	s.row("text", m.Text)
	s.row("state", joined(string(m.Kind), a.State, given(m.Pinned, "pinned"), given(a.Faded, "faded"), m.HeldBecause))
	s.row("stale", a.StaleWhy)
	s.row("key", m.Key)
	s.row("claim", joined(m.Subject, m.Predicate, m.Object))
	s.row("rationale", m.Rationale)
	s.row("alternatives", m.Alternatives...)
	s.row("due", given(!m.Due.IsZero(), moment.Minute(m.Due)))
	s.row("topic", m.Topic)
	s.row("tags", strings.Join(m.Tags, ", "))
	s.row("file", m.File)
	var cited []string
	for _, anchor := range m.Anchors {
		cited = append(cited, given(anchor.Name != "", anchor.Name+" in ")+anchor.File)
	}
	s.row("cites", cited...)
	s.row("ref", m.Ref)
	s.row("true", period(m.At, m.Until))
	s.row("on record", period(m.RecordedAt, m.EndedAt))
	s.row("asserted by", joined(m.AssertedBy, given(m.Sources() > 1, fmt.Sprint(m.Sources(), " sources")), strings.Join(m.SourceTools, ", ")))
	s.row("confirmed", joined(given(m.Confirmer != "", "by "+m.Confirmer), given(!m.ConfirmedAt.IsZero(), moment.Minute(m.ConfirmedAt))))
	s.row("confidence", joined(fmt.Sprintf("%.2f now, of %.2f", a.Confidence, m.Stated()), m.EvidenceType, given(m.Feedback != 0, fmt.Sprintf("feedback %+d", m.Feedback))))
	s.row("used", cmp.Or(given(a.Use.Count > 0, plural.Count(a.Use.Count, "time")+", last "+moment.Minute(a.Use.Last)), "never"))
	s.row("evidence", append(lines(a.Evidence), a.groundLines()...)...)
	s.row("links", lines(a.Links)...)
	s.row("before it", values(a.Earlier)...)
	s.row("after it", values(a.Later)...)
	s.row("history", Log{Operations: a.History}.lines()...)
	if a.More {
		s.row("more", "`world-model related` and `world-model log` list what was cut short")
	}
	return strings.Join(s, "\n")
}

func (a Account) groundLines() (all []string) {
	steps, evidence := []Step{}, map[string][]Evidence{}
	for _, ground := range a.Grounds {
		steps, evidence[ground.ID] = append(steps, ground.Step), ground.Evidence
	}
	for _, line := range tree(steps, a.m.ID, func(s Step) []string { return lines(evidence[s.ID]) }) {
		all = append(all, strings.TrimPrefix(line, "  "))
	}
	return all
}

func values(steps []Step) (all []string) {
	for _, step := range steps {
		if step.memory == nil {
			all = append(all, step.Mention.String())
		} else {
			all = append(all, step.Mention.String()+"  "+period(step.memory.At, step.memory.Until))
		}
	}
	return all
}
