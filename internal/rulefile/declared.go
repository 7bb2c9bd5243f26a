package rulefile

import (
	"cmp"
	"strings"

	"worldmodel/internal/rules"
)

// Declaration is a rule whose keys were written in some other file than a rules file.
type Declaration struct {
	Source rules.Source
	Values map[string]any // each a string, or a list of them as TOML gives it
	Lines  map[string]int // of each key
}

// Read returns the rule, or as much of it as is safe to apply, just as if it stood in a rules file.
func (d Declaration) Read() (rule rules.Rule, ok bool, problems []Problem) {
	e := &entry{block: &block{line: d.Source.Line}, lines: map[string]int{}, rule: rules.Rule{Source: d.Source}}
	for name, line := range d.Lines {
		e.lines[name], e.lines[knownAs(name, keyNames)] = line, line
	}
	e.read(d.Values)
	assignIDs([]*entry{e})
	rule, ok = e.inForce()
	return rule, ok, e.problems()
}

// KeyMeant returns the key of a rule that a name spells, is a slip of, or stands for in similar tools; or "".
func KeyMeant(name string) string {
	lower := strings.ToLower(name)
	return cmp.Or(knownAs(name, keyNames), otherNames[lower], nearest(lower, keyNames))
}
