package rules

import (
	"cmp"
	"strings"

	"worldmodel/internal/source"
)

// finder returns where a forbidden pattern is in a document, in order.
type finder func(*document, sight) []match

// match is the offsets of a pattern in a text.
type match struct {
	text       string
	start, end int
	shown      string // if it is not the text between the offsets
}

// sight is which parts of a document a rule looks at, beyond its code.
type sight struct {
	everything bool
	prose      bool
}

func (r *Rule) sight(within reach, d *document) sight {
	return sight{everything: r.In == "anywhere", prose: within.paths.nameKindOf(d.place)}
}

// pattern is one entry of the keys that forbid content.
type pattern struct {
	text, verb string
	find       finder
}

func (r *Rule) patterns() []pattern {
	var all []pattern
	for _, text := range r.Forbid {
		all = append(all, pattern{text, "adds ", newPhrase(text).find})
	}
	for _, text := range r.ForbidRegex {
		if e, err := parseExpression(text); err == nil {
			all = append(all, pattern{text, "adds ", e.find})
		}
	}
	for _, text := range r.ForbidImport {
		all = append(all, pattern{text, "imports ", importOf(source.Module(text))})
	}
	return all
}

func (c *checker) checkContent(r *Rule, within reach) {
	for _, p := range r.patterns() {
		c.checkAdded(r, within, p.verb, p.find)
	}
}

// checkAdded reports each file that comes to hold the pattern more often, unless other files lose those very matches.
func (c *checker) checkAdded(r *Rule, within reach, verb string, find finder) {
	look := func(d *document) []match {
		if d.Text == "" || !within.holds(d.place) {
			return nil
		}
		return find(d, r.sight(within, d))
	}
	edits := c.allEdits()
	var lost tally
	for _, e := range edits {
		after := look(e.after)
		if len(after) == 0 {
			continue
		}
		before := look(c.baseline(e, within))
		excess := len(after) - len(before)
		if excess <= 0 {
			continue
		}
		if lost == nil {
			lost = c.lostMatches(within, look)
		}
		fresh := unmatched(after, before)
		if left := lost.take(fresh, match.call); len(fresh)-len(left) < excess {
			c.reportMatches(r, e, verb, left)
		}
	}
}

func (c *checker) reportMatches(r *Rule, e edit, verb string, matches []match) {
	room := 1
	if c.reviews {
		room = maxReviewed
	}
	line, counted := 1, 0
	for i, m := range matches {
		if m.start < counted { // imports need not come in order
			line, counted = 1, 0
		}
		further := strings.Count(m.text[counted:m.start], "\n")
		if line, counted = line+further, m.start; i > 0 && further == 0 {
			continue
		}
		what := m.quoted()
		if e.Partial {
			c.report(r, e.Path, 0, verb+what)
			return
		}
		c.report(r, e.Path, line, verb+what)
		if room--; room == 0 {
			return
		}
	}
}

func (m match) quoted() string {
	if what := quote(cmp.Or(m.shown, m.text[m.start:m.end])); what != "``" {
		return what
	}
	return "white space that the rule forbids"
}

// lostMatches counts the matches that leave a file, or go with one that is deleted.
func (c *checker) lostMatches(within reach, look func(*document) []match) tally {
	lost := tally{}
	if len(c.edits) == 1 {
		return lost
	}
	for i := range c.edits {
		e := &c.edits[i]
		if e.Deleted && e.before.Text == "" && c.bytesRead < maxRead && within.holds(e.before.place) {
			e.before = c.replaced(*e)
			c.bytesRead += len(e.before.Text)
		}
		if before, after := look(e.before), look(e.after); len(before) > len(after) {
			lost.add(unmatched(before, after), match.call)
		}
	}
	return lost
}

func importOf(module string) finder {
	return func(d *document, _ sight) []match {
		if !strings.Contains(d.Text, source.ModuleWord(module)) {
			return nil
		}
		var found []match
		statement := -1
		for _, imported := range d.importList() {
			if imported.Statement != statement && d.Language.Covers(module, imported.Module, d.folder) {
				statement = imported.Statement
				found = append(found, match{text: d.Text, start: imported.At, end: imported.At, shown: imported.Module})
			}
		}
		return found
	}
}
