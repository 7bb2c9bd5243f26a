package edits

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"worldmodel/internal/handiwork"
	"worldmodel/internal/source"
)

// Change is what the user did to a file after an agent's turn. It may be nothing.
type Change struct {
	Name          string // from the root, with slashes
	Before, After string
	Wrote         handiwork.Authorship
}

// habit is something in code that a rule can forbid.
type habit struct {
	Language string `json:"language"`
	Pattern  string `json:"pattern"` // for forbid, or forbid_import
	IsImport bool   `json:"import,omitempty"`
}

// swap is one place where the user replaced a habit of the agent's.
type swap struct {
	habit
	to            string // "" if it was deleted
	before, after string // the statements
	line          string // on which the replacement stands
	module        string // that it came from, if known
}

const (
	// reach is how many statements may have been put in before one that was changed.
	reach     = 12
	maxTokens = 300
)

// comparison is one change, taken apart.
type comparison struct {
	Change
	language      *language
	before, after version
	hunks         []lcs.Diff
	byAgent       func(line, code string) bool
	isOwn         func(l *language, file, module string) bool
}

func compare(change Change, isOwn func(l *language, file, module string) bool) *comparison {
	l, _ := languageOf(change.Name)
	if l == nil {
		return nil
	}
	c := &comparison{
		Change: change, language: l, before: parse(change.Name, change.Before, l), after: parse(change.Name, change.After, l),
		byAgent: change.Wrote.Covers(), isOwn: isOwn,
	}
	c.hunks = lcs.DiffLines(keys(c.before.statements), keys(c.after.statements))
	return c
}

func keys(statements []statement) []string {
	all := make([]string, len(statements))
	for i, s := range statements {
		all[i] = s.key
	}
	return all
}

func (c *comparison) swaps() (found []swap) {
	// A statement that is only moved, or that the diff did not line up, is in both texts.
	surplus := map[string]int{}
	for _, s := range c.before.statements {
		surplus[s.key]++
	}
	for _, s := range c.after.statements {
		surplus[s.key]--
	}
	for _, hunk := range c.hunks {
		added := slices.DeleteFunc(slices.Clone(c.after.statements[hunk.ReplStart:hunk.ReplEnd]), func(s statement) bool { return surplus[s.key] >= 0 })
		isDeletion := len(added) == 0
		for _, old := range c.before.statements[hunk.Start:hunk.End] {
			if surplus[old.key] <= 0 {
				continue
			}
			if i, pairs := likest(old, added[:min(len(added), reach)]); i >= 0 {
				found, added = append(found, c.swapsIn(old, added[i], pairs)...), added[i+1:]
			} else if first := old.tokens[0]; isDeletion && source.Listed(c.language.debug, first.text) && c.isAgents(first, first.text) {
				found = append(found, swap{habit: c.habit(patternOf(first)), before: c.before.text(old)})
			}
		}
	}
	return c.withImports(found)
}

func (c *comparison) habit(pattern string) habit {
	return habit{Language: c.language.name, Pattern: pattern}
}

func (c *comparison) isAgents(t token, code string) bool {
	return c.byAgent(lineAt(c.Before, t.at), code)
}

func (c *comparison) swapsIn(old, now statement, pairs [][2]token) (found []swap) {
	for _, pair := range pairs {
		pattern, to := c.replacement(pair[0], pair[1])
		stays := slices.ContainsFunc(now.tokens, func(t token) bool { return spells(t, pattern) })
		if pattern != "" && !stays && c.isAgents(pair[0], pattern) {
			found = append(found, swap{
				habit: c.habit(pattern), to: to, before: c.before.text(old), after: c.after.text(now),
				line: lineAt(c.After, pair[1].at), module: c.before.modules[head(pair[0].text)],
			})
		}
	}
	return found
}

// likest returns the candidate that old has become, or -1, and the tokens that have taken the place of others.
// Apart from those, the two must share half their words: otherwise old was deleted and something else was written.
func likest(old statement, candidates []statement) (index int, pairs [][2]token) {
	index = -1
	best := 0.5
	for i, now := range candidates {
		if best == 1 {
			break
		}
		if len(old.tokens) > maxTokens || len(now.tokens) > maxTokens {
			continue
		}
		var replaced [][2]token
		rest := [2][]string{texts(old.tokens), texts(now.tokens)}
		for _, d := range lcs.DiffLines(rest[0], rest[1]) {
			if d.Start == d.End || d.ReplStart == d.ReplEnd {
				continue
			}
			if from, to := old.tokens[d.Start], now.tokens[d.ReplStart]; from.text[0] != '"' && to.text[0] != '"' {
				replaced = append(replaced, [2]token{from, to})
				rest[0][d.Start], rest[1][d.ReplStart] = subject(from), subject(to)
			}
		}
		if score := overlap(rest[0], rest[1]); score > best || score == best && index < 0 {
			index, pairs, best = i, replaced, score
		}
	}
	return index, pairs
}

// subject is what of a replaced token still counts towards likeness: a variable's name, but not a function's or a keyword.
func subject(t token) string {
	if t.called || source.Listed("var let const puts", t.text) {
		return ""
	}
	_, name := split(t.text)
	return name
}

func overlap(a, b []string) float64 {
	sides := map[string]int{}
	for side, text := range [][]string{a, b} {
		for word := range handiwork.Words(strings.ToLower(strings.Join(text, " "))) {
			sides[word] |= 1 << side
		}
	}
	var counts [4]float64
	for _, in := range sides {
		counts[in]++
	}
	if len(sides) == 0 {
		return 1
	}
	return counts[3] / (counts[3] + max(counts[1], counts[2]))
}

// keeps reports whether the user has left a habit in the agent's code, or has written it themselves.
func (c *comparison) keeps(h habit) bool {
	switch {
	case h.Language != c.language.name:
		return false
	case h.IsImport:
		return c.keepsImport(h.Pattern)
	}
	isHabit := func(t token) bool { return spells(t, h.Pattern) }
	theirs := map[string]int{} // from before the agent's turn
	for _, s := range c.before.statements {
		if i := slices.IndexFunc(s.tokens, isHabit); i >= 0 && !c.isAgents(s.tokens[i], h.Pattern) {
			theirs[s.key]++
		}
	}
	for _, s := range c.after.statements {
		if slices.ContainsFunc(s.tokens, isHabit) {
			if theirs[s.key]--; theirs[s.key] < 0 {
				return true
			}
		}
	}
	return false
}
