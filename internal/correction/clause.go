package correction

import (
	"slices"
	"strings"
)

// clause is a run of words that says one thing.
type clause struct {
	words           // without those that only say how long it holds, or nothing
	tone      class // of all its words
	sentence  class // of all the words of its sentence
	quote     string
	said      string // the clause alone, as typed
	meant     bool   // it is the user's own word, and no question or guess
	depends   bool   // on a condition earlier in its sentence
	opens     bool   // nothing in its sentence comes before it
	afterTask bool   // the message has set a task before it
}

// tones say something about a clause, and are no part of what it is about.
const tones = filler | lasting | custom | oneoff | here | now | instead | asking

// frames give a clause its shape, whatever else they say.
const frames = banWord | banned | retired | practice | from | permit | permitted | remember

func splitClauses(text string) (all []clause) {
	tasked, pasted := false, false
	for _, s := range splitSentences(text) {
		parts := s.split()
		asked, sentenceTone := s.firstQuestion(parts), toneOf(s.words)
		doubted, depends, opens := pasted, false, true
		for i, part := range parts {
			c := clause{
				words: core(part), tone: toneOf(part), sentence: sentenceTone, depends: depends, afterTask: tasked, opens: opens,
				quote: text[s.words[0].start:s.at(len(s.words)-1).end], said: text[part[0].start:part[len(part)-1].end],
			}
			if part.has(retract) {
				all = nil
			}
			doubted = doubted || part.upTo(frames|contrast).has(hearsay|hedge) || part.has(retract)
			c.meant = !doubted && !part.has(hedge) && (i < asked || part.has(polite))
			opening := c.at(0)
			opens = opens && len(c.without(remember)) == 0
			tasked = tasked || opening.is(task) && !c.says(forever) && !part.has(contrast)
			depends = depends || opening.is(condition) || opening.is(preposition) && !c.says(oneoff)
			if part.has(colon) && (part.has(hearsay|paste) || opening.is(task|question)) && !part.has(frames|custom) {
				doubted, pasted = true, true
			}
			all = append(all, c)
		}
	}
	spreadTones(all)
	return all
}

// spreadTones gives a lone "from now on" to the clause after it, and a lone "always" to the one before.
func spreadTones(all []clause) {
	for i := 1; i < len(all); i++ {
		earlier, later := &all[i-1], &all[i]
		if earlier.quote == later.quote && (len(earlier.words) == 0 || earlier.at(0).is(condition)) && earlier.says(forever) {
			later.tone |= lasting | forever
		} else if len(later.words) == 0 && later.meant && !earlier.says(oneoff) {
			earlier.tone |= later.tone & (lasting | forever)
		}
	}
}

func toneOf(ws words) (c class) {
	for _, w := range ws {
		c |= w.class
	}
	return c
}

func core(part words) words {
	kept := slices.DeleteFunc(slices.Clone(part), func(w word) bool { return w.is(tones|colon) && !w.is(frames|spelt) })
	for len(kept) > 0 && kept[0].is(and|joint|pause) {
		kept = kept[1:]
	}
	for len(kept) > 0 && kept[len(kept)-1].is(pause) {
		kept = kept[:len(kept)-1]
	}
	return kept
}

// firstQuestion returns the offset of the first part that asks, or their number.
func (s sentence) firstQuestion(parts []words) int {
	for i, part := range parts {
		if core(part).at(0).is(question) && (s.asks || len(parts) == i+1 || !core(parts[i+1]).at(0).is(frames)) {
			return i
		}
	}
	if n := len(parts); !s.asks || n > 1 && len(core(parts[n-1]).without(remember)) == 0 && parts[n-1].at(0).key != "right" { // "…, ok?"
		return n
	}
	return 0
}

// split cuts a sentence into clauses. Each keeps the colon that ends it.
func (s sentence) split() (parts []words) {
	var current words
	cut := func() {
		if len(current) > 0 {
			parts, current = append(parts, current), nil
		}
	}
	for i, w := range s.words {
		rest := s.words[i+1:]
		switch {
		case w.is(no) && isInterjection(rest):
			w.class = filler | objection
		case w.is(stop) && !isStopped(w, core(rest.upTo(pause)).at(0)):
			w.class = 0
		case w.text == "." && len(current) == 0:
			continue
		}
		if w.is(pause) && !goesOn(core(current), rest) {
			cut()
			continue
		}
		if startsClause(current, w, rest) {
			cut()
		}
		if current = append(current, w); w.is(colon) {
			cut()
		}
	}
	cut()
	return parts
}

// isInterjection tells "no, use X" and "no use X" from "no X".
func isInterjection(rest words) bool {
	next := rest.at(0)
	return next.text == "" || next.is(pause|colon|frames|contrast|subject|starter|label|filler|lasting|idiom) || next.is(verb) && next.key == next.base
}

// isStopped tells "stop using X" from "stop docker".
func isStopped(marker, next word) bool {
	return strings.HasSuffix(marker.key, "with") || strings.HasSuffix(firstWord(next.key), "ing") || next.is(pronoun) && len(next.key) > 2
}

// goesOn reports whether a comma is inside a clause: before a contrast or an exception, after a place, or in a list.
func goesOn(so, rest words) bool {
	segment := core(rest.upTo(pause | colon | joint))
	switch next := segment.at(0); {
	case len(so) == 0 || len(segment) == 0:
		return false
	case next.is(contrast) && !next.prefers():
		return !so.has(banWord)
	case next.key == "except" || next.key == "unless", rest[0].is(preposition) && !segment.has(frames|verb|subject|starter|copula) && len(segment) <= 3:
		return true
	case so[0].is(contrast):
		return !so.has(verb) && next.is(verb)
	case so[0].is(preposition):
		return !so.has(frames|verb) && next.is(frames|verb)
	}
	return so.has(banWord) && !segment.has(frames|verb|starter|subject|copula) && len(segment) <= 4 && rest.upTo(verb|frames|starter).has(or)
}

// startsClause finds the clauses that chat leaves without a comma.
func startsClause(current words, w word, rest words) bool {
	so, next := core(current), core(rest).at(0)
	prior := current.at(len(current) - 1)
	switch {
	case len(so) == 0:
		return false
	case w.is(joint):
		return true
	case w.is(and):
		return next.is(frames|verb|task|subject|starter|permit) || rest.at(0).is(lasting)
	case so.has(hearsay | condition | question):
		return false
	case w.is(never|practice) && !w.is(modal) && !prior.is(subject|starter|article|pronoun):
		return isWhole(current) || prior.is(filler) && prior.key != "just" && prior.key != "also"
	}
	hasObject := so.has(banWord|practice) && !so[len(so)-1].is(banWord|practice|verb|preposition|or|article|subject)
	return hasObject && (w.key == "use" || w.is(starter|subject|label) && next.text != "" && !next.is(preposition))
}

// isWhole reports whether words cannot be the subject of what follows, as "that's generated" and "always pnpm" cannot.
func isWhole(current words) bool {
	so := core(current)
	return so.has(banWord|practice) || so[0].is(label) || so[0].opensStatement() || len(so) == 1 && so[0].class == 0 && current.has(lasting)
}
