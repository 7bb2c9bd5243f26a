package rules

import (
	"slices"
	"strings"

	"worldmodel/internal/action"
)

// maxSurveyed is the most matches of one pattern in a file that a survey takes.
const maxSurveyed = 2000

// Trace stands for one violation in a text without holding any of that text. Layout does not change it.
type Trace struct {
	Pattern    uint32 // with its rule
	Line, Call uint32
}

// Finding is a violation that a file holds, whoever added it.
type Finding struct {
	Trace
	rule *Rule
	path string
	line int
	what string
}

// Violation returns the finding as that of a call which added it.
func (f Finding) Violation() Violation {
	return Violation{Rule: *f.rule, Path: f.path, Line: f.line, What: f.what}
}

// Survey returns all that a file's text breaks. It returns false if that is too much to tell apart.
func (s *Set) Survey(path, text string, scope Scope) ([]Finding, bool) {
	c := newChecker(action.Action{Changes: []action.Change{{Path: path, After: text}}}, scope)
	d := c.newDocument(path, "", text)
	var found []Finding
	for i := range s.index.candidates(c.Action, s.Len()).all() {
		r := s.Rule(i)
		within := c.reachOf(&r)
		if !within.holds(d.place) {
			continue
		}
		for _, p := range r.patterns() {
			matches, id := p.find(d, r.sight(within, d)), unformatted(r.ID+"\x00"+p.verb+p.text)
			if len(matches) > maxSurveyed {
				return nil, false
			}
			line, counted := 1, 0
			for _, m := range matches {
				line, counted = line+strings.Count(m.text[counted:m.start], "\n"), m.start
				found = append(found, Finding{Trace{id, m.line(), m.call()}, &r, c.shown(path), line, p.verb + m.quoted()})
			}
		}
		for _, wanted := range r.Require {
			if !isBlank(d.Text) && (len(within.paths) > 0 || d.Language.IsProgram()) && !newPhrase(wanted).isIn(d) {
				trace := Trace{Pattern: unformatted(r.ID + "\x00" + wanted)}
				found = append(found, Finding{trace, &r, c.shown(path), 0, "leaves it without " + quote(wanted)})
			}
		}
	}
	return found, true
}

// Protects reports whether a rule forbids all writing to the file, so that only a program can have made it.
func (s *Set) Protects(path string, scope Scope) bool {
	found := s.Check(action.Action{Changes: []action.Change{{Path: path, Existed: true, Opaque: true}}}, scope)
	return slices.ContainsFunc(found, func(v Violation) bool { return v.Rule.Only == "" })
}

// Shape is the same for two texts that differ only in what a formatter changes.
func Shape(text string) uint32 {
	return unformatted(strings.Map(func(c rune) rune {
		if c == '(' || c == ')' || c == '\uFEFF' {
			return -1
		}
		return c
	}, text))
}

// Revision is what one file broke before and after a change.
type Revision struct {
	Before []Trace
	After  []Finding
}

// Added returns, as Check would, the first new match of each pattern that a file has come to hold more often,
// unless other files have lost those very matches.
func Added(revisions []Revision) []Violation {
	lost := map[Trace]int{}
	fresh, excess := make([][]Finding, len(revisions)), make([]map[uint32]int, len(revisions))
	for i, revision := range revisions {
		excess[i] = map[uint32]int{}
		for _, f := range revision.After {
			excess[i][f.Pattern]++
		}
		for _, t := range revision.Before {
			excess[i][t.Pattern]--
		}
		var gone []Trace
		fresh[i], gone = revision.unpaired()
		for _, t := range gone {
			if excess[i][t.Pattern] < 0 {
				lost[t.anywhere()]++
			}
		}
	}
	var added []Violation
	for i := range revisions {
		var left []Finding
		for _, f := range fresh[i] {
			if excess[i][f.Pattern] > 0 && lost[f.anywhere()] > 0 {
				lost[f.anywhere()]--
				excess[i][f.Pattern]--
			} else {
				left = append(left, f)
			}
		}
		for _, f := range left {
			if excess[i][f.Pattern] > 0 {
				added, excess[i][f.Pattern] = append(added, f.Violation()), 0
			}
		}
	}
	return added
}

func (t Trace) anywhere() Trace { return Trace{Pattern: t.Pattern, Call: t.Call} }

// unpaired pairs the matches on like lines, and then the like calls, and returns the rest of each side.
func (r Revision) unpaired() (fresh []Finding, gone []Trace) {
	fresh, gone = slices.Clone(r.After), slices.Clone(r.Before)
	for _, look := range [...]func(Trace) Trace{func(t Trace) Trace { return t }, Trace.anywhere} {
		spare := map[Trace]int{}
		for _, t := range gone {
			spare[look(t)]++
		}
		take := func(t Trace) bool { spare[look(t)]--; return spare[look(t)] >= 0 }
		fresh = slices.DeleteFunc(fresh, func(f Finding) bool { return take(f.Trace) })
		gone = slices.DeleteFunc(gone, func(t Trace) bool { return !take(t) })
	}
	return fresh, gone
}
