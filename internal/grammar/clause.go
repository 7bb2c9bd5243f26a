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
		case t.is(closes):
			current.tokens = append(current.tokens, t)
			cut(joint)
		default:
			current.tokens = append(current.tokens, t)
		}
	}
	cut(0)
	return clauses
}

// startsClause decides whether a comma, "and" or "or" joins two clauses or only the items of a list.
func startsClause(so []token, joiner token, rest []token) bool {
	if end := index(rest, colon|pause|reason|joint); end >= 0 {
		rest = rest[:end]
	}
	segment := rest
	if end := index(rest, comma); end >= 0 {
		segment = rest[:end]
	}
	next, first := opening(segment), opening(so)
	switch {
	case len(so) == 0 || len(segment) == 0:
		return false
	case next.is(no) && has(so, no) && !has(segment, verb):
		return false
	case next.is(contrast) && !has(segment, verb), first.is(contrast) && !has(so, verb):
		return false
	case next.is(banWord | must | addressee), index(so, contrast) > 0 && index(segment, contrast) > 0 && !joiner.is(or):
		return true
	case !joiner.is(comma):
		return joiner.is(and) && has(so, name) && (next.is(verb|imperative) && !next.is(name) || has(so, banWord) && has(segment, banWord))
	case segment[0].is(or):
		return false
	}
	return commaStartsClause(so, segment, rest)
}

func commaStartsClause(so, segment, rest []token) bool {
	next, isFronted := opening(segment), opening(so).is(preposition) && !has(so, banWord)
	listGoesOn := has(rest[len(segment):], or|and) || has(segment[1:], or)
	switch {
	case has(segment, banWord):
		return has(so, banWord|verb|imperative|copula) || isFronted || !has(segment, name) || !next.is(name) && !segment[0].is(and)
	case next.is(verb|imperative) && !next.is(name):
		later := slices.IndexFunc(rest, func(t token) bool { return t.is(or) })
		return !has(so, banWord) || later < 0 || !opening(rest[later+1:]).is(verb|imperative|name) ||
			has(so, name) && !opening(rest[later+1:]).is(verb|imperative)
	case next.is(condition) && !next.is(escape):
		return len(rest) > len(segment) && opening(rest[len(segment)+1:]).is(verb|imperative)
	case next.is(preposition), next.text == "":
		return false
	case has(segment, copula|permit|verb) && !next.is(verb) && !has(so[len(so)-1:], name), has(segment, copula|permit|must):
		return true
	case next.is(name):
		return isFronted && has(segment, verb) || has(so, banWord) && has(so, verb) && has(segment, verb)
	}
	return isFronted || !listGoesOn && !segment[0].is(and) && !(len(segment) <= 3 && has(rest, name)) || len(segment) > 8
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
