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
	return allowOnly(keepOut(leaveTo(addToGit(pipeInto(tokens)))))
}

// soIs rewrites "X is banned, and so is Y" as "X is banned; Y is banned".
func soIs(tokens []token) []token {
	at := index(tokens, banned)
	if at < 0 {
		return tokens
	}
	next := at + 1 + index(tokens[at+1:], ^conjunction)
	if next <= at+1 || !slices.Contains([]string{"as is", "as are", "so is", "so are"}, tokens[next].text) {
		return tokens
	}
	more := upTo(tokens[next+1:], pause|reason|joint)
	return slices.Concat(tokens[:at+1], []token{{entry: entry{class: pause}, text: ";"}}, more, tokens[at:at+1], tokens[next+1+len(more):])
}

// leaveTo rewrites "leave X to CI", where X is paths or commands, as "X is forbidden".
func leaveTo(tokens []token) []token {
	at := index(tokens, to)
	if at < 2 || !strings.EqualFold(tokens[0].text, "leave") || tokens[at].text != "to" || !onlyNames(tokens[1:at]) ||
		has(tokens[at:], condition|except|in|purpose) {
		return tokens
	}
	if slices.ContainsFunc(tokens[1:at], func(t token) bool { return t.is(name) && !isCommandLine(t) && !isArea(t, nil) }) {
		return tokens
	}
	return append(slices.Clone(tokens[1:at]), word("forbidden"))
}

// addToGit rewrites "add X to git" as "commit X".
func addToGit(tokens []token) []token {
	at, end := index(tokens, verb), len(tokens)-2
	if at < 0 || end <= at || tokens[at].deed() != creating || !tokens[end].is(to) || !strings.EqualFold(tokens[end+1].text, "git") {
		return tokens
	}
	return slices.Concat(tokens[:at], []token{word("commit")}, tokens[at+1:end])
}

// pipeInto rewrites "pipe X into a shell" as "run `X | sh`".
func pipeInto(tokens []token) []token {
	at := slices.IndexFunc(tokens, func(t token) bool { return strings.EqualFold(t.text, "pipe") })
	if at < 0 {
		return tokens
	}
	rest := without(tokens[at+1:], filler)
	if len(rest) < 3 || !rest[0].known.runs() || !rest[1].is(to) || !slices.Contains([]string{"sh", "bash", "shell"}, rest[2].text) {
		return tokens
	}
	return slices.Concat(tokens[:at], []token{word("run"), {entry: entry{class: name}, text: rest[0].text + " | sh", ticked: true}}, rest[3:])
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
