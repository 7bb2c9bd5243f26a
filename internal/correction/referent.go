package correction

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/grammar"
	"worldmodel/internal/rules"
	"worldmodel/internal/source"
)

// pointedAt is how many steps back "that" reaches.
const pointedAt = 4

// isPointer reports whether an object is only a verb and a pronoun, as in "do that" and "patch it".
func isPointer(object words) bool {
	rest := object.without(article)
	if rest.at(0).is(verb) {
		rest = rest[1:]
	}
	return len(rest) == 1 && rest[0].is(pronoun) || len(rest) == 0 && object.has(edit)
}

// referent finds what a pronoun stands for: a thing that the message names, or else the one that stands out in the last steps.
func (r *reader) referent(m remark, object words) lesson {
	pointer := object.without(article | verb).at(0)
	for _, other := range r.around(m) {
		if pointer.is(file|folder) || len(other.good) > 0 && other.marker.is(verb|practice) {
			continue
		}
		for _, t := range r.mentioned(object[0], other) {
			if l := r.forbidThing(m, object[0], t); len(l.rules) > 0 && (r.breachOf(l.rules[0]).deed != nil || t.deed == nil && t.known && !object[0].is(do)) {
				return r.narrowed(l, object[0])
			}
		}
		if l := r.habitNamed(m, other.words.without(preposition|condition)); len(l.rules) > 0 {
			return l
		}
	}
	if m.tone&lasting == 0 && r.tone&(forever|custom) == 0 {
		return lesson{}
	}
	if object[0].is(edit|read) || pointer.is(file|folder) {
		return r.lastFile(m, object[0], pointer)
	}
	if object[0].is(verb) && !object[0].is(use|run|do) {
		return lesson{}
	}
	for age := range pointedAt {
		if l := r.habitAt(m, func(h habit, d *deed) bool { return d.age == age && (h.section != "routine" || age == 0) }); len(l.rules) > 0 {
			return l
		}
	}
	return r.lastCommand(m, object[0])
}

func (r *reader) mentioned(verb word, m remark) []*thing {
	return append(conceptsIn(m.said), r.ground(slices.Concat(words{verb}, m.words)).things()...)
}

// conceptsIn finds the names, such as "force push", that only the grammar can spell out.
func conceptsIn(text string) (found []*thing) {
	plain := strings.Fields(strings.ToLower(text))
	for i := range plain {
		for end := i + 1; end <= min(i+3, len(plain)); end++ {
			if name := strings.Join(plain[i:end], " "); grammar.Know(name).Concept && !grammar.Know(name).English {
				found = append(found, &thing{text: name, known: true})
			}
		}
	}
	return found
}

// around returns the other remarks, those before this one first and the nearest of them first.
func (r *reader) around(m remark) []remark {
	at := slices.IndexFunc(r.remarks, func(other remark) bool { return other.clause == m.clause })
	earlier := slices.Clone(r.remarks[max(0, at-3):at])
	slices.Reverse(earlier)
	return slices.Concat(earlier, r.remarks[at+1:min(len(r.remarks), at+2)])
}

// narrowed takes "you ran git, never do that" for the one use of git that stands out.
func (r *reader) narrowed(l lesson, verb word) lesson {
	if t := l.things[0]; t.kind == aCommand && t.deed != nil && verb.is(do) {
		if habit := r.habitAt(l.remark, func(h habit, d *deed) bool { return d == t.deed && h.section == "command" }); len(habit.rules) > 0 {
			return habit
		}
	}
	return l
}

func (r *reader) forbidThing(m remark, verb word, t *thing) lesson {
	object := words{{thing: t}}
	switch {
	case t.kind == aPath && !verb.is(edit|read) && t.deed != nil && len(t.deed.Reads) > 0:
		object = with("read", object)
	case verb.is(edit | read), verb.base == "commit", verb.base == "delete":
		object = slices.Concat(words{verb}, object)
	}
	return r.forbid(m, object)
}

func (r *reader) lastFile(m remark, verb, pointer word) lesson {
	at := slices.IndexFunc(r.deeds, func(d deed) bool { return d.path != "" && (len(d.Reads) > 0) == verb.is(read) })
	if at < 0 || r.deeds[at].age >= pointedAt {
		return lesson{}
	}
	d := &r.deeds[at]
	if l := r.habitAt(m, func(h habit, other *deed) bool { return other == d && h.section == "file" }); len(l.rules) > 0 {
		return l
	}
	isAmbiguous := slices.ContainsFunc(r.deeds, func(other deed) bool {
		return other.age < pointedAt && other.path != d.path && len(other.Changes) > 0 && len(d.Changes) > 0
	})
	t := &thing{text: d.path, kind: aPath, deed: d}
	if pointer.is(folder) {
		t.text = path.Dir(d.path) + "/"
	}
	if isAmbiguous && !r.Rejected || t.text == "./" || !pointer.is(file|folder) && r.tone&(custom|forever) == 0 && !m.marker.is(lasting) {
		return lesson{}
	}
	return r.forbidThing(m, verb, t)
}

// everyday commands follow any mistake, so they are never what "that" means.
const everyday = "ls cat cd echo pwd head tail grep rg find wc test status diff log show build lint check vet fmt install add " +
	"pytest jest vitest tsc eslint ruff mypy mkdir touch sed awk cp mv rm python python3 node bash sh curl psql mysql sqlite3 ssh"

// lastCommand takes "that" for the last step, if it is one command that is no everyday one.
func (r *reader) lastCommand(m remark, verb word) lesson {
	var last *deed
	for i := range r.deeds {
		if d := &r.deeds[i]; d.age == 0 && len(d.args) > 0 {
			if lead := leadOf(d.args); !source.Listed(everyday, lead[len(lead)-1]) {
				last = d // of a wrapper and what it starts, the second
			}
		}
	}
	if last == nil {
		return lesson{}
	}
	lead := leadOf(last.args)
	for _, arg := range last.args[1:] {
		if flag, _, _ := strings.Cut(arg, "="); isFlag(flag) && flag != "--" && verb.is(do|use) {
			lead = append(lead, flag)
		}
	}
	if len(lead) == 1 && len(last.args) > 1 && !verb.is(run|use) {
		return lesson{}
	}
	return r.forbidThing(m, verb, &thing{text: strings.Join(lead, " "), kind: aCommand, known: true, deed: last})
}

// habitNamed reads "never skip failing tests" after the agent has written it.skip.
func (r *reader) habitNamed(m remark, object words) lesson {
	object = slices.Clone(object)
	if at := slices.IndexFunc(object, func(w word) bool { return w.key == "to" }); at > 1 && object.at(at+1).is(task|verb|copula) {
		object = object[:at] // a motive, as in "to make them pass"
	}
	if object.has(condition) || slices.ContainsFunc(object, func(w word) bool { return source.Listed("in on for inside under outside except", w.key) }) || len(object) > 7 {
		return lesson{}
	}
	return r.habitAt(m, func(h habit, _ *deed) bool {
		isObject := h.section == "routine" && len(object.without(article|pronoun|verb).without(symptom)) > 2 || h.section == "file" && !object.has(edit|read)
		return !isObject && slices.ContainsFunc(object, func(w word) bool {
			return slices.ContainsFunc(h.words, func(name string) bool { return isFormOf(w.key, name) })
		}) && (h.section != "routine" || isAllOf(object, h))
	})
}

// isAllOf tells "never commit anything" from "never commit secrets".
func isAllOf(object words, h habit) bool {
	return !slices.ContainsFunc(object.without(article|pronoun|run), func(w word) bool {
		return !isFormOf(w.key, h.words[0]) && !source.Listed("anything stuff things code changes work dev make commits", w.key)
	})
}

func isFormOf(typed, name string) bool {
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
