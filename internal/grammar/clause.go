package grammar

import "slices"

// clause is a run of tokens that holds at most one ban word.
type clause struct {
	tokens []token
	joined class // the mark or word between it and the clause before
	ends   class // the one after it
}

// splitClauses also takes the clauses out of brackets, and puts each after the one that it was in.
func splitClauses(tokens []token) []clause {
	var clauses []clause
	var current clause
	cut := func(at class) {
		if len(current.tokens) > 0 {
			current.ends = at
			clauses = append(clauses, liftAsides(current)...)
		}
		current = clause{joined: at}
	}
	for i, t := range tokens {
		switch {
		case t.is(colon | pause | reason | joint), t.is(conjunction) && startsClause(current.tokens, t, tokens[i+1:]):
			cut(t.class)
			if len(t.aside) > 0 {
				clauses = append(clauses, splitClauses(t.aside)...)
			}
		default:
			if current.tokens = tokens[i-len(current.tokens) : i+1]; t.is(closes) {
				cut(joint)
			}
		}
	}
	cut(0)
	return clauses
}

// startsClause decides whether a comma, "and" or "or" joins two clauses or only the items of a list.
func startsClause(so []token, joiner token, rest []token) bool {
	rest = upTo(rest, colon|pause|reason|joint)
	segment := upTo(rest, comma)
	switch next := opening(segment); {
	case len(so) == 0 || len(segment) == 0 || continuesBan(so, segment):
		return false
	case next.is(banWord | must | addressee):
		return true
	case joiner.is(or) || segment[0].is(or):
		return false
	case index(so, contrast) > 0 && index(segment, contrast) > 0:
		return true
	case joiner.is(and):
		return has(so, name) && (next.isVerb() || has(so, banWord) && has(segment, banWord))
	case has(segment, banWord): // unless the list is its subject: "`a`, `b` and `c` are banned"
		return has(so, banWord|verb|imperative|copula) || isFronted(so) || !has(segment, name) || !next.is(name) && !segment[0].is(and)
	}
	return commaStartsClause(so, segment, rest[len(segment):])
}

// continuesBan sees "no X, no Y", "use X, not Y" and "instead of X, use Y".
func continuesBan(so, segment []token) bool {
	next := opening(segment)
	return !has(segment, verb) && (next.is(no) && has(so, no) || next.is(contrast)) || opening(so).is(contrast) && !has(so, verb)
}

// isFronted reports whether the words only say where or when what follows holds.
func isFronted(tokens []token) bool { return opening(tokens).is(preposition) && !has(tokens, banWord) }

func commaStartsClause(so, segment, later []token) bool {
	switch next := opening(segment); {
	case next.isVerb():
		return !has(so, banWord) || !verbsGoOn(so, slices.Concat(segment, later))
	case next.is(condition) && !next.is(escape):
		return len(later) > 0 && opening(later[1:]).isVerb()
	case next.is(preposition), next.text == "":
		return false
	case has(segment, copula|permit|must), has(segment, verb) && !so[len(so)-1].is(name):
		return true
	case next.is(name):
		return hasOwnFrame(so, segment)
	}
	return isFronted(so) || !listGoesOn(segment, later)
}

// verbsGoOn tells "never edit X, run Y or delete Z" from "never edit X, run Y".
func verbsGoOn(so, rest []token) bool {
	at := index(rest, or)
	return at >= 0 && (opening(rest[at+1:]).is(verb|imperative) || opening(rest[at+1:]).is(name) && !has(so, name))
}

// hasOwnFrame reports whether words that start with a name have a verb or a place apart from those before them.
func hasOwnFrame(so, segment []token) bool {
	if has(segment, verb) {
		return isFronted(so) || has(so, banWord) && has(so, verb)
	}
	return has(segment, in) && index(so, in) > index(so, name) && has(so, name)
}

func listGoesOn(segment, later []token) bool {
	return len(segment) <= 8 && (has(later, or|and) || has(segment[1:], or) || segment[0].is(and) || len(segment) <= 3 && has(slices.Concat(segment, later), name))
}

// liftAsides leaves on its token an aside that only names things. One that narrows joins the clause, and any other follows it.
func liftAsides(c clause) []clause {
	var after []clause
	var narrowing []token
	c.tokens = slices.Clone(c.tokens)
	for i, t := range c.tokens {
		if len(t.aside) == 0 || onlyNames(t.aside) {
			continue
		}
		c.tokens[i].aside = nil
		parts := splitClauses(t.aside)
		if len(parts) > 0 && opening(parts[0].tokens).is(except|condition|in) {
			narrowing, parts = append(narrowing, parts[0].tokens...), parts[1:]
		} else if len(parts) > 0 {
			parts[0].joined = comma
		}
		after = append(after, parts...)
	}
	c.tokens = append(c.tokens, narrowing...)
	if n := len(after); n > 0 {
		after[n-1].ends, c.ends = c.ends, c.ends&colon
	}
	return append([]clause{c}, after...)
}

func onlyNames(tokens []token) bool {
	return has(tokens, name) && !slices.ContainsFunc(tokens, func(t token) bool {
		return !t.is(name|filler|example|conjunction|noun) && t.text != "…"
	})
}
