package grammar

import (
	"slices"
	"strings"
)

// readException applies a clause such as "unless asked" or "it is fine in tests" to the bans before it.
// It reports whether that is all that the clause does.
func (w *walk) readException(tokens []token) bool {
	first, bans := opening(tokens), w.made
	isException := w.excepts || first.is(escape) || first.is(except) && len(w.bans) > 0 || callsItAnException(tokens)
	if len(bans) == 0 && w.first && (first.is(except) || w.excepts) {
		bans = w.earlierBans()
	}
	if w.excepts = len(tokens) == 1 && first.is(except) && !strings.HasSuffix(w.Text, ":") && w.role != Heading; w.excepts {
		return true // "Exception:" is about the next clause
	}
	weaken(bans, tokens)
	if len(bans) == 0 || has(tokens, banWord) && !first.is(escape) || !isException && !has(tokens, permit) {
		return false
	}
	w.exempt(bans, tokens, isException)
	return isException || !first.is(verb)
}

// earlierBans returns those that an exception at the start of a text is to.
func (w *walk) earlierBans() []*ban {
	if len(w.recent) == 0 && w.role == Paragraph {
		return w.section
	}
	return w.recent
}

func callsItAnException(tokens []token) bool {
	return has(tokens, copula) && slices.ContainsFunc(tokens, func(t token) bool { return t.is(except) && t.is(escape) })
}

// weaken applies "use it only when ...".
func weaken(bans []*ban, tokens []token) {
	if !has(tokens, only) || !has(tokens, condition|purpose) || !has(tokens, verb) {
		return
	}
	for _, b := range bans {
		if refersTo(tokens, b) {
			b.doubts("it depends on " + spell(tokens))
		}
	}
}

// exempt takes the places that a clause names out of the bans, or doubts them if it names a condition.
func (w *walk) exempt(bans []*ban, tokens []token, isException bool) {
	var places []item
	for _, t := range slices.Concat(tokens, asides(tokens)) {
		if it := readItem([]token{t}, false); !t.is(language) && len(w.exists.globs(it)) > 0 {
			places = append(places, it)
		}
	}
	for _, b := range bans {
		switch {
		case !isException && !concerns(tokens, b, places):
		case len(places) > 0 && !has(tokens, condition):
			b.exempt(phrase{tokens: tokens}, places, w.exists)
		case isException || has(tokens, preposition):
			b.doubts("it depends on " + spell(tokens))
		}
	}
	w.noteNames(tokens, !isException)
}

func refersTo(tokens []token, b *ban) bool {
	return slices.ContainsFunc(tokens, func(t token) bool {
		return t.is(pronoun) || t.is(verb) && !has(tokens, name) && slices.Contains(b.deeds(), t.deed()) ||
			slices.ContainsFunc(b.objects, func(it item) bool { return it.name.text == t.text })
	})
}

// concerns reports whether a clause that permits something is about what a ban forbids.
func concerns(tokens []token, b *ban, places []item) bool {
	isObject := func(t token) bool {
		return slices.ContainsFunc(b.objects, func(it item) bool { return it.name.text == t.text })
	}
	names := slices.DeleteFunc(slices.Clone(tokens), func(t token) bool {
		return !t.is(name) || slices.ContainsFunc(places, func(it item) bool { return it.name.text == t.text })
	})
	if at := index(tokens, permit); tokens[at].text == "may" && len(places) == 0 && !opening(tokens[at+1:]).is(verb) {
		return false
	}
	return len(names) == 0 && (len(places) > 0 || has(tokens, pronoun|verb|copula) && !opening(tokens).is(verb)) || slices.ContainsFunc(names, isObject)
}
