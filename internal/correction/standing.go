package correction

import (
	"slices"
	"strings"

	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/rules"
)

// maxStanding is the most bytes of a sentence that is kept in the user's own words.
const maxStanding = 300

// readOrders reads "always run make lint before committing".
func (r *reader) readOrders() {
	for _, m := range r.remarks {
		isOrder := slices.ContainsFunc(m.words, func(w word) bool { return w.key == "before" || w.key == "without" })
		if !isOrder || !r.isStanding(m) || !m.at(0).is(run|never) {
			continue
		}
		ws := slices.Clone(m.words)
		for i := range ws {
			ws[i].base = "" // "before committing" stays as it is
		}
		if at := ws.index(run); at >= 0 {
			ws = slices.Concat(ws[:at], r.ground(ws[at:].upTo(condition)), ws[at+len(ws[at:].upTo(condition)):])
		}
		l := lesson{remark: m, sentence: asSentence(ws.String())}
		l.rules = slices.DeleteFunc(r.rulesOf(l.sentence), func(rule rules.Rule) bool { return len(rule.Before) == 0 })
		r.draft(l, nil)
	}
}

// isStanding reports whether a clause is an instruction for later conversations too.
func (r *reader) isStanding(m remark) bool {
	if !m.meant || r.isOneOff(m) || m.sentence&oneoff != 0 || slices.Contains(r.taught, m.quote) || len(m.quote) > maxStanding {
		return false
	}
	first := strings.ToLower(firstWord(strings.TrimPrefix(strings.ToLower(m.said), "please ")))
	return m.says(forever) || !m.afterTask && (first == "always" || m.at(0).is(never) && m.at(0).is(lasting) && !m.at(0).is(we|stop))
}

// readAdvice keeps a standing instruction that nothing can match, and notes a lasting correction that was not understood.
func (r *reader) readAdvice() {
	if len(r.Drafts) > 0 {
		return
	}
	for _, m := range r.remarks {
		isUnread := false
		switch {
		case len(m.allowed) > 0:
		case r.isStanding(m) && isAdvice(m):
			rule := rules.Rule{Origin: rules.Correction, Message: asSentence(m.quote)}
			r.add(learn.Draft{Rule: rule, Evidence: learned.Evidence{Quote: m.quote}})
			r.taught, isUnread = append(r.taught, m.quote), len(m.bad) > 0
		case m.meant && !r.isOneOff(m) && !slices.Contains(r.taught, m.quote):
			isUnread = len(m.bad)+len(m.good) > 0 && m.says(lasting) || m.says(forever)
		}
		if isUnread && !slices.Contains(r.Unread, asSentence(m.quote)) {
			r.Unread = append(r.Unread, asSentence(m.quote))
		}
	}
}

// isAdvice reports whether a clause is about how the agent works, and makes sense without its conversation.
func isAdvice(m remark) bool {
	order := m.words
	for order.at(0).is(never | remember | subject) {
		order = order[1:]
	}
	isConduct := order.at(0).is(conduct) && m.opens || order.at(0).is(conduct|verb) && m.says(forever)
	return isConduct && len(order) > 1 && !order.has(pronoun) && !m.says(here)
}

// readFacts keeps what follows "remember that".
func (r *reader) readFacts() {
	for _, m := range r.remarks {
		marker := m.at(0)
		if !marker.is(remember) || !m.meant || m.sentence&oneoff != 0 || slices.Contains(r.taught, m.quote) || len(r.Facts) == maxDrafts {
			continue
		}
		_, rest, _ := strings.Cut(m.quote, marker.text)
		isSetOff := marker.key != "remember" || strings.IndexAny(rest, ":,") == 0
		rest = strings.TrimLeft(rest, " :,，：-")
		stated := core(splitSentences(rest + ".x")[0].words)
		switch {
		case len(stated) < 3 && !isUnspaced(rest), stated.at(0).is(never | no | pronoun | question), m.sentence&lasting != 0 && stated.at(0).is(conduct):
		case (!isSetOff || marker.key == "remember that") && !isStatement(stated, isSetOff):
		default:
			r.Facts, r.taught = append(r.Facts, asSentence(rest)), append(r.taught, m.quote)
		}
	}
}

// isStatement tells "remember that the port is 80" from "remember that bug we had".
func isStatement(ws words, isAnnounced bool) bool {
	for i, w := range ws {
		switch {
		case w.is(subject|starter|we) && i == 0, w.is(copula | never | practice):
			return true
		case w.is(subject | starter):
			return false
		case i > 0 && (strings.HasSuffix(w.key, "s") && len(w.key) == len(w.text) && isAnnounced || w.is(verb) || slices.Contains([]string{"have", "must", "can", "need", "live", "go"}, w.key)):
			return i+1 < len(ws)
		}
	}
	return false
}
