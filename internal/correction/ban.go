package correction

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/grammar"
	"worldmodel/internal/rules"
	"worldmodel/internal/source"
)

// maxRemarks bounds the bans of one message that are read.
const maxRemarks = 20

// padding adds nothing to a name beside it, as in "inline eslint-disable comments".
const padding = "inline native stray leftover comment comments statement statements calls blocks keyword annotation annotations " +
	"directive directives decorator decorators tag tags flag option library lib package module command commands imports nunca"

// lesson is a ban that the grammar has read.
type lesson struct {
	remark
	sentence string
	rules    []rules.Rule
	things   []*thing
	doubt    string // why it waits for review
}

func (r *reader) readBans() {
	read := 0
	for _, m := range r.remarks {
		if len(m.bad) == 0 || m.depends || r.isOneOff(m) || read == maxRemarks {
			continue
		}
		read++
		if l := r.understand(m); len(l.rules) > 0 {
			r.learn(l)
		}
	}
}

// understand tries a ban as it stands, and then as a way to point at something that the agent did.
func (r *reader) understand(m remark) lesson {
	m.bad = withoutExcuse(m.bad)
	object := r.ground(m.bad)
	if m.marker.is(foreign) {
		l := lesson{remark: m, sentence: object.String(), things: object.things()}
		l.rules = r.rulesOf(l.sentence)
		return l
	}
	switch {
	case object.has(condition), isPointer(object) && len(r.Drafts) > 0: // "that" is what has just been forbidden
		return lesson{}
	case isPointer(object):
		return r.referent(m, object)
	}
	if l := r.subcommandNamed(m); len(l.rules) > 0 {
		return l
	}
	l := r.forbid(m, object)
	if len(l.rules) == 0 && len(l.things) > 0 {
		l = r.forbid(m, slices.DeleteFunc(slices.Clone(object), func(w word) bool { return w.thing == nil && source.Listed(padding, w.key) }))
	}
	if len(l.rules) > 0 && len(l.rules[0].ForbidCommand) > 0 && strings.HasSuffix(strings.ToLower(m.said), " there") { // "never push there"
		return r.habitAt(m, func(h habit, d *deed) bool { return d.age == 0 && h.section == "command" })
	}
	if isTooWide(l) {
		l.rules = nil
	}
	if r.wasBroken(l) || len(l.rules) > 0 && len(l.things) > 0 {
		return l
	}
	if named := r.habitNamed(m, m.bad, mayNameHabit(m)); len(named.rules) > 0 {
		return named
	}
	return l
}

// forbid has the grammar read "never" and the object.
func (r *reader) forbid(m remark, object words) lesson {
	l, lead := lesson{remark: m, things: object.things()}, "Never "
	bare := object.without(article)
	isNoun := m.marker.is(no|banned|retired) || m.marker.key == "avoid"
	switch first, next := bare.at(0), bare.at(1).thing; {
	case first.is(read) && next != nil && next.kind == someCode:
		object = with("use", object[1:])
	case first.is(do) && next != nil && next.kind == aCommand:
		object = with("run", object[1:])
	case first.is(verb):
	case first.thing != nil:
		object = with(r.verbFor(first.thing), object)
	case m.marker.is(banned|retired) || isNoun && len(object) == 1:
		object = with("use", object)
	case isNoun:
		lead = "No "
	}
	l.sentence = lead + object.String() + "."
	l.rules = r.rulesOf(l.sentence)
	return l
}

func (r *reader) verbFor(t *thing) string {
	_, exists := r.exists(t.text)
	switch {
	case t.kind == aPath || t.kind == unsure && (exists || strings.HasSuffix(t.text, "/")):
		return "edit"
	case t.kind == aCommand:
		return "run"
	}
	return "use"
}

func (r *reader) wasBroken(l lesson) bool {
	return slices.ContainsFunc(l.rules, func(rule rules.Rule) bool { return r.breachOf(rule).deed != nil })
}

// withoutExcuse cuts off a motive that is never a good one, as in "to make the tests pass".
func withoutExcuse(object words) words {
	for i := 2; i+2 < len(object); i++ {
		if object[i].key == "to" && source.Listed("make get", object[i+1].key) && source.Listed("pass passing green away compile happy work build ci", object[len(object)-1].key) {
			return object[:i]
		}
	}
	return object
}

func (r *reader) rulesOf(sentence string) (found []rules.Rule) {
	g := grammar.NewReader(r.exists)
	g.Read(sentence, 1, grammar.Paragraph, grammar.Context{})
	for _, instruction := range g.Instructions() {
		found = append(found, instruction.Rules...)
	}
	return found
}

// learn keeps the rules of a lesson if the user meant it to last.
func (r *reader) learn(l lesson) {
	var done breach
	for i := range l.rules {
		l.rules[i] = inLanguage(l.rules[i], l.things)
		if done.deed == nil {
			done = r.breachOf(l.rules[i])
		}
	}
	good := r.alternative(l)
	for i := 0; good != nil && i < len(l.rules); i++ {
		if r.stops(l.rules[i], good, done) {
			l.rules[i].UnlessVia = launcherIn(good, l.rules[i])
		}
		if r.stops(l.rules[i], good, done) {
			return
		}
	}
	if done.deed != nil && r.corrects(l, done, good) || done.deed == nil && r.legislates(l, good) {
		r.draft(l, good)
	}
}

// inLanguage confines a ban on a plain word to the language in which the agent wrote it: elsewhere it means something else.
func inLanguage(rule rules.Rule, things []*thing) rules.Rule {
	if len(rule.Paths)+len(rule.ForbidImport)+len(rule.ForbidCommand) > 0 || len(rule.Forbid) != 1 || len(things) == 0 || things[0].deed == nil ||
		!isPlain(strings.Trim(rule.Forbid[0], ".(")) {
		return rule
	}
	ending := strings.TrimPrefix(path.Ext(things[0].deed.path), ".")
	if ending == "" || !isPlain(ending) {
		return rule
	}
	rule.Paths = []string{"*." + ending}
	for _, endings := range loadVocabulary().languages {
		if slices.Contains(endings, ending) {
			rule.Paths = []string{"*.{" + strings.Join(endings, ",") + "}"}
		}
	}
	return rule
}
