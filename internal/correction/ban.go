package correction

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/grammar"
	"worldmodel/internal/rules"
)

// maxRemarks bounds the bans of one message that are read.
const maxRemarks = 20

// lesson is a ban that the grammar has read.
type lesson struct {
	remark
	sentence string
	rules    []rules.Rule
	things   []*thing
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

func (r *reader) isOneOff(m remark) bool {
	return m.tone&oneoff != 0 || r.tone&oneoff != 0 && (m.tone&(lasting|we) == 0 && r.tone&forever == 0 || r.endsInAfterthought())
}

// endsInAfterthought sees "never touch it. Just for today".
func (r *reader) endsInAfterthought() bool {
	return slices.ContainsFunc(r.remarks, func(m remark) bool { return m.tone&oneoff != 0 && len(m.without(preposition|article)) == 0 })
}

// understand tries a ban as it stands, and then as a way to point at something that the agent did.
func (r *reader) understand(m remark) lesson {
	object := r.ground(m.bad)
	if m.marker.is(foreign) {
		l := lesson{remark: m, sentence: object.String(), things: object.things()}
		l.rules = r.rulesOf(l.sentence)
		return l
	}
	if object.has(condition) {
		return lesson{}
	} else if isPointer(object) && len(r.Drafts) > 0 { // it is what has just been forbidden
		return lesson{}
	} else if isPointer(object) {
		return r.referent(m, object)
	}
	l := r.forbid(m, object)
	if len(l.rules) > 0 && (r.breachOf(l.rules[0]).deed != nil || len(object.things()) > 0) {
		return l
	}
	if named := r.habitNamed(m, object); len(named.rules) > 0 {
		return named
	}
	return l
}

// forbid has the grammar read "never" and the object.
func (r *reader) forbid(m remark, object words) lesson {
	l := lesson{remark: m, things: object.things()}
	first := object.without(article).at(0)
	var t thing
	if first.thing != nil {
		t = *first.thing
	}
	isNoun := m.marker.is(no|banned|retired) || m.marker.key == "avoid"
	switch next := object.without(article).at(1).thing; {
	case first.is(read) && next != nil && next.kind == someCode:
		object = with("use", object[1:])
	case first.is(do) && next != nil && next.kind == aCommand:
		object = with("run", object[1:])
	case first.is(verb):
	case t.kind == aPath || t.kind == unsure && isNoun && (strings.HasSuffix(t.text, "/") || r.hasPath(t.text)):
		object = with("edit", object)
	case t.kind == aCommand:
		object = with("run", object)
	case first.thing != nil || isNoun && len(object) == 1:
		object = with("use", object)
	case m.marker.is(banned | retired):
		object = with("use", object)
	case isNoun:
		l.sentence = "No " + object.String() + "."
	}
	if l.sentence == "" {
		l.sentence = "Never " + object.String() + "."
	}
	l.rules = r.rulesOf(l.sentence)
	return l
}

func (r *reader) hasPath(name string) bool {
	_, ok := r.exists(name)
	return ok && name != ""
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

// corrects reports whether an objection to what the agent has done is about more than this occasion.
func (r *reader) corrects(l lesson, done breach, good *thing) bool {
	rule := l.rules[0]
	isCommand := done.line != "" && len(rule.ForbidCommand) > 0
	isKnown := !slices.ContainsFunc(l.things, func(t *thing) bool { return !t.known && t.kind != aPath })
	switch isSaidToLast := l.tone&lasting != 0 || r.tone&(forever|custom) != 0; {
	case l.marker.is(retired):
		return good != nil && r.tone&symptom == 0 || len(rule.ForbidWrite) > 0 && r.tone&(edit|instead) != 0
	case l.marker.is(we) && !l.marker.is(contrast):
		return l.tone&symptom == 0 && (isKnown || good != nil || l.tone&(here|filler|forever) != 0 || r.tone&symptom == 0 && l.bad[0].base != "call" && r.tone&task == 0)
	case l.tone&here != 0 && !isCommand && l.tone&(lasting|we) == 0 && r.tone&forever == 0:
		return false
	case isCommand && l.bad[0].is(run) && l.tone&(vexed|forever) == vexed && !l.marker.is(lasting) && r.tone&(we|forever) == 0: // "don't run it again"
		return good != nil || r.isHabit(done.deed, "command")
	case isSaidToLast || r.tone&(lasting|we) != 0:
		return true
	case l.tone&now != 0 || done.failed || l.afterTask && done.age > 0:
		return false
	case len(rule.ForbidWrite)+len(rule.ForbidRead) > 0:
		return r.isHabit(done.deed, "file")
	case isCommand:
		return r.isHabit(done.deed, "command") && isNarrow(rule) || len(rule.Containing)+len(rule.ForbidImport) > 0 || good != nil && r.replaces(good, l, done)
	}
	return isKnown && l.bad[0].base != "add" || isKnown && len(rule.ForbidImport) > 0
}

// isNarrow tells a ban on "git push --force" or sudo from one on git.
func isNarrow(rule rules.Rule) bool {
	return slices.ContainsFunc(loadVocabulary().habits, func(h habit) bool {
		return h.section == "command" && slices.ContainsFunc(rule.ForbidCommand, func(pattern string) bool { return covers(h.pattern, pattern) })
	})
}

// replaces tells "use rg, not grep" from "run make build, not make test", which only picks the next step.
func (r *reader) replaces(good *thing, l lesson, done breach) bool {
	return areRivals(good.text, path.Base(done.args[0])) || l.bad[0].base == "use" && firstWord(good.text) != path.Base(done.args[0])
}

// legislates reports whether a ban on something that the agent has not done is a rule, and no condition of one task.
func (r *reader) legislates(l lesson, good *thing) bool {
	isKnown := !slices.ContainsFunc(l.things, func(t *thing) bool { return !t.known })
	switch {
	case l.marker.is(retired) || l.remark.sentence&symptom != 0 && l.marker.is(we|no|modal):
		return false
	case r.tone&forever != 0:
		return true
	case l.marker.is(we):
		return isKnown && (l.bad[0].base == "use" || l.tone&lasting != 0 && l.bad[0].base != "call" && l.bad[0].base != "run") && r.tone&symptom == 0
	case l.afterTask:
		return l.tone&lasting != 0 && l.tone&filler != 0 && l.marker.class&lasting != l.tone&lasting
	case l.tone&lasting != 0 && !l.marker.is(no|modal) || r.tone&remember != 0:
		return true
	case l.tone&lasting != 0:
		return isKnown || l.at(0).is(subject)
	}
	isSwap := good != nil && len(l.things) == 1 && areRivals(good.text, l.things[0].text)
	return isSwap && l.tone&(here|now) == 0 && (r.tone&(objection|custom|we) != 0 || len(r.remarks) == 1)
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
