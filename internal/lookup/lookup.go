// Package lookup finds symbols in the code index by their names. It reads every name, and so needs no index of its own.
package lookup

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/code"
	"worldmodel/internal/outline"
	"worldmodel/internal/plural"
	"worldmodel/internal/spelling"
)

// Question is what to look for.
type Question struct {
	Name       string
	Kinds      []outline.Kind // none is all
	AsOf       time.Time      // zero is now
	Gone       bool           // list the symbols that have gone too; the exact ones are listed anyway if no present one is
	Inside     bool           // a name that holds this one anywhere matches too
	References bool
	Limit      int
}

// Symbol is one that was found.
type Symbol struct {
	outline.Symbol
	Project   string       `json:"project,omitempty"`
	Path      string       `json:"path"`
	Match     Match        `json:"match"`
	Generated bool         `json:"generated,omitempty"`
	FirstSeen *code.Moment `json:"first_seen,omitempty"`
	Gone      *code.Moment `json:"gone,omitempty"`
	Branch    string       `json:"branch,omitempty"` // it went by a switch away from this branch
	// Spelt is set if it has just the name that was asked for, so that a use of that name would mean it.
	Spelt bool `json:"-"`

	order [6]int
}

// Answer is what was found, best first.
type Answer struct {
	Symbols           []Symbol    `json:"symbols"`
	Omitted           int         `json:"omitted"`
	References        []Reference `json:"references,omitzero"`
	ReferencesOmitted int         `json:"references_omitted,omitempty"`
	Notes             []string    `json:"notes"` // why it may be incomplete
}

// Ask answers from one index.
func Ask(x *code.Index, q Question) Answer {
	p := newPattern(q.Name)
	p.inside = q.Inside
	found := q.present(x, p, p.mayMatch, p.match)
	hasExact := slices.ContainsFunc(found, func(s Symbol) bool { return s.Match == Exact })
	if q.Gone || !q.AsOf.IsZero() || !hasExact {
		found = append(found, q.past(x, p)...)
	}
	if len(found) == 0 && len(p.qualifiers) > 0 {
		found = q.siblings(x, p)
	}
	answer := Answer{Symbols: found, Notes: []string{}}
	if q.References {
		answer.References = references(x, p, found)
	}
	answer.trim(q.Limit)
	for i, s := range answer.Symbols {
		answer.Symbols[i].Spelt = s.Match == Exact && p.spells(x, s)
		if lives := livesOf(x.Lives(s.Path, func(name string) bool { return name == s.Name }), s.Symbol); len(lives) > 0 {
			answer.Symbols[i].FirstSeen = new(slices.MinFunc(lives, func(a, b code.Life) int { return a.First.At.Compare(b.First.At) }).First)
		}
	}
	if x.Behind > 0 {
		answer.Notes = append(answer.Notes, plural.Count(x.Behind, "changed file")+" could not be indexed in time; `world-model seed` does that")
	}
	return answer
}

func (q Question) present(x *code.Index, p *pattern, mayMatch func(string) bool, match func(string, outline.Symbol) (Match, int)) (found []Symbol) {
	for _, f := range x.Files() {
		var lives []code.Life
		for _, s := range x.SymbolsNamed(f, mayMatch) {
			how, slips := match(f.Path, s)
			if how == "" || !q.wants(s.Kind) {
				continue
			}
			if !q.AsOf.IsZero() {
				if lives == nil {
					lives = x.Lives(f.Path, mayMatch)
				}
				if !slices.ContainsFunc(livesOf(lives, s), func(l code.Life) bool { return l.Covers(q.AsOf) }) {
					continue
				}
			}
			found = append(found, p.ranked(Symbol{Symbol: s, Path: f.Path, Match: how, Generated: f.Generated}, slips))
		}
	}
	return found
}

func (q Question) wants(kind outline.Kind) bool {
	return len(q.Kinds) == 0 || slices.Contains(q.Kinds, kind)
}

func livesOf(lives []code.Life, s outline.Symbol) (own []code.Life) {
	for _, l := range lives {
		if l.Name == s.Name && l.Container == s.Container {
			own = append(own, l)
		}
	}
	return own
}

// past returns the last going of each symbol that its file no longer has.
func (q Question) past(x *code.Index, p *pattern) (found []Symbol) {
	for name, lives := range x.PastLives(p.mayMatch) {
		f, _ := x.File(name)
		told := map[string]bool{}
		for _, s := range x.SymbolsNamed(f, p.mayMatch) {
			told[s.Qualified()] = true
		}
		for _, l := range lives {
			how, slips := p.match(name, l.Symbol)
			asked := q.AsOf.IsZero() && (q.Gone || how == Exact) || !q.AsOf.IsZero() && l.Covers(q.AsOf)
			if how != "" && asked && q.wants(l.Kind) && !told[l.Qualified()] {
				told[l.Qualified()] = true
				found = append(found, p.ranked(Symbol{Symbol: l.Symbol, Path: name, Match: how, Gone: &l.Gone, Branch: l.Branch}, slips))
			}
		}
	}
	return found
}

// siblings answers a member that a type lacks with the likest that it has.
func (q Question) siblings(x *code.Index, p *pattern) []Symbol {
	members := q.present(x, p, nil, func(file string, s outline.Symbol) (Match, int) {
		if s.Container != "" && folded(s.Container[strings.LastIndexByte(s.Container, '.')+1:]) == p.qualifiers[len(p.qualifiers)-1] {
			if _, fits := p.qualifies(file, s); fits {
				return Sibling, 0
			}
		}
		return "", 0
	})
	var names []string
	for _, s := range members {
		names = append(names, s.Name)
	}
	names = spelling.Nearest(p.name, names, len(names))
	for i, s := range members {
		members[i] = p.ranked(s, len(names)+1)
		if place := slices.Index(names, s.Name); place >= 0 {
			members[i] = p.ranked(s, place)
		}
	}
	return members
}

func (p *pattern) ranked(s Symbol, slips int) Symbol {
	aside := 0
	for weight, applies := range []bool{isTest(s.Path), s.Generated, s.Name != p.name && s.Match == Exact, s.Gone != nil} {
		if applies {
			aside += 1 << weight
		}
	}
	s.order = [...]int{s.Match.rank(), slips, aside, len(s.Name), slices.Index(outline.Kinds(), s.Kind), strings.Count(s.Path, "/")}
	return s
}

func isTest(file string) bool {
	return slices.ContainsFunc(spelling.Words(file), func(word string) bool {
		return word == "test" || word == "tests" || word == "testdata" || word == "spec"
	})
}

// trim sorts and cuts. Guesses at a misspelling go when the name exists as it was typed.
func (a *Answer) trim(limit int) {
	slices.SortFunc(a.Symbols, func(a, b Symbol) int {
		return cmp.Or(slices.Compare(a.order[:], b.order[:]), strings.Compare(a.Project, b.Project), strings.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	if len(a.Symbols) > 0 && a.Symbols[0].Match == Exact && a.Symbols[0].Gone == nil {
		a.Symbols = slices.DeleteFunc(a.Symbols, func(s Symbol) bool { return s.Match == Misspelt || s.Match == Sibling })
	}
	a.Omitted += max(0, len(a.Symbols)-limit)
	a.ReferencesOmitted += max(0, len(a.References)-limit)
	a.Symbols = append([]Symbol{}, a.Symbols[:min(len(a.Symbols), limit)]...)
	a.References = a.References[:min(len(a.References), limit)]
}
