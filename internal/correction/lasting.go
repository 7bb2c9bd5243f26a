package correction

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/grammar"
	"worldmodel/internal/rules"
)

// says reports whether a clause has a word of one of the classes, even one that was taken out of it.
func (c *clause) says(classes class) bool { return c.tone&classes != 0 }

// says is the same for the whole message.
func (r *reader) says(classes class) bool { return r.tone&classes != 0 }

// isOneOff reports whether the user has tied a remark to this occasion. Only a firm one outlasts such words in another clause.
func (r *reader) isOneOff(m remark) bool {
	isFirm := m.says(lasting|we) && !m.marker.is(stop) || r.says(forever)
	isAfterthought := func(other remark) bool { return other.says(oneoff) && len(other.without(preposition|article)) == 0 }
	return m.says(oneoff) || r.says(oneoff) && (!isFirm || slices.ContainsFunc(r.remarks, isAfterthought))
}

// isKnown reports whether a lesson names nothing of the project's own, such as one of its functions.
func (l lesson) isKnown() bool {
	return l.allThings(func(t *thing) bool { return t.known || t.kind == aPath })
}

// corrects reports whether an objection to what the agent has done is about more than this occasion.
func (r *reader) corrects(l lesson, done breach, good *thing) bool {
	isFirm := l.says(lasting|we) || r.says(forever)
	switch {
	case l.marker.is(retired):
		return !r.says(symptom) && (good != nil || r.says(use|practice|instead) || len(l.rules[0].ForbidWrite) > 0 && r.says(edit))
	case l.marker.is(we) && !l.marker.is(contrast):
		return r.prescribes(l, good)
	case !isFirm && (l.says(here) && done.args == nil || l.afterTask && !r.says(custom)):
		return false
	case r.onlySaysAgain(l):
		return good != nil || r.isHabit(done.deed, "command") || r.isHabit(done.deed, "file")
	}
	return r.says(lasting|we|forever|custom) || r.speaksForItself(l, done, good)
}

// prescribes tells "we don't use X" as a custom from the same words about dead code or a missing call.
func (r *reader) prescribes(l lesson, good *thing) bool {
	return !l.says(symptom) && (l.isKnown() || good != nil || l.says(here|wide|forever) || !r.says(symptom|task) && l.bad[0].base != "call")
}

// onlySaysAgain sees "don't run it again", which mostly means that once was enough.
func (r *reader) onlySaysAgain(l lesson) bool {
	return l.bad[0].is(run|edit) && l.says(vexed) && !l.marker.is(lasting) && !r.says(we|forever|fault)
}

// speaksForItself reports whether a ban lasts although no word says so: nobody objects to such a thing only once.
func (r *reader) speaksForItself(l lesson, done breach, good *thing) bool {
	switch rule, known := l.rules[0], grammar.Know(l.bad[0].key); {
	case l.says(now) || done.failed:
		return false
	case known.English && known.Concept: // "don't stash" only picks the next step
		return false
	case len(rule.ForbidWrite)+len(rule.ForbidRead) > 0:
		return r.isHabit(done.deed, "file")
	case len(rule.Containing) > 0:
		return l.isKnown()
	case done.args != nil && len(rule.ForbidImport) == 0:
		return r.isHabit(done.deed, "command") && isNarrow(rule) || good != nil && replaces(good, l, path.Base(done.args[0]))
	}
	return l.isKnown() && r.isCommonlyBanned(l, good)
}

// isCommonlyBanned tells "don't use var" and "don't use lodash" from "don't use re, a split will do".
func (r *reader) isCommonlyBanned(l lesson, good *thing) bool {
	hasRival := func(t *thing) bool { return good != nil && areRivals(good.text, t.text) }
	if len(l.rules[0].ForbidImport) > 0 {
		return !r.says(symptom) && l.allThings(func(t *thing) bool { return grammar.Know(t.text).Package || hasRival(t) })
	}
	isVerb := !l.marker.is(no|banned) && len(l.bad) == 1 // "don't unwrap" is about one value
	return l.bad[0].base != "add" && (l.soundsGeneral() || l.allThings(func(t *thing) bool { return !isVerb && isFrownedOn(t.text) || hasRival(t) }))
}

func (l lesson) allThings(test func(*thing) bool) bool {
	return !slices.ContainsFunc(l.things, func(t *thing) bool { return !test(t) })
}

// soundsGeneral sees a folder, the tests or a plural, as in "no print statements". Nobody speaks so of one line.
func (l lesson) soundsGeneral() bool {
	last := l.bad[len(l.bad)-1].key
	isPlural := l.marker.is(no) && strings.HasSuffix(last, "s") && isPlain(last) && !isKnown(last)
	return isPlural || slices.ContainsFunc(l.bad, func(w word) bool { return w.is(spelt) && w.is(preposition) || strings.HasSuffix(w.text, "/") })
}

// isNarrow tells a ban on "git push --force" or sudo from one on git.
func isNarrow(rule rules.Rule) bool {
	return slices.ContainsFunc(loadVocabulary().habits, func(h habit) bool {
		return h.section == "command" && anyPair([]string{h.pattern}, rule.ForbidCommand, covers)
	})
}

// replaces tells "use rg, not grep" from "run make build, not make test", which only picks the next step.
func replaces(good *thing, l lesson, program string) bool {
	return areRivals(good.text, program) || l.bad[0].base == "use" && firstWord(good.text) != program
}

// legislates reports whether a ban on something that the agent has not done is a rule, and no condition of one task.
func (r *reader) legislates(l lesson, good *thing) bool {
	switch verb := l.bad[0].base; {
	case l.marker.is(retired), l.marker.is(we|no|modal) && r.says(symptom):
		return false
	case r.says(forever):
		return true
	case l.marker.is(we):
		return l.isKnown() && (verb == "use" || l.says(lasting) && verb != "call" && verb != "run")
	case l.afterTask:
		return l.says(wide)
	case l.says(lasting) || r.says(remember):
		return l.isKnown() || !l.marker.is(no|modal) && !l.says(here) || l.at(0).is(subject)
	}
	return r.swapsRivals(l, good)
}

// swapsRivals sees "actually use npm, not pnpm".
func (r *reader) swapsRivals(l lesson, good *thing) bool {
	return good != nil && len(l.things) == 1 && areRivals(good.text, l.things[0].text) && !l.says(here|now) &&
		(r.says(objection|custom|we) || len(r.remarks) == 1)
}
