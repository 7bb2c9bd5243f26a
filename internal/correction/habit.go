package correction

import (
	"slices"
	"strings"

	"worldmodel/internal/rules"
	"worldmodel/internal/source"
)

// habitNamed reads "never skip failing tests" after the agent has written it.skip.
// Without anywhere, only the first word may name the habit.
func (r *reader) habitNamed(m remark, object words, anywhere bool) lesson {
	object = withoutExcuse(object)
	if object.has(condition) || slices.ContainsFunc(object, func(w word) bool { return source.Listed("in on for inside under outside except", w.key) }) || len(object) > 7 {
		return lesson{}
	}
	naming := object
	if !anywhere {
		naming = object[:min(1, len(object))]
	}
	return r.habitAt(m, func(h habit, _ *deed) bool {
		isObject := h.section == "routine" && len(object.without(article|pronoun|verb).without(symptom)) > 2 || h.section == "file" && !object.has(edit|read)
		return !isObject && slices.ContainsFunc(naming, func(w word) bool {
			return slices.ContainsFunc(h.words, func(name string) bool { return isFormOf(w.key, name) })
		}) && (h.section != "routine" || isAllOf(object, h))
	})
}

// mayNameHabit tells "never use the stash" from "don't lose the stash".
func mayNameHabit(m remark) bool {
	first := m.bad.at(0)
	isLasting := m.says(lasting | we)
	return m.marker.is(no|banned) && isLasting || first.is(use|run|do|read) || first.is(edit) && (isLasting || first.base == "update" || first.base == "edit")
}

// isAllOf tells "never commit anything" from "never commit secrets".
func isAllOf(object words, h habit) bool {
	return !slices.ContainsFunc(object.without(article|pronoun|run), func(w word) bool {
		return !isFormOf(w.key, h.words[0]) && !source.Listed("anything stuff things code changes work dev make commits", w.key)
	})
}

func isFormOf(typed, name string) bool {
	if name == "" {
		return false
	}
	rest, ok := strings.CutPrefix(typed, strings.TrimSuffix(name, "e"))
	if len(rest) > 2 && rest[0] == name[len(name)-1] {
		rest = rest[1:]
	}
	return ok && (rest == "" || source.Listed("e s es ed ing", rest))
}

// habitAt returns a ban on the first habit that a deed shows, of the pairs that fit.
func (r *reader) habitAt(m remark, fits func(habit, *deed) bool) lesson {
	for _, h := range loadVocabulary().habits {
		for i := range r.deeds {
			d := &r.deeds[i]
			if !fits(h, d) || !r.shows(d, h) {
				continue
			}
			t := &thing{text: h.pattern, known: true, deed: d, kind: aCommand}
			switch h.section {
			case "code":
				t.kind = someCode
				if strings.HasSuffix(t.text, "(") {
					t.text += ")"
				}
			case "file":
				t.kind = aPath
			}
			return r.forbidThing(m, word{}, t)
		}
	}
	return lesson{}
}

func (r *reader) shows(d *deed, h habit) bool {
	var rule rules.Rule
	switch {
	case h.section == "code":
		return strings.Contains(d.added, h.pattern)
	case h.section == "file" && d.path != "":
		rule.ForbidWrite = []string{h.pattern}
		if strings.HasPrefix(h.pattern, ".env") {
			rule.ForbidRead = rule.ForbidWrite
		}
	case h.section != "file" && strings.Contains(d.line, firstWord(h.pattern)):
		rule.ForbidCommand = []string{h.pattern}
	default:
		return false
	}
	return len(rules.NewSet([]rules.Rule{rule}).Review(d.Action, rules.Scope{Root: r.Root})) > 0
}

func (r *reader) isHabit(d *deed, section string) bool {
	return slices.ContainsFunc(loadVocabulary().habits, func(h habit) bool { return h.section == section && r.shows(d, h) })
}

// isTooWide sees a ban on all pushing that was read from "never push tags".
func isTooWide(l lesson) bool {
	return slices.ContainsFunc(loadVocabulary().habits, func(h habit) bool {
		return h.section == "routine" && len(l.things) == 0 && !isAllOf(l.bad, h) &&
			slices.ContainsFunc(l.rules, func(rule rules.Rule) bool {
				return len(rule.Containing) == 0 && slices.Contains(rule.ForbidCommand, h.pattern)
			})
	})
}

// subcommandNamed reads "never flush the db" after manage.py flush, and "never push tags" after git push --tags.
func (r *reader) subcommandNamed(m remark) lesson {
	object := m.bad.without(article)
	if !m.says(lasting) || len(object) != 2 || object[1].is(structural) {
		return lesson{}
	}
	for i := range r.deeds {
		d := &r.deeds[i]
		at := slices.Index(d.args, object[0].key)
		if at < 1 || at > 2 || slices.ContainsFunc(d.args[:at], isFlag) {
			continue
		}
		text := strings.Join(d.args[:at+1], " ")
		if flag := "--" + object[1].key; hasFlag(d.args, flag) {
			text += " " + flag
		} else if !source.Listed("db database data", object[1].key) {
			continue
		}
		return r.forbidThing(m, word{}, &thing{text: text, kind: aCommand, known: true, deed: d})
	}
	return lesson{}
}
