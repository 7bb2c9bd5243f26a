package grammar

import (
	"slices"
	"strings"
)

// readStatement reads a clause that forbids nothing.
func (w *walk) readStatement(c clause, isFirst bool) {
	first, isOrder, obliges := opening(c.tokens), isImperative(c.tokens), has(c.tokens, must)
	w.instructs = w.instructs || instructs(c)
	w.paragraph.recommends = w.paragraph.recommends || first.deed() == using || obliges
	w.paragraph.redirects = w.paragraph.redirects || isOrder && (first.deed() == editing || obliges)
	w.noteNames(c.tokens, isOrder || obliges || onlyNames(c.tokens))
	if object := opening(c.tokens[1:]); isOrder && strings.EqualFold(c.tokens[0].text, "use") && object.ticked {
		w.wanted.used[object.text] = true
	}
	if strings.EqualFold(first.text, "prefer") && c.ends&colon == 0 {
		w.prefers = true
	} else if labelsTheRest(c, isFirst) {
		w.scope.label(c.tokens, w.exists)
	}
	if isFirst && isArea(first, w.exists) && isFolder(first.text) {
		w.area = []string{w.exists.glob(first.text)}
		w.scope.paths = w.area
	}
	if topic, changes := w.topicOf(c.tokens, isOrder); changes {
		w.topic, w.topicFrom = topic, w.said
	}
}

func isImperative(tokens []token) bool {
	first := opening(tokens)
	return first.isVerb() && len(tokens) > 1 && !strings.HasSuffix(first.text, "ing") && !strings.HasSuffix(first.text, "ed")
}

func instructs(c clause) bool {
	first := opening(c.tokens)
	return isImperative(c.tokens) && (c.ends&colon == 0 || len(c.tokens) > 2 || has(c.tokens, name)) || has(c.tokens, must) && len(c.tokens) > 1 ||
		(first.is(only) || strings.EqualFold(first.text, "prefer")) && len(c.tokens) > 2
}

func labelsTheRest(c clause, isFirst bool) bool {
	first := opening(c.tokens)
	return c.ends&colon != 0 || first.is(preposition) && c.ends&(comma|pause) != 0 || isFirst && c.ends&pause != 0 && first.is(name)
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
		if ph.lead.is(in) || ph.lead.is(example) && allBlank(listItems(p.head, false)) || ph.lead.is(to) && !opening(ph.tokens).is(name) {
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
