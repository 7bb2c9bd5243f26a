package correction

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/grammar"
	"worldmodel/internal/source"
)

// pointedAt is how many steps back "that" reaches.
const pointedAt = 4

func (r *reader) reach() int {
	if r.Interrupted {
		return 1
	}
	return pointedAt
}

// isPointer reports whether an object is only a verb and a pronoun, as in "do that" and "patch it".
func isPointer(object words) bool {
	rest := object.without(article)
	if rest.at(0).is(verb) {
		rest = rest[1:]
	}
	if place := rest.at(len(rest) - 1).key; rest.at(1).key == "in" && len(rest) <= 4 && source.Listed("commit commits code", place) {
		rest = rest[:1]
	}
	return len(rest) == 1 && rest[0].is(pronoun) || len(rest) == 0 && object.has(edit)
}

// referent finds what a pronoun stands for: a thing that the message names, or else the one that stands out in the last steps.
func (r *reader) referent(m remark, object words) lesson {
	act, pointer := object[0], object.without(article|verb).at(0)
	if l := r.namedNearby(m, act); len(l.rules) > 0 && !pointer.is(file|folder) {
		return l
	}
	switch {
	case !m.says(lasting) && !r.says(forever|custom) || r.says(praise) || pointer.text == "" && !m.marker.is(edit):
		return lesson{}
	case act.is(edit|read) || pointer.is(file|folder):
		return r.lastFile(m, act, pointer)
	case act.is(verb) && !act.is(use|run|do):
		return lesson{}
	}
	for age := range r.reach() {
		if l := r.habitAt(m, func(h habit, d *deed) bool { return d.age == age && h.section != "routine" }); len(l.rules) > 0 {
			return l
		}
	}
	l := r.habitAt(m, func(_ habit, d *deed) bool { return d.age == 0 })
	if len(l.rules) == 0 {
		l = r.lastCommand(m, act)
	}
	if len(l.rules) > 0 && !act.is(run) && r.speaksOfOtherThan(m, l.things[0].deed) {
		l.doubt = `"` + pointer.text + `" may mean something other than the last command`
	}
	return l
}

// speaksOfOtherThan reports whether the rest of the message complains of something, and does not say that the agent did what a command does.
func (r *reader) speaksOfOtherThan(m remark, d *deed) bool {
	var rest words
	for _, other := range r.around(m) {
		rest = append(rest, other.words...)
	}
	for i, w := range rest {
		isDone := func(arg string) bool {
			return len(arg) > 2 && isFormOf(w.key, strings.ToLower(strings.TrimLeft(arg, "-")))
		}
		if rest[:i].has(subject|question) && slices.ContainsFunc(d.args, isDone) { // "you deployed"
			return false
		}
	}
	return len(rest) > 1 && !r.Rejected
}

func (r *reader) namedNearby(m remark, act word) lesson {
	for _, other := range r.around(m) {
		if len(other.good) > 0 && other.marker.is(verb|practice) {
			continue
		}
		for _, t := range r.mentioned(act, other) {
			l := r.narrowed(r.forbidThing(m, act, t), act)
			if r.wasBroken(l) || len(l.rules) > 0 && t.deed == nil && t.known && act.is(use|run|edit) {
				return l
			}
		}
		if l := r.habitNamed(m, other.without(preposition|condition), true); len(l.rules) > 0 {
			return l
		}
	}
	return lesson{}
}

func (r *reader) mentioned(verb word, m remark) []*thing {
	return append(conceptsIn(m.said), r.ground(slices.Concat(words{verb}, m.words)).things()...)
}

// conceptsIn finds the names, such as "force push", that only the grammar can spell out.
func conceptsIn(text string) (found []*thing) {
	plain := strings.Fields(strings.ToLower(strings.NewReplacer(`"`, "", "`", "").Replace(text)))
	for i := range plain {
		for end := i + 1; end <= min(i+4, len(plain)); end++ {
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

// narrowed takes "you ran git, never do that" for the one use of git that stands out, and never for all of git.
func (r *reader) narrowed(l lesson, act word) lesson {
	t := l.things[0]
	if t.kind != aCommand || t.deed == nil || !act.is(do) {
		return l
	}
	if habit := r.habitAt(l.remark, func(h habit, d *deed) bool { return d == t.deed && h.section == "command" }); len(habit.rules) > 0 {
		return habit
	}
	if parts := strings.Fields(t.text); grammar.Know(t.text).Broad || source.Listed(everyday+" commit", parts[len(parts)-1]) {
		return lesson{}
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
	if isAmbiguous && !r.Rejected || t.text == "./" || !pointer.is(file|folder) && !r.says(custom|forever) && !m.marker.is(lasting) {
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
