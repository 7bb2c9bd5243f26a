package grammar

import (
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
	role         Role
	first, final bool     // of the sentences
	made         []*ban   // by the text so far
	excepts      bool     // the next clause is an exception
	area         []string // the folder that the text starts by naming
}

// readSentence returns the context for what follows the sentence, if that is a list.
func (w *walk) readSentence(outer Context) Context {
	text := w.Text
	w.scope, w.before = outer.scope, outer.before
	w.scope.stated = w.scope.stated && w.role == Item
	if !w.first || w.role != Item {
		w.open = nil
	}
	if len(text) > maxSentence || strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") {
		return outer
	}
	if len(w.area) > 0 {
		w.scope.paths = w.area
	}
	if outer.title != "" && w.role != Heading && (w.first && w.role == Item || outer.open == nil) {
		w.Text = outer.title + ": " + text
	}
	tokens := tokenize(text)
	leads := w.final && (w.role == Heading || !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "。") || has(tokens, plural))
	if w.readOrder(tokens) {
		return outer.WithoutBan()
	}
	if w.readRequirement(tokens) {
		return outer.WithoutBan()
	}
	if at := index(tokens, condition); at >= 0 && strings.HasPrefix(strings.ToLower(tokens[at].text), "prefer") {
		w.Why = "it is a preference"
	}
	if opening(tokens).is(verb) && has(tokens, banWord) { // "Use X - never Y" under "Don't"
		w.open = nil
	}
	clauses := splitClauses(tokens)
	for i, c := range clauses {
		if leads && i == len(clauses)-1 {
			c.ends |= colon
		}
		var previous []token
		if i > 0 && c.joined&(comma|and) != 0 && findMarker(clauses[i-1].tokens) < 0 && !opening(clauses[i-1].tokens).is(preposition) {
			previous = clauses[i-1].tokens
		}
		w.readClause(c, previous, w.first && i == 0)
	}
	if w.role == Heading && len(w.bans) == 0 {
		w.instructs = false
	}
	return w.contextBelow(outer, text, tokens, leads)
}

func (w *walk) contextBelow(outer Context, text string, tokens []token, leads bool) Context {
	below := w.Context
	if !leads || len(w.bans) > 0 && below.open == nil {
		below = Context{scope: outer.scope, title: outer.title}
	}
	if w.role != Heading && len(w.area) == 0 {
		below.topic = nil
	}
	isNeutral := !has(tokens, must|permit|banWord) && !opening(tokens).is(verb|imperative) && (w.role != Heading || len(tokens) <= 2)
	if below.open == nil && w.role != Item && isNeutral {
		below.open, below.title = outer.open, outer.title
		if outer.open != nil && w.role == Heading {
			inherited := *outer.open
			inherited.onlyNouns = true
			below.open = &inherited
		}
	} else if below.open == nil && outer.open != nil {
		below.title = ""
	}
	narrows := below.scope.doubt != outer.scope.doubt || !slices.Equal(below.scope.paths, outer.scope.paths)
	if leads && len(text) <= maxTitle && (below.open != outer.open && below.open != nil || narrows || len(below.before) > 0) {
		below.title = strings.TrimRight(text, ":：. ")
	}
	return below
}

func (w *walk) readClause(c clause, previous []token, isFirst bool) {
	tokens := allowOnly(keepOut(c.tokens))
	if c.joined&reason != 0 && !has(tokens, must) && !opening(tokens).is(never|addressee|condition|except) && !has(tokens, banned|retired) {
		return
	}
	if w.readException(tokens) {
		return
	}
	at := findMarker(tokens)
	open := w.open
	if at < 0 && open != nil && completes(open, tokens) {
		if !has(tokens, name) && c.ends&colon != 0 && len(tokens) <= 3 && opening(tokens).known.class == 0 && !w.final {
			return // a label
		}
		tokens, at = slices.Concat([]token{open.marker}, open.verbs, tokens), 0
		w.scope = open.scope
	} else {
		open = nil
	}
	w.open = nil
	if n := len(w.bans); n > 0 && at == 0 && c.joined&(comma|and) != 0 && !has(tokens, verb) && w.bans[n-1].message {
		w.scope.message, w.scope.nowhere = true, w.bans[n-1].nowhere
	}
	if at < 0 {
		w.readStatement(c, isFirst)
		return
	}
	if index(tokens, there) >= 0 {
		w.confineToMentioned()
	}
	reader := banReader{exists: w.exists, scope: w.scope, topic: w.topic, previous: previous, leads: c.ends&colon != 0 && !w.answers(c), alone: isFirst && open == nil && len(w.topic) == 0}
	bans := reader.read(tokens, at)
	if bans[0].marker.is(retired) {
		w.topic, _ = w.topicOf(tokens[:at], false)
	}
	if bans[0].contrasted {
		w.noteNames(tokens[:at], true)
	}
	for _, b := range bans {
		w.keep(b, open)
	}
}

// answers reports whether a clause is a lone ban word after a name, as in "`git stash`: never".
func (w *walk) answers(c clause) bool {
	return len(c.tokens) == 1 && !isMark(c.tokens[0]) && c.joined&(colon|pause) != 0 && len(w.topic) > 0 && !strings.HasSuffix(w.Text, ":")
}

// confineToMentioned reads "there" as the one folder that the text has named, or that its heading is about.
func (w *walk) confineToMentioned() {
	folders := slices.DeleteFunc(slices.Clone(w.paragraph.names), func(t token) bool { return !isArea(t, w.exists) || !isFolder(t.text) })
	if len(folders) == 1 {
		w.scope.confine([]item{{name: folders[0]}}, w.exists)
	} else if len(w.scope.paths) == 0 {
		w.scope.doubts(`no path is known for "there"`)
	}
}

func (w *walk) keep(b, open *ban) {
	if b.open {
		w.open = b
		return
	}
	if open != nil {
		for i := range b.objects {
			b.objects[i].class |= open.objects[0].class
			if b.objects[i].kind == "" {
				b.objects[i].kind = open.objects[0].kind
			}
		}
		if !slices.ContainsFunc(b.objects, item.isNamed) && len(b.verbs) == len(open.verbs) && len(w.bans) == 0 {
			defer func() { w.open = w.reopened(open, b) }()
		}
	}
	b.paragraph = w.paragraph
	b.described = b.described || b.marker.is(no) && !w.first && !w.paragraph.recommends && allUnnamed(b.objects)
	w.bans = append(w.bans, b)
	if len(w.made) < maxWanted {
		w.made = append(w.made, b)
	}
}

// reopened lets the ban over a list reach past an item's label, as in "Git: `git stash`".
func (w *walk) reopened(open, label *ban) *ban {
	if len(label.objects) != 1 || len(label.objects[0].unknown) > 2 || !strings.Contains(w.Text[len(w.title):], ": `") || strings.Contains(w.Text, "→") {
		return nil
	}
	again := *open
	again.onlyNouns = true
	return &again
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
		return needsVerb && !open.onlyNouns && (open.marker.is(never) || first.deed() != using)
	}
	return true
}

// readStatement reads a clause that forbids nothing.
func (w *walk) readStatement(c clause, isFirst bool) {
	first := opening(c.tokens)
	isOrder := first.is(verb|imperative) && !first.is(name) && len(c.tokens) > 1 && !strings.HasSuffix(first.text, "ing") && !strings.HasSuffix(first.text, "ed")
	w.instructs = w.instructs || isOrder && (c.ends&colon == 0 || len(c.tokens) > 2) || has(c.tokens, must) && len(c.tokens) > 1 || first.is(only|condition) && has(c.tokens, verb) && !first.is(preposition)
	w.paragraph.recommends = w.paragraph.recommends || first.deed() == using || has(c.tokens, must)
	w.paragraph.redirects = w.paragraph.redirects || isOrder && (first.deed() == editing || has(c.tokens, must))
	w.noteNames(c.tokens, isOrder || has(c.tokens, must) || onlyNames(c.tokens))
	if c.ends&colon != 0 || first.is(preposition) && c.ends&comma != 0 || isFirst && c.ends&pause != 0 && first.is(name) {
		w.scope.label(c.tokens, w.exists)
	}
	if isFirst && isArea(first, w.exists) && isFolder(first.text) {
		w.area = []string{w.exists.glob(first.text)}
		w.scope.paths = w.area
	}
	if topic, changes := w.topicOf(c.tokens, isOrder); changes {
		w.topic = topic
	}
}

func (w *walk) noteNames(tokens []token, recommended bool) {
	ordered := opening(tokens).is(verb|must) && !has(tokens, condition|to)
	for _, t := range tokens {
		for _, named := range append([]token{t}, t.aside...) {
			if !named.is(name) {
				continue
			}
			if len(w.paragraph.names) < maxWanted {
				w.paragraph.names = append(w.paragraph.names, named)
				if recommended && has(tokens, verb|imperative) {
					w.paragraph.instead = append(w.paragraph.instead, named)
				}
			}
			if recommended {
				w.wanted.add(named, ordered, w.paragraph)
			}
		}
	}
}

// topicOf returns what a later pronoun would stand for. A source, a tool and what one is told to use are never that.
func (w *walk) topicOf(tokens []token, isOrder bool) (topic []item, changes bool) {
	p := takeApart(tokens)
	groups := [][]token{p.head}
	for _, ph := range p.phrases {
		if ph.lead.is(in) || ph.lead.is(to) && !opening(ph.tokens).is(name) {
			groups = append(groups, ph.tokens)
		}
	}
	if isOrder {
		return nil, has(tokens, name)
	}
	for _, group := range groups {
		items := slices.DeleteFunc(listItems(group, false), func(it item) bool { return !it.isNamed() && len(it.aside) == 0 })
		switch {
		case len(items) == 0:
		case len(topic) > 0 || slices.ContainsFunc(items, func(it item) bool { return has(it.unknown, name) }):
			return nil, true
		default:
			topic = items
		}
	}
	if first := opening(tokens); len(topic) == 0 && first.is(place) && len(w.topic) == 0 {
		topic = []item{{places: []token{first}}}
	}
	return topic, len(topic) > 0
}
