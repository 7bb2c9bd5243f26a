package grammar

import (
	"slices"
	"strings"
)

// readException applies a clause such as "unless asked" or "it is fine in tests" to the bans before it.
func (w *walk) readException(tokens []token) bool {
	first, bans := opening(tokens), w.made
	isException := first.is(escape) || first.is(except) && len(w.bans) > 0 || w.excepts
	if len(bans) == 0 && w.first && (first.is(except) || w.excepts) {
		bans = w.recent
	}
	if w.excepts = len(tokens) == 1 && first.is(except) && !strings.HasSuffix(w.Text, ":"); w.excepts {
		return true // "Exception:" is about the next clause
	}
	if has(tokens, only) && has(tokens, condition|purpose) && has(tokens, verb) { // "use it only when ..."
		for _, b := range bans {
			if refersTo(tokens, b) {
				b.doubts("it depends on " + spell(tokens))
			}
		}
	}
	if has(tokens, banWord) && !first.is(escape) || !isException && !has(tokens, permit) {
		return false
	}
	var places []item
	for _, t := range tokens {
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
	if first.is(condition) && len(bans) == 0 {
		w.scope.doubts("it depends on " + spell(tokens))
	}
	return len(bans) > 0 && (isException || !opening(tokens).is(verb))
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

// keepOut rewrites "keep X out of P" as "never use X in P".
func keepOut(tokens []token) []token {
	at := slices.IndexFunc(tokens, func(t token) bool { return t.text == "out of" })
	if at < 2 || !strings.EqualFold(tokens[0].text, "keep") {
		return tokens
	}
	return slices.Concat([]token{word("never"), word("use")}, tokens[1:at], []token{word("in")}, tokens[at+1:])
}

// rivalsOf rewrites "use only pnpm" as a ban on installing with the other package managers.
func rivalsOf(tokens []token) []token {
	at := index(tokens, name)
	if at < 0 || tokens[at].known.keys["rivals"] == "" || tokens[max(at-1, 0)].is(preposition) {
		return nil
	}
	stems := strings.Fields(tokens[at].known.keys["for"])
	for i, t := range tokens {
		if i != at && !t.is(only|must|addressee|purpose) && !serves(t, "", stems) && t.text != "uses" {
			return nil
		}
	}
	ban := []token{word("never"), word("run")}
	for text := range strings.SplitSeq(tokens[at].known.keys["rivals"], "; ") {
		ban = append(ban, token{entry: entry{class: name}, text: text, ticked: true}, word("or"))
	}
	return ban
}

// allowOnly rewrites "use X only in P" and "only P may use X" as "never use X outside P".
func allowOnly(tokens []token) []token {
	at := index(tokens, only)
	if at < 0 || has(tokens, banWord|contrast) {
		return tokens
	}
	if rivals := rivalsOf(tokens); len(rivals) > 0 {
		return rivals
	}
	marker, outside := word("never"), word("outside")
	rest := slices.Delete(slices.Clone(tokens), at, at+1)
	permits := index(rest, permit)
	if at == 0 && permits > 0 && opening(rest[permits+1:]).is(verb) && has(rest[permits:], name) {
		return slices.Concat([]token{marker}, rest[permits+1:], []token{outside}, rest[:permits])
	}
	where := slices.IndexFunc(rest[at:], func(t token) bool { return t.is(in | from) })
	if where < 0 || has(rest[at:at+where], ^(verb|permit|filler|name)) || !has(rest[:at+where], name) || !has(rest, verb|permit) {
		return tokens
	}
	where += at
	said := slices.DeleteFunc(slices.Clone(rest[:where]), func(t token) bool { return t.is(permit | must | copula) })
	if slices.ContainsFunc(said, func(t token) bool {
		return t.is(verb) && t.deed() != using && t.deed() != importing && t.deed() != reading
	}) {
		return tokens
	}
	said = slices.DeleteFunc(said, func(t token) bool { return t.is(verb) && t.deed() == reading })
	return slices.Concat([]token{marker}, said, []token{outside}, rest[where+1:])
}
