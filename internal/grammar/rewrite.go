package grammar

import (
	"slices"
	"strings"
)

// asBan rewrites the clauses that forbid without a ban word, and returns any other as it is.
func asBan(tokens []token) []token {
	if modal := index(tokens, permit|must); modal > 0 && tokens[0].is(nobody) { // "nothing in P may use X"
		return slices.Concat(tokens[1:modal], []token{word("must not")}, tokens[modal+1:])
	}
	return allowOnly(keepOut(tokens))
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
	said := without(rest[:where], permit|must|copula)
	if slices.ContainsFunc(said, func(t token) bool {
		return t.is(verb) && t.deed() != using && t.deed() != importing && t.deed() != reading
	}) {
		return tokens
	}
	said = slices.DeleteFunc(said, func(t token) bool { return t.is(verb) && t.deed() == reading })
	return slices.Concat([]token{marker}, said, []token{outside}, rest[where+1:])
}
