package correction

import (
	"slices"
	"strings"

	"worldmodel/internal/source"
)

// remark is what a clause says, in one of a few shapes.
type remark struct {
	*clause
	bad     words // what is forbidden: a verb, its object and where
	good    words // what to use
	allowed words
	marker  word
}

// parse finds a clause's shape. Most have none.
func parse(c *clause) remark {
	ws := c.words
	for ws.at(0).is(remember) {
		ws = ws[1:]
	}
	r := remark{clause: c}
	if c.meant && len(ws) > 0 && !ws[0].is(idiom) && !r.readParticle(ws) && !r.readOnlyIn(ws) {
		r.readByMarker(ws)
	}
	return r
}

func (r *remark) readByMarker(ws words) {
	at := ws.index(frames&^remember | contrast | arrow)
	if over := slices.IndexFunc(ws, func(w word) bool { return w.key == "over" }); at < 0 && over > 0 && len(ws) <= 4 {
		at = over
	}
	if at < 0 {
		r.readOrder(ws)
		return
	}
	lead, rest := ws[:at], ws[at+1:]
	switch r.marker = ws[at]; {
	case r.marker.is(foreign):
		r.bad = ws
	case r.marker.is(banWord):
		r.readBan(lead, rest)
	case r.marker.is(banned | retired | permitted):
		r.readVerdict(lead, rest)
	case r.marker.is(permit):
		if len(lead) == 0 {
			r.allowed = rest
		}
	case r.marker.is(practice|from) || r.marker.prefers():
		r.readPractice(lead, rest)
	case r.marker.is(contrast) && len(ws) == 1 && r.says(lasting): // "not in this repo"
		r.bad = doThat()
	case r.marker.is(arrow):
		r.bad, r.good = with("use", lead), rest
	default:
		r.readContrast(lead, rest)
	}
}

func with(verb string, object words) words { return slices.Concat(words{phrase(verb)}, object) }

// readParticle reads "leave X alone" and "keep X out of P".
func (r *remark) readParticle(ws words) bool {
	at := ws.index(particle)
	switch place := ws[at+1:].without(article | pronoun); {
	case at < 2 || ws[0].key != "keep" && ws[0].key != "leave":
		return false
	case ws[at].key == "alone":
		r.bad = with("edit", ws[1:at])
	case len(place) == 1 && source.Listed(projectWords, place[0].key):
		r.bad, r.tone = with("use", ws[1:at]), r.tone|lasting
	default:
		r.bad = slices.Concat(with("use", ws[1:at]), words{phrase("in")}, place)
	}
	r.marker = phrase("dont")
	return true
}

// readOnlyIn reads "X only belongs in P" and "use X only in P". "Only use X in P" more often means that P has nothing else.
func (r *remark) readOnlyIn(ws words) bool {
	at, place := ws.index(only), ws.index(preposition)
	if at < 1 || place < at || ws[place].key != "in" || ws.has(banWord) || !ws[0].is(use) && !ws[at:place].has(copula) || ws[0].is(subject|practice) {
		return false
	}
	object := slices.DeleteFunc(ws[:at].without(use|copula), func(w word) bool { return w.key == "should" || w.key == "must" })
	r.marker, r.bad = phrase("dont"), slices.Concat(with("use", object), words{phrase("outside")}, ws[place+1:])
	return true
}

func doThat() words { return with("do", words{phrase("that")}) }

// readOrder reads "use X", "it's X", "this is an X repo" and a bare "X".
func (r *remark) readOrder(ws words) {
	first := ws[0]
	switch {
	case first.is(use|run|label) && !strings.HasSuffix(first.key, "ing"):
		r.marker, r.good = first, ws[1:]
	case first.opensStatement() && len(ws) <= 4:
		r.good = ws[1:]
	case len(ws) <= 3 || len(ws) <= 5 && r.says(lasting):
		r.good = ws.without(only)
	case !slices.ContainsFunc(ws[1:], func(w word) bool { return !isUnspaced(w.text) }):
		r.good = ws[:1]
	}
	if first.is(label) && source.Listed(projectWords, ws.at(2).key) || first.is(starter|label) && r.says(now) || ws.has(only) && !first.is(verb) {
		r.tone |= lasting // "this is a pnpm repo", "it's pnpm now", "pnpm only"
	}
	if first.is(verb) && r.sentence&once != 0 || first.class == 0 && r.says(once) {
		r.allowed = ws
	}
}

func (r *remark) readBan(lead, rest words) {
	if end := rest.index(contrast); end > 0 && rest[end].key != "not" { // "never use X instead of Y"
		rest, r.good = rest[:end], rest[end+1:]
	}
	for rest.at(0).key == "be" || rest.at(0).key == "go" && rest.at(1).is(verb) {
		rest = rest[1:]
	}
	switch {
	case r.marker.is(edit):
		rest = with("edit", rest)
	case r.marker.is(use):
		rest = with("use", rest)
	case r.marker.is(no) && r.says(symptom):
		return
	case len(rest) == 0 && !r.marker.is(we|no|modal): // "never again"
		rest = doThat()
	case len(rest) == 1 && rest[0].is(use) && r.says(lasting): // "don't add any more"
		rest = append(rest[:1:1], phrase("it"))
	}
	r.readSubject(lead.without(subject|pause), rest)
}

// readSubject takes what precedes a ban word for a place. Anything else there makes the clause a description.
func (r *remark) readSubject(lead, rest words) {
	switch {
	case len(lead) == 0:
		r.bad = rest
	case lead[0].is(preposition):
		r.bad = slices.Concat(rest, lead)
	case r.marker.is(modal) && len(rest) == 1 && !rest[0].is(verb): // "X should never be edited"
		r.bad = slices.Concat(words{{text: rest[0].text, key: rest[0].key}}, lead.without(article))
	case r.marker.key == "never" && len(lead) == 1 && lead[0].class == 0 && rest.at(0).is(use) && rest[0].key == rest[0].base: // "components never call X"
		r.bad, r.marker.class = slices.Concat(rest, words{phrase("in")}, lead), r.marker.class|we
	case r.marker.is(modal) && !lead.has(pronoun|starter):
		r.bad = slices.Concat(rest, words{phrase("in")}, lead.without(article))
	}
}

// readVerdict reads "X is banned" and "X is fine".
func (r *remark) readVerdict(lead, rest words) {
	switch last := lead.at(len(lead) - 1); {
	case r.marker.is(permitted):
		r.allowed = slices.Concat(lead, rest)
	case r.marker.is(banned) && len(lead) == 1 && lead[0].is(starter):
		r.bad = with("use", words{phrase("it")})
	case len(lead) > 0 && r.marker.is(retired) && (last.is(copula) || lead.at(len(lead)-2).is(copula)):
		r.bad = lead.upTo(copula)
	case len(lead) > 0 && r.marker.is(banned):
		if rest.at(0).key == "by" {
			rest = nil
		}
		if r.bad = slices.Concat(lead.upTo(copula), rest); r.marker.is(edit) {
			r.bad = with("edit", r.bad)
		}
	}
}

// readPractice reads "we use X", "we prefer X over Y" and "we switched from Y to X".
func (r *remark) readPractice(lead, rest words) {
	if lead = lead.without(article | pronoun | pause); len(lead) > 0 && !lead[0].is(preposition) {
		return
	}
	at := slices.IndexFunc(rest, func(w word) bool {
		return w.is(contrast) || r.marker.prefers() && (w.key == "over" || w.key == "to") || r.marker.is(from) && (w.key == "to" || w.key == "with")
	})
	switch {
	case at < 0:
		if r.marker.is(practice) {
			r.good = slices.Concat(rest, lead)
		}
	case r.marker.is(from):
		r.bad, r.good = with("use", slices.Concat(rest[:at], lead)), rest[at+1:]
	default:
		r.contrast(phrase("use"), slices.Concat(rest[:at], lead), rest[at+1:])
	}
}

// readContrast reads "use X, not Y", "it's X not Y", "X not Y" and "instead of Y, use X".
func (r *remark) readContrast(lead, rest words) {
	if at := rest.index(verb); len(lead) == 0 && at > 0 {
		lead, rest = rest[at:], rest[:at]
	}
	lead = lead.without(pause | subject | only)
	var place words
	if at := lead.index(verb); lead.at(0).is(preposition) && at > 0 {
		place, lead = lead[:at], lead[at:]
	}
	if lead.at(0).key == "should" || lead.at(0).key == "must" {
		lead = lead[1:].without(copula)
	}
	switch first := lead.at(0); {
	case len(lead) == 0 && len(rest) == 1: // "not npm"
		r.bad = with("use", rest)
	case first.is(use | run | edit):
		r.contrast(first, slices.Concat(lead[1:], place), rest)
	case first.is(label) || first.opensStatement():
		r.contrast(phrase("use"), lead[1:], rest)
	case r.says(custom) && areRivals(lead.at(len(lead)-1).key, rest.at(0).key): // "all our tools are typer, not argparse"
		r.contrast(phrase("use"), lead[len(lead)-1:], rest)
	case len(lead) <= 4 && !lead.has(copula|starter|pronoun):
		r.contrast(phrase("use"), lead, rest)
	}
}

// contrast gives the wrong thing the place that was named with the right one.
func (r *remark) contrast(deed word, good, bad words) {
	good, bad = good.without(pause), bad.without(pause)
	if len(good) == 0 || len(bad) == 0 {
		return
	}
	if bad[0].is(verb) && len(bad) > 1 && bad[0].key != bad[0].base {
		deed, bad = bad[0], bad[1:]
	}
	r.good = good.upTo(preposition | condition)
	r.bad, r.marker.class = slices.Concat(words{deed}, bad, good[len(r.good):]), r.marker.class|contrast
}
