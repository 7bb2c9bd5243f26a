package correction

import (
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/command"
	"worldmodel/internal/grammar"
	"worldmodel/internal/rules"
	"worldmodel/internal/source"
)

// Permit is something that the user allows, for this conversation or for good.
type Permit struct {
	Quote string
	// Stopped says that it is whatever was last stopped, as in "you can do that this once".
	Stopped bool

	forGood bool
	bans    []rules.Rule // what would forbid it
	files   []string     // words for the files that may be changed or read
	reads   bool
	root    string
}

func (r *reader) readPermits() {
	for _, m := range r.remarks[:min(len(r.remarks), maxRemarks)] {
		forGood := m.sentence&oneoff == 0 && (m.sentence&forever != 0 || m.says(lasting) && !m.says(vexed))
		switch good, rest := r.named(m); {
		case m.depends:
		case len(m.allowed) > 0:
			r.permit(m, m.allowed, forGood)
		case good != nil && r.asksFor(m, rest):
			r.permit(m, with("use", words{{thing: good}}), forGood && len(rest) == 0 && !m.bad.has(preposition))
		}
	}
}

// asksFor tells "use X" and "we use X now" from "we use X in two places", which may be why X has to go.
func (r *reader) asksFor(m remark, rest words) bool {
	if m.marker.is(practice) {
		return len(rest) == 0 && m.marker.is(lasting) && (slices.Contains(r.taught, m.quote) || m.says(now|here|wide) || r.says(forever|objection))
	}
	return m.at(0).base == "use" && (len(m.bad) == 0 || m.marker.is(contrast))
}

func (r *reader) permit(m remark, allowed words, forGood bool) {
	object := r.ground(allowed)
	p := Permit{Quote: m.quote, forGood: forGood && !object.has(preposition), root: r.Root, reads: object[0].is(read)}
	if isPointer(object) {
		p.Stopped = m.sentence&once != 0
	} else {
		m.marker = phrase("no")
		if p.bans = r.forbid(m, object).rules; len(p.bans) == 0 && !object[0].is(edit|read) {
			p.bans = r.forbid(m, object.upTo(preposition|condition)).rules
		}
	}
	if !object[0].is(edit | read) { // "dist/ is fine" only says that nothing is wrong there
		p.bans = slices.DeleteFunc(p.bans, func(ban rules.Rule) bool { return len(ban.ForbidWrite) > 0 && !object[0].is(verb) })
	} else {
		for _, w := range allowed.upTo(condition).without(structural | verb) {
			if !source.Listed("file files folder directory config configuration settings", w.key) {
				p.files = append(p.files, strings.TrimSuffix(strings.Trim(w.key, "/"), "s"))
			}
		}
	}
	if p.Stopped || len(p.bans)+len(p.files) > 0 {
		r.Permits = append(r.Permits, p)
	}
}

// Allows reports whether a rule forbids what the user allows.
func (p Permit) Allows(rule rules.Rule) bool {
	globs := rule.ForbidWrite
	if p.reads {
		globs = rule.ForbidRead
	}
	isNamed := func(glob string) bool {
		return !slices.ContainsFunc(p.files, func(name string) bool { return len(name) < 3 || !strings.Contains(strings.ToLower(glob), name) })
	}
	return len(p.files) > 0 && slices.ContainsFunc(globs, isNamed) ||
		slices.ContainsFunc(p.bans, func(ban rules.Rule) bool { return undoes(ban, rule) || p.isPartOf(ban, rule) })
}

// Retires reports whether the user has said the opposite of a learned rule, and for good.
func (p Permit) Retires(rule rules.Rule) bool {
	return p.forGood && rule.Origin != rules.Written && rule.Origin != rules.Prose && slices.ContainsFunc(p.bans, func(ban rules.Rule) bool { return undoes(ban, rule) })
}

// undoes reports whether allowing what ban forbids allows all of one thing that the rule forbids.
func undoes(ban, rule rules.Rule) bool {
	if len(ban.Containing) != len(rule.Containing) || len(ban.Containing) > 0 && !strings.EqualFold(ban.Containing[0], rule.Containing[0]) {
		return false
	}
	isSame := func(a, b string) bool { return strings.EqualFold(strings.Trim(a, "./(*@"), strings.Trim(b, "./(*@")) }
	return anyPair(ban.ForbidCommand, rule.ForbidCommand, func(allowed, forbidden string) bool {
		isWholeProgram := !strings.Contains(allowed, " ") && !grammar.Know(allowed).Broad && !strings.Contains(forbidden, " -") && len(strings.Fields(forbidden)) <= 2
		return covers(allowed, forbidden) && (isWholeProgram || covers(forbidden, allowed))
	}) || anyPair(slices.Concat(ban.Forbid, ban.ForbidImport, ban.ForbidRegex), slices.Concat(rule.Forbid, rule.ForbidImport, rule.ForbidRegex), isSame) ||
		anyPair(ban.ForbidWrite, rule.ForbidWrite, isSame) || anyPair(ban.ForbidRead, rule.ForbidRead, isSame)
}

// isPartOf reports whether what ban forbids is one case of what the rule does.
func (p Permit) isPartOf(ban, rule rules.Rule) bool {
	var a action.Action
	for _, glob := range ban.ForbidWrite {
		a.Changes = append(a.Changes, action.Change{Path: filepath.Join(p.root, glob), Existed: rule.Only != "new", Opaque: true})
	}
	for _, glob := range ban.ForbidRead {
		a.Reads = append(a.Reads, filepath.Join(p.root, glob))
	}
	files := rules.Rule{ForbidWrite: rule.ForbidWrite, ForbidRead: rule.ForbidRead, Only: rule.Only}
	return len(rule.Containing) == 0 && anyPair(rule.ForbidCommand, ban.ForbidCommand, covers) ||
		len(a.Changes)+len(a.Reads) > 0 && len(rules.NewSet([]rules.Rule{files}).Review(a, rules.Scope{Root: p.root})) > 0
}

func anyPair(left, right []string, test func(a, b string) bool) bool {
	return slices.ContainsFunc(left, func(a string) bool { return slices.ContainsFunc(right, func(b string) bool { return test(a, b) }) })
}

// covers reports whether a ban on one command stops another.
func covers(wide, narrow string) bool {
	pattern, err := command.Parse(wide)
	args := strings.Fields(narrow)
	return wide == narrow || err == nil && len(args) > 0 && pattern.Matches(command.NewCall(action.Command{Args: args}, ""))
}
