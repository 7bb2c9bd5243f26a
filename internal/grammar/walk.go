package grammar

import (
	"cmp"
	"slices"
	"strings"
)

// maxTitle is the most bytes of a heading or lead-in that a sentence is shown with.
const maxTitle = 120

// walk goes through the clauses of one text. Its Context is that of the next clause.
type walk struct {
	*Reader
	*statement
	Context
	paragraph    *paragraph
	said         string // the sentence without a title
	topicFrom    string // the sentence that named the topic
	role         Role
	first, final bool     // of the sentences
	made         []*ban   // by the text so far
	excepts      bool     // the next clause is an exception
	wordsRead    int      // of the sentence, before the clause in hand
	area         []string // the folder that the text starts by naming
}

// readSentence returns the context for what follows the sentence, if that is a list.
func (w *walk) readSentence(text string, outer Context) Context {
	w.begin(text, outer)
	if len(text) > maxSentence {
		w.instructs, w.Why = MayForbid(text), "it is longer than 1,200 bytes; split it"
		return outer
	}
	if strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") {
		return outer
	}
	tokens := tokenize(text)
	if w.readOrder(tokens) || w.readRequirement(tokens) {
		return outer.WithoutBan()
	}
	if at := index(tokens, condition); at >= 0 && strings.HasPrefix(strings.ToLower(tokens[at].text), "prefer") {
		w.Why = "it is a preference"
	}
	w.hangs = opening(tokens).is(condition) && !opening(tokens).is(before) && w.Why == ""
	w.paragraph.hangs = w.paragraph.hangs || w.hangs
	if opening(tokens).is(verb) && has(tokens, banWord) { // "Use X - never Y" under "Don't"
		w.open = nil
	}
	isClosed := strings.HasSuffix(text, ".") || strings.HasSuffix(text, "。")
	leads := w.final && (w.role == Heading || !isClosed || has(tokens, plural))
	w.readClauses(splitClauses(soIs(tokens)), leads)
	w.instructs = w.instructs && w.role != Heading
	return w.contextBelow(outer, tokens, leads)
}

func (w *walk) begin(text string, outer Context) {
	w.said, w.Text = text, text
	w.scope, w.before = outer.scope, outer.before
	w.scope.stated = w.scope.stated && w.role == Item
	completesTitle := w.first && w.role == Item
	if !completesTitle {
		w.open = nil
	}
	if len(w.area) > 0 {
		w.scope.paths = w.area
	}
	if outer.title != "" && w.role != Heading && (completesTitle || outer.open == nil) {
		w.Text = outer.title + ": " + text
	}
}

func (w *walk) readClauses(clauses []clause, leads bool) {
	var previous []token
	w.wordsRead = 0
	for i, c := range clauses {
		if leads && i == len(clauses)-1 {
			c.ends |= colon
		}
		if c.joined&(comma|and) == 0 || findMarker(previous) >= 0 || isFronted(previous) {
			previous = nil
		}
		w.readClause(c, previous, w.first && i == 0)
		w.noteScene(c.tokens)
		previous, w.wordsRead = c.tokens, w.wordsRead+len(c.tokens)
	}
}

func (w *walk) contextBelow(outer Context, tokens []token, leads bool) Context {
	below := w.Context
	if !leads || len(w.bans) > 0 && below.open == nil {
		below = Context{scope: outer.scope, title: outer.title}
	}
	if w.role != Heading && len(w.area) == 0 {
		below.topic = nil
	}
	governs := below.open != nil || len(below.before) > 0 || below.scope.doubt != outer.scope.doubt || below.scope.part != outer.scope.part ||
		!slices.Equal(below.scope.paths, outer.scope.paths)
	if below.open == nil && outer.open != nil {
		if below.open = w.passOn(outer.open, tokens); below.open == nil {
			below.title = ""
		}
	}
	if leads && governs && len(w.said) <= maxTitle {
		below.title = strings.TrimRight(w.said, ":：. ")
	}
	return below
}

// passOn returns the ban of a heading if it reaches past this text: a remark, or a short heading such as "Git".
func (w *walk) passOn(open *ban, tokens []token) *ban {
	switch {
	case w.role == Item || has(tokens, must|permit|banWord) || opening(tokens).is(verb|imperative):
		return nil
	case w.role == Paragraph:
		return open
	case len(tokens) > 2:
		return nil
	}
	return open.forNouns()
}

func (b *ban) forNouns() *ban {
	narrower := *b
	narrower.onlyNouns = true
	return &narrower
}

func (w *walk) readClause(c clause, previous []token, isFirst bool) {
	tokens := asBan(c.tokens)
	onlyExplains := c.joined&reason != 0 && !has(tokens, must|banned|retired) && !opening(tokens).is(never|addressee|condition|except)
	if onlyExplains || w.readException(tokens) {
		return
	}
	at, open := findMarker(tokens), w.open
	if w.open = nil; at < 0 && open != nil && completes(open, tokens) {
		tokens, at, w.scope = slices.Concat([]token{open.marker}, open.verbs, tokens), 0, open.scope
	} else {
		open = nil
	}
	if at < 0 {
		w.readStatement(c, isFirst)
		return
	}
	w.inheritPlace(c, tokens)
	if opening(tokens).is(example) {
		w.scope.doubts("it is an example")
	}
	reader := banReader{
		exists: w.exists, scope: w.scope, topic: w.topic, previous: previous,
		leads: c.ends&colon != 0 && !w.answers(c), alone: isFirst && open == nil && len(w.topic) == 0,
	}
	for _, b := range reader.read(tokens, at) {
		if b.marker.is(retired) {
			w.topic, _ = w.topicOf(tokens[:at], false)
			w.topicFrom = w.said
		} else if b.contrasted {
			w.noteNames(tokens[:at], true)
		}
		b.bare, b.leadUp = has(tokens, bare), w.wordsRead+at
		w.keep(b, open)
	}
	if tokens[0].is(in) && open == nil { // "In P there is no X; never Y"
		w.scope.label(upTo(tokens, banWord|copula|comma|addressee), w.exists)
	}
}

// inheritPlace finds the place that a ban leaves unsaid, or calls "there".
func (w *walk) inheritPlace(c clause, tokens []token) {
	if n := len(w.bans); n > 0 && c.joined&(comma|and) != 0 && !has(tokens, verb) && w.bans[n-1].message {
		w.scope.message, w.scope.nowhere = true, w.bans[n-1].nowhere
	}
	if !has(tokens, there) {
		return
	}
	areas := slices.DeleteFunc(slices.Clone(w.paragraph.names), func(t token) bool { return !isArea(t, w.exists) })
	if elsewhere := tokens[index(tokens, there)]; strings.Contains(elsewhere.text, "else") {
		place := item{}
		if len(areas) == 1 {
			place.name = areas[0]
		}
		w.scope.exempt(phrase{lead: elsewhere}, []item{place}, w.exists)
		return
	}
	if folders := slices.DeleteFunc(areas, func(t token) bool { return !isFolder(t.text) }); len(folders) == 1 {
		w.scope.confine([]item{{name: folders[0]}}, w.exists)
	} else if len(w.scope.paths) == 0 {
		w.scope.doubts(`no path is known for "there"`)
	}
}

// answers reports whether a clause is a lone ban word after a name, as in "`git stash`: never".
func (w *walk) answers(c clause) bool {
	return len(c.tokens) == 1 && !isMark(c.tokens[0]) && c.joined&(colon|pause) != 0 && len(w.topic) > 0 && !strings.HasSuffix(w.Text, ":")
}

// keep records a ban. open is the one that its clause completes, if any.
func (w *walk) keep(b, open *ban) {
	if b.open {
		w.open = b
		return
	}
	if open != nil {
		for i := range b.objects {
			b.objects[i].class |= open.objects[0].class
			b.objects[i].kind = cmp.Or(b.objects[i].kind, open.objects[0].kind)
		}
		if len(w.bans) == 0 && len(b.verbs) == len(open.verbs) && w.isLabel(b.objects) {
			w.open = open.forNouns()
		}
	}
	if b.refers && w.Text == w.said && w.topicFrom != "" && w.topicFrom != w.said {
		w.Text = w.topicFrom + " " + w.said
	}
	w.soften(b)
	if len(b.paths) == 0 {
		b.part = cmp.Or(b.part, w.paragraph.scene)
	}
	b.paragraph = w.paragraph
	b.described = b.described || b.marker.is(no) && !w.first && !w.paragraph.recommends && allUnnamed(b.objects)
	w.bans = append(w.bans, b)
	if len(w.made) < maxWanted {
		w.made = append(w.made, b)
	}
}

// soften doubts a ban in a sentence that starts with a condition, and a mild one after a preference or such a sentence.
func (w *walk) soften(b *ban) {
	if w.prefers && (b.marker.is(nounal) || b.isSoft()) {
		b.doubts("it is a preference")
	}
	if w.hangs || w.paragraph.hangs && !b.isFirm() {
		b.doubts("it depends on a condition before it")
	}
}

// isLabel reports whether an item's first words only label what is forbidden, as in "Git: `git stash`".
func (w *walk) isLabel(objects []item) bool {
	return len(objects) == 1 && allUnnamed(objects) && len(objects[0].unknown) <= 2 && strings.Contains(w.said, ": `") && !strings.Contains(w.said, "→")
}

func allUnnamed(items []item) bool { return !slices.ContainsFunc(items, item.isNamed) }

// completes reports whether a clause is the object of a ban above it, rather than an instruction of its own.
func completes(open *ban, tokens []token) bool {
	first := opening(tokens)
	if has(tokens, must|permit) {
		return false
	}
	if first.is(verb|imperative) && !first.is(name) && !strings.HasSuffix(first.text, "ing") && first.known.class == 0 {
		needsVerb := len(open.verbs) == 0 || len(open.verbs) == 1 && strings.EqualFold(open.verbs[0].text, "do")
		return needsVerb && !open.onlyNouns && (open.marker.is(never) || first.deed() != using || isInfinitive(first.text))
	}
	return true
}

// isInfinitive reports whether a verb need not be an order, as Spanish "usar" and any Chinese verb need not.
func isInfinitive(verb string) bool {
	return strings.HasSuffix(verb, "ar") || strings.ContainsFunc(verb, isUnspaced)
}
