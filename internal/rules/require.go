package rules

import (
	"strings"

	"worldmodel/internal/action"
)

func (c *checker) checkRequired(r *Rule, within reach) {
	for _, e := range c.allEdits() {
		if e.Deleted || !within.holds(e.after.place) || strings.Contains(e.After, action.Unknown) {
			continue
		}
		before := c.baseline(e, within)
		// An empty file is a placeholder: it needs the text when it is first given any.
		isNew := isBlank(before.Text) && !isBlank(e.after.Text) && !e.Partial && (len(within.paths) > 0 || e.after.Language.IsProgram())
		for _, text := range r.Require {
			switch wanted := newPhrase(text); {
			case wanted.isIn(e.after):
			case isNew:
				c.report(r, e.Path, 0, "creates `"+c.shown(e.Path)+"` without "+quote(text))
			case wanted.isIn(before) || e.moved && e.Existed && wanted.isIn(c.replaced(e)):
				c.report(r, e.Path, 0, "removes "+quote(text))
			}
		}
	}
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
