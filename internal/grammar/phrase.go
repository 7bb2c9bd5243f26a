package grammar

import (
	"slices"
	"strings"
)

// phrase is a preposition and what it governs. The subject and the object have none.
type phrase struct {
	lead   token
	tokens []token
}

func (p phrase) spell() string {
	if p.lead.text == "" {
		return spell(p.tokens)
	}
	return spell(append([]token{p.lead}, p.tokens...))
}

// parts is a stretch of a clause, taken apart in a way that holds for any order of verb and object.
type parts struct {
	verbs   []token
	head    []token // what no preposition governs
	phrases []phrase
}

func takeApart(tokens []token) parts {
	var p parts
	open := false // the last phrase takes the next token
	for i, t := range tokens {
		var current *phrase
		if open {
			current = &p.phrases[len(p.phrases)-1]
		}
		switch {
		case t.is(follows):
			p.govern(t, open)
			open = false
		case open && current.swallows(t):
			current.tokens = append(current.tokens, t)
		case t.is(verb) && p.takesVerb(t, tokens[i+1:], current):
			p.verbs, open = append(p.verbs, t), false
		case t.is(preposition) && !t.is(name):
			if !open || len(current.tokens) > 0 && !current.lead.is(except) || !t.is(in|purpose|from) {
				p.phrases = append(p.phrases, phrase{lead: t})
			}
			open = true
		case open && (!t.is(name) || len(current.tokens) == 0 || !current.tokens[len(current.tokens)-1].ticked):
			current.tokens = append(current.tokens, t)
		default:
			p.head, open = append(p.head, t), false
		}
	}
	return p
}

// govern gives a postposition the words before it.
func (p *parts) govern(t token, open bool) {
	if open {
		p.phrases[len(p.phrases)-1].lead = t
		return
	}
	tokens := p.head
	if t.is(before) {
		tokens, p.verbs = append(tokens, p.verbs...), nil
	}
	p.phrases, p.head = append(p.phrases, phrase{lead: t, tokens: tokens}), nil
}

// swallows reports whether a phrase goes on over a verb or a preposition, as "to work around a bug in it" does.
func (p *phrase) swallows(t token) bool {
	isAim := p.lead.is(to|purpose|before) && (len(p.tokens) == 0 || !opening(p.tokens).is(name|place|step))
	return p.lead.is(condition) && !p.lead.is(before) || t.is(verb) && (isAim || t.is(step) && p.lead.is(before))
}

// takesVerb tells a verb from the same word as a noun ("`eval` calls"), an adjective or a preposition ("using").
func (p *parts) takesVerb(t token, rest []token, current *phrase) bool {
	switch {
	case t.is(with | example):
		return len(p.verbs) == 0 && !slices.ContainsFunc(p.head, func(t token) bool { return !t.is(filler) })
	case t.known.class != 0 && t.known.kind() != common: // "print" is a verb only beside another
		return len(p.verbs) > 0 && len(p.head) > 0 && p.head[len(p.head)-1].is(conjunction) && !has(p.head, name) || opening(rest).is(name)
	case t.is(existing):
		return len(p.verbs) == 0 && current == nil && opening(rest).text == ""
	case t.is(noun):
		return current == nil && (!has(p.head, name) || opening(rest).is(name))
	case current != nil:
		return len(current.tokens) > 0 && !current.lead.is(example)
	}
	return true
}

// item is one thing in a list: a name, or words that may describe one.
type item struct {
	name    token   // its text is empty if the item has none
	class   class   // of all its words
	kind    kind    // as its noun says
	places  []token // words for some of the project's files
	unknown []token
	aside   []token // the names in brackets after it
}

func (it item) isNamed() bool { return it.name.text != "" }

// isBlank reports whether the item says no more than "anything" or "the files".
func (it item) isBlank() bool {
	return !it.isNamed() && len(it.unknown)+len(it.places)+len(it.aside) == 0
}

// listItems splits a list. With expectsName, a known name counts even where it could be an ordinary word.
func listItems(tokens []token, expectsName bool) []item {
	var items []item
	for len(tokens) > 0 {
		end := index(tokens, conjunction)
		if end < 0 {
			end = len(tokens)
		}
		if it := readItem(tokens[:end], expectsName); it.class&^filler != 0 || len(it.unknown) > 0 {
			items = append(items, it)
		}
		tokens = tokens[min(end+1, len(tokens)):]
	}
	for i := len(items) - 2; i >= 0; i-- { // "`a` or `b` files"
		if items[i].kind == "" && items[i].isNamed() {
			items[i].kind = items[i+1].kind
		}
	}
	return items
}

func readItem(tokens []token, expectsName bool) item {
	var it item
	for i, t := range tokens {
		it.aside = append(it.aside, t.aside...)
		if !t.is(name) && !has(tokens, name) && !has(tokens[:i], ^(filler|existing|fresh|generated|language|no)) && len(it.unknown) == 0 && t.isPlainName(tokens[i+1:], expectsName) {
			t.class = name
		}
		it.class |= t.class
		switch {
		case t.is(name) && it.isNamed() && (it.name.ticked || !t.ticked):
			it.unknown = append(it.unknown, t)
		case t.is(name):
			it.name = t
		case t.is(pronoun) && i > 0 && !tokens[i-1].is(filler|pronoun) && !t.is(plural): // "files that ..."
			it.unknown = append(it.unknown, t)
		case t.is(place | language):
			it.places = append(it.places, t)
		case t.is(noun):
			it.kind = kind(t.keys["kind"])
		case !t.is(filler | generic | pronoun | there | addressee | copula | no | must | only):
			it.unknown = append(it.unknown, t)
		}
	}
	return it
}

// isPlainName reports whether a word such as "requests" or "print" is the name that it can be.
func (t token) isPlainName(rest []token, expected bool) bool {
	switch {
	case t.known.class&name == 0 || t.known.kind() == common || t.is(language) || t.quoted && t.text != strings.ToLower(t.text) && t.text != strings.ToUpper(t.text):
		return false
	case t.is(filler):
		return expected && len(rest) == 0 || t.text == strings.ToUpper(t.text) && opening(rest).is(noun)
	case slices.ContainsFunc(rest, func(t token) bool { return t.class == 0 }) && t.known.keys["command"] == "":
		return false
	}
	return expected && !has(rest, ^(noun|generic|filler|copula)) || t.known.keys["command"] != "" || t.known.kind() == aPath || len(rest) > 0 && rest[0].is(noun)
}
