package correction

import (
	"slices"
	"strings"
	"unicode/utf8"

	"worldmodel/internal/grammar"
	"worldmodel/internal/rules"
	"worldmodel/internal/source"
)

// named returns the thing that the words ask for, and those that follow it.
func (r *reader) named(m remark) (*thing, words) {
	ws := m.good.without(article)
	if len(ws) == 0 || ws[0].is(structural) {
		return nil, nil
	}
	first := r.ground(with("use", ws))[1].thing
	isCalledFor := m.marker.is(practice|contrast|arrow|from) || m.marker.base == "use" || m.marker.base == "import"
	switch known := grammar.Know(ws[0].key); {
	case first != nil && first.kind == aCommand || known.Program && (isCalledFor || !known.English):
		name := ws[:1]
		for continuesCommand(name, ws.at(len(name))) {
			name = ws[:len(name)+1]
		}
		return &thing{text: strings.ToLower(name[0].text) + strings.TrimPrefix(plainly(name), name[0].text), kind: aCommand, known: true}, ws[len(name):]
	case first != nil && first.kind != aPath && first.deed == nil:
		return first, ws[1:]
	case first != nil && isCalledFor, isCalledFor && len(ws.upTo(structural)) == 1, len(rivalsOf(ws[0].key)) > 0:
		return &thing{text: ws[0].text}, ws[1:]
	}
	return nil, nil
}

// continuesCommand takes any plain word for a subcommand, or for what a launcher runs.
func continuesCommand(so words, next word) bool {
	isOpen := len(so) == 1 && (grammar.Know(so[0].key).Broad || source.Listed("cargo ruff uv pnpm yarn npm bun npx poetry", so[0].key)) || source.Listed("run exec -m", so[len(so)-1].key)
	return isArgument(next, nil) || isOpen && next.text != "" && next.text[0] < utf8.RuneSelf && !next.is(structural) && !source.Listed(projectWords, next.key)
}

const projectWords = "repo project codebase monorepo workspace workspaces shop house app tree code"

// alternative returns what the user wants in place of what a lesson forbids, or nil.
func (r *reader) alternative(l lesson) *thing {
	for _, m := range append([]remark{l.remark}, r.following(l.remark)...) {
		if t, _ := r.named(m); t != nil && (m.clause == l.clause || len(m.bad) == 0) &&
			!slices.ContainsFunc(l.things, func(bad *thing) bool { return strings.EqualFold(bad.text, t.text) }) {
			return t
		}
	}
	return nil
}

// following returns the remarks after this one up to the next ban, and then the one before it.
func (r *reader) following(m remark) (found []remark) {
	at := slices.IndexFunc(r.remarks, func(other remark) bool { return other.clause == m.clause })
	for _, next := range r.remarks[at+1 : min(len(r.remarks), at+4)] {
		if len(next.bad) > 0 && !next.marker.is(retired) {
			break
		}
		if !next.says(now) || !next.marker.is(verb) { // "now run X" is the next task
			found = append(found, next)
		}
	}
	return append(found, r.remarks[max(at-1, 0):at]...)
}

// stops reports whether a rule would stop what the user asks for.
func (r *reader) stops(rule rules.Rule, good *thing, done breach) bool {
	if good.kind == aCommand {
		return len(rule.ForbidCommand) > 0 && r.stopsCommand(rule, good.text)
	}
	return done.deed != nil && len(rule.Forbid) > 0 && r.stopsCode(rules.NewSet([]rules.Rule{rule}), done.path, good.text)
}

// launcherIn finds "uv run" in "use uv run pytest, not pytest", and the spelling that may stay in "python3, not python".
func launcherIn(good *thing, rule rules.Rule) []string {
	for _, pattern := range rule.ForbidCommand {
		if launcher, _, ok := strings.Cut(good.text+" ", " "+firstWord(pattern)+" "); ok {
			return []string{launcher}
		}
		if areRivals(good.text, pattern) {
			return []string{good.text}
		}
	}
	return nil
}

// rivalsOf returns the other things that do a thing's job.
func rivalsOf(text string) (found []string) {
	text = strings.ToLower(text)
	isIt := func(name string) bool {
		rest, ok := strings.CutPrefix(text, strings.ToLower(name))
		return ok && (rest == "" || strings.ContainsAny(rest[:1], " .(:"))
	}
	for _, family := range loadVocabulary().rivals {
		if slices.ContainsFunc(family.wanted, isIt) {
			found = append(found, slices.DeleteFunc(slices.Clone(family.refused), isIt)...)
		}
	}
	return found
}

func areRivals(good, bad string) bool {
	return slices.Contains(rivalsOf(good), strings.TrimSuffix(bad, "()")) || slices.Contains(rivalsOf(bad), good)
}

// readPractices reads "we use pnpm" as a ban on the rival that the agent has just used.
func (r *reader) readPractices() {
	for _, m := range r.remarks[:min(len(r.remarks), maxRemarks)] {
		if len(r.Drafts) > 0 {
			return
		}
		good, rest := r.named(m)
		if good == nil || len(m.bad) > 0 || m.depends || r.isOneOff(m) || m.afterTask && !m.marker.is(practice) {
			continue
		}
		if m.marker.is(label) && source.Listed(projectWords, rest.at(0).key) {
			rest = rest[1:]
		}
		isMeant := r.Rejected || m.says(lasting|instead) || r.says(custom|forever|objection|wide)
		if len(rest) > 0 && !rest[0].is(preposition) || !isMeant || r.says(never) && !m.says(lasting) && !r.says(vexed) {
			continue
		}
		r.refuseRival(m, good, rest)
	}
}

func (r *reader) refuseRival(m remark, good *thing, rest words) {
	if rest.String() == "for that" || rest.String() == "for everything" {
		rest = nil
	}
	for _, name := range slices.Concat(rivalsOf(good.text), r.launchedBy(good)) {
		m.bad = with("use", append(words{{text: name, key: strings.ToLower(name)}}, rest...))
		m.marker.class |= contrast
		if r.learnIfDone(r.forbid(m, r.ground(m.bad))); len(r.Drafts) > 0 {
			return
		}
	}
	if !m.says(lasting) {
		return
	}
	if r.refuseFaulted(m, good); len(r.Drafts) == 0 && len(rest) == 0 && !r.says(symptom) && good.kind == aCommand {
		l := lesson{remark: m, sentence: "Only use `" + good.text + "`."}
		l.rules = r.rulesOf(l.sentence)
		r.draft(l, nil)
	}
}

// refuseFaulted reads "os.system? subprocess.run, always": the wrong thing stands alone, or with what is wrong with it.
func (r *reader) refuseFaulted(m remark, good *thing) {
	for _, other := range r.around(m) {
		if len(other.words) != 1 && !other.says(fault|retired) && other.at(0).key != "why" {
			continue
		}
		for _, t := range r.mentioned(phrase("use"), other) {
			if t.kind != aPath && (t.kind == aCommand) == (good.kind == aCommand) && !strings.EqualFold(firstWord(t.text), firstWord(good.text)) {
				m.bad = with("use", words{{thing: t}})
				r.learnIfDone(r.forbid(m, m.bad))
			}
		}
	}
}

func (r *reader) learnIfDone(l lesson) {
	if r.wasBroken(l) {
		r.learn(l)
	}
}

// launchedBy finds the pytest that the agent ran bare, when the user asks for "uv run pytest".
func (r *reader) launchedBy(good *thing) []string {
	parts := strings.Fields(good.text)
	for _, d := range r.deeds {
		if good.kind == aCommand && len(parts) > 1 && firstWord(d.line) == parts[len(parts)-1] && !grammar.Know(firstWord(d.line)).Subcommand {
			return parts[len(parts)-1:]
		}
	}
	return nil
}
