package rulefile

import (
	"iter"
	"slices"

	"worldmodel/internal/rules"
)

// key is one key of a rule, and the field that holds it: either text or list.
type key struct {
	name    string
	text    *string
	list    *[]string
	choices []string
	matches bool // it says what breaks the rule
	inert   bool // a fault in it cannot change what the rule stops
}

// keysOf returns the keys in the order in which they are written.
func keysOf(r *rules.Rule) []key {
	return []key{
		{name: "id", text: &r.ID, inert: true},
		{name: "message", text: &r.Message, inert: true},
		{name: "forbid", list: &r.Forbid, matches: true},
		{name: "forbid_regex", list: &r.ForbidRegex, matches: true},
		{name: "forbid_import", list: &r.ForbidImport, matches: true},
		{name: "forbid_command", list: &r.ForbidCommand, matches: true},
		{name: "forbid_write", list: &r.ForbidWrite, matches: true},
		{name: "forbid_read", list: &r.ForbidRead, matches: true},
		{name: "require", list: &r.Require, matches: true},
		{name: "before", list: &r.Before, matches: true},
		{name: "run_first", list: &r.RunFirst, matches: true},
		{name: "containing", list: &r.Containing},
		{name: "unless_via", list: &r.UnlessVia},
		{name: "paths", list: &r.Paths},
		{name: "except", list: &r.Except},
		{name: "in", text: &r.In, choices: []string{"code", "anywhere"}},
		{name: "only", text: &r.Only, choices: []string{"existing", "new"}},
		{name: "enforce", text: (*string)(&r.Enforce), choices: []string{string(rules.Block), string(rules.Ask), string(rules.Pushback), string(rules.Warn)}},
		{name: "bad", list: &r.Bad, inert: true},
		{name: "good", list: &r.Good, inert: true},
	}
}

var keyNames = func() (names []string) {
	for _, k := range keysOf(new(rules.Rule)) {
		names = append(names, k.name)
	}
	return names
}()

// values returns nothing for a key that is not set.
func (k key) values() []string {
	switch {
	case k.list != nil:
		return *k.list
	case *k.text != "":
		return []string{*k.text}
	}
	return nil
}

// Keys yields the name and the values of each key that a rule sets.
func Keys(r rules.Rule) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for _, k := range keysOf(&r) {
			if values := k.values(); len(values) > 0 && !yield(k.name, values) {
				return
			}
		}
	}
}

// WithKeys returns r with the keys that isGiven names taken from another rule. An empty value is left out.
func WithKeys(r, from rules.Rule, isGiven func(key string) bool) rules.Rule {
	theirs := keysOf(&from)
	for i, k := range keysOf(&r) {
		switch {
		case !isGiven(k.name):
		case k.list != nil:
			*k.list = slices.DeleteFunc(slices.Clone(*theirs[i].list), func(text string) bool { return text == "" })
		default:
			*k.text = *theirs[i].text
		}
	}
	return r
}
