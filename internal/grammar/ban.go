package grammar

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ban is what one clause forbids.
type ban struct {
	scope
	marker     token
	verbs      []token
	objects    []item
	companions []token // the flags, programs and branches that go with a command
	setting    []token // what else is said in "Log with X, not Y"
	leadUp     int     // the words of its sentence before its marker
	contrasted bool
	bare       bool // it says "directly" or the like
	described  bool // the clause may just as well describe how things are
	refers     bool // its objects were named before it
	onlyNouns  bool // of an open ban: an item that starts with a verb stands by itself
	open       bool // its objects are still to come
	paragraph  *paragraph
}

func (b *ban) deeds() []deed {
	if d := b.marker.deed(); d != "" {
		return []deed{d}
	}
	var deeds []deed
	for _, v := range b.verbs {
		deeds = append(deeds, v.deed())
	}
	if len(deeds) == 0 {
		return []deed{""}
	}
	return deeds
}

// isSoft reports whether the ban only sets one thing against another, with no word that forbids.
func (b *ban) isSoft() bool { return b.contrasted && !b.marker.is(never) }

func (b *ban) does(d deed) bool { return slices.Contains(b.deeds(), d) }

func (b *ban) takesFiles() bool {
	return slices.ContainsFunc(b.deeds(), func(d deed) bool { return d.takesFiles() || d == creating })
}

// findMarker returns the offset of the word that forbids, or -1.
func findMarker(tokens []token) int {
	at := index(tokens, banWord)
	if at < 0 {
		at = index(tokens, contrast)
	}
	if at < 0 {
		if at = index(tokens, retired); at < 1 || !tokens[at-1].is(copula) {
			return -1
		}
	}
	for isMark(tokens[at]) && opening(tokens[at+1:]).is(banWord) {
		at += 1 + index(tokens[at+1:], banWord)
	}
	if !forbids(tokens[:at], tokens[at], tokens[at+1:]) {
		return -1
	}
	return at
}

func forbids(left []token, marker token, right []token) bool {
	prior := token{}
	if len(left) > 0 {
		prior = left[len(left)-1]
	}
	switch {
	case prior.is(contrast) && !prior.is(banWord): // "is not banned"
		return false
	case marker.is(contrast) && !marker.is(never):
		return !prior.is(copula) && (has(right, name) || opening(right).known.class != 0)
	}
	return !marker.is(nounal) || prior.text != "to" || !has(left, verb|imperative|name) // "use X to avoid Y"
}

func isMark(t token) bool {
	r, _ := utf8.DecodeRuneInString(t.text)
	return unicode.Is(unicode.So, r)
}

// banReader reads the bans of one clause.
type banReader struct {
	exists   Exists
	scope    scope
	topic    []item  // what a pronoun stands for
	previous []token // the clause before, if only a comma is between
	leads    bool    // a colon or a list follows
	alone    bool    // nothing comes before it in its paragraph
}

func (r banReader) read(tokens []token, at int) []*ban {
	marker, left, right := tokens[at], slices.DeleteFunc(slices.Clone(tokens[:at]), isMark), tokens[at+1:]
	if marker.is(contrast) && (!marker.is(never) || has(left, name) && has(right, name)) {
		if end := index(right, comma); len(left)+len(r.previous) == 0 && end >= 0 { // "Instead of X, use Y"
			left, right = right[end+1:], right[:end]
		}
		return []*ban{r.readContrast(marker, slices.Concat(r.previous, left), right)}
	}
	if marker.is(retired) {
		right = nil // "... is generated from X"
	}
	right = upTo(right, contrast)
	if len(left) == 0 && r.namesRival(marker, right) {
		return []*ban{r.readContrast(marker, r.previous, right)}
	}
	var bans []*ban
	for _, run := range splitVerbs(right) {
		bans = append(bans, r.readPlain(marker, left, run))
	}
	for _, b := range bans[:len(bans)-1] { // what ends the last may be meant for all
		final := bans[len(bans)-1]
		b.doubts(final.doubt)
		b.except, b.aims, b.motives = final.except, final.aims, final.motives
		if final.stated && !b.stated && b.takesFiles() == final.takesFiles() {
			b.paths, b.stated = final.paths, true
		}
	}
	return bans
}

// splitVerbs cuts "edit X or run Y" in two, and leaves "read or edit X" whole.
func splitVerbs(tokens []token) [][]token {
	var runs [][]token
	start := 0
	for i, t := range tokens {
		next := opening(tokens[i+1:])
		isVerb := next.is(verb) && !next.is(noun) && next.known.class&broad == 0 // "sed or cat"
		if t.is(conjunction) && isVerb && has(tokens[start:i], ^(verb|filler|conjunction)) && !has(tokens[start:i], condition) {
			runs, start = append(runs, tokens[start:i]), i+1
		}
	}
	return append(runs, tokens[start:])
}

func (r banReader) readPlain(marker token, left, right []token) *ban {
	if marker.is(no) {
		right = without(right, permit) // "no X allowed"
	}
	l, p := takeApart(left), takeApart(right)
	b := &ban{scope: r.scope, marker: marker, verbs: slices.Concat(l.verbs, p.verbs)}
	expectsName := marker.is(banned) || len(b.verbs) > 0 && !b.takesFiles() || marker.deed() == using
	subject := listItems(l.head, expectsName)
	b.objects = listItems(p.head, expectsName)
	switch {
	case r.objectComesFirst(b, left, right) && (!allBlank(subject) || len(l.phrases) > 0):
		b.objects = subject
	case !allBlank(subject):
		b.takeSubject(subject, r.exists)
	case len(b.objects) == 0:
		b.objects = subject
	}
	if b.describes(left, right) {
		b.described = true
		b.doubts("it describes")
	}
	if b.takesFiles() && len(l.head) > 0 && len(l.phrases) > 0 && len(p.head) > 0 && !marker.is(last|banned) && opening(p.head).text != "" {
		b.doubts("it is about what a program does") // "code in X must not write files"
	}
	if strings.EqualFold(opening(left).text, "they") && !allBlank(b.objects) {
		b.doubts("no path is known for its subject")
	}
	if !b.takesFiles() {
		b.setting = unknownPlaces(r.previous)
	}
	b.checkAdverbs(right)
	b.attach(b.objectsFromPhrases(slices.Concat(l.phrases, p.phrases)), r.exists)
	r.resolve(b)
	b.checkObjects()
	return b
}

// unknownPlaces finds what "return data from loaders, don't use X" confines X to.
func unknownPlaces(tokens []token) (words []token) {
	for _, p := range takeApart(tokens).phrases {
		if p.lead.is(in|from) && !has(p.tokens, name) {
			words = append(words, readItem(p.tokens, false).unknown...)
		}
	}
	return words
}

// describes sees "X is never called", "it uses no X" and "we banned X".
func (b *ban) describes(left, right []token) bool {
	if b.marker.is(banned | retired) {
		return b.marker.text == "banned" && opening(right).is(name)
	}
	if b.marker.is(no) && has(right, must) { // "no X required"
		return true
	}
	if b.marker.text == "never" && len(right) == 1 && b.does(running) && len(left) > 0 && left[len(left)-1].is(name) { // "X and Y never run"
		return true
	}
	return has(left, copula) && (!b.takesFiles() || b.does(reading)) ||
		strings.EqualFold(b.marker.text, "no") && has(left, verb) && !opening(left).is(verb|addressee)
}

// checkAdverbs doubts a ban with an unknown word before its verb, as in "never silently overwrite".
func (b *ban) checkAdverbs(right []token) {
	adverbs := upTo(right, verb)
	if len(adverbs) < len(right) && !b.marker.is(nounal|last) && !has(adverbs, name|preposition|evasion) && len(readItem(adverbs, false).unknown) > 0 {
		b.doubts("it depends on " + spell(adverbs))
	}
}

func (r banReader) objectComesFirst(b *ban, left, right []token) bool {
	if !allBlank(b.objects) || b.marker.is(no) {
		return false
	}
	isPassive := has(left, copula) || slices.ContainsFunc(right, func(t token) bool { return t.text == "be" })
	return b.marker.is(banned|retired) && (len(b.objects) == 0 || !has(right, name)) || isPassive || b.marker.is(last) && len(b.objects) == 0 && !has(right, name) ||
		len(b.objects) == 0 && !has(right, preposition) && !r.leads
}
