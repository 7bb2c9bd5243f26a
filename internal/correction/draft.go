package correction

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"worldmodel/internal/correction/cue"
	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/rules"
)

// maxDrafts bounds what one message teaches.
const maxDrafts = 10

func (r *reader) draft(l lesson, good *thing) {
	if r.General && l.clause.sentence&(lasting|forever|we) == 0 {
		return
	}
	for _, rule := range l.rules {
		rule.Origin, rule.Message = rules.Correction, r.message(l, good)
		evidence := learned.Evidence{Quote: l.quote}
		if done := r.breachOf(rule); done.example != "" {
			rule.Bad, evidence.Before, evidence.File = []string{done.example}, done.example, done.path
		}
		if good != nil && len(rule.ForbidWrite)+len(rule.ForbidRead) == 0 {
			rule.Good, evidence.After = []string{good.text}, good.text
		}
		r.add(learn.Draft{Rule: rule, Evidence: evidence, Doubt: l.doubt})
	}
	if len(l.rules) > 0 {
		r.taught = append(r.taught, l.quote)
	}
	if good != nil && len(l.rules) > 0 && len(l.rules[0].Except) == 0 {
		r.permit(l.remark, with("use", words{{thing: good}}), l.bad.without(article).upTo(preposition).String() == l.bad.without(article).String())
	}
}

func (r *reader) add(draft learn.Draft) {
	same := func(other learn.Draft) bool {
		a, b := other.Rule, draft.Rule
		return !a.IsAdvice() && slices.Equal(patternsOf(a), patternsOf(b)) && slices.Equal(a.Paths, b.Paths)
	}
	if len(r.Drafts) < maxDrafts && !slices.ContainsFunc(r.Drafts, same) {
		r.Drafts = append(r.Drafts, draft)
	}
}

func patternsOf(rule rules.Rule) []string {
	return slices.Concat(rule.ForbidCommand, rule.Containing, rule.Forbid, rule.ForbidRegex, rule.ForbidImport, rule.ForbidWrite, rule.ForbidRead, rule.RunFirst)
}

// message is the ban as the grammar read it, and what to do instead. The rest of what the user said was for that day.
func (r *reader) message(l lesson, good *thing) string {
	text := l.sentence
	switch {
	case l.marker.is(foreign):
		text = asSentence(l.quote)
	case l.says(asking):
		text = strings.TrimSuffix(text, ".") + " unless the user asks for it."
	}
	if good != nil {
		return text + " Use `" + good.text + "`."
	}
	for _, next := range r.following(l.remark) {
		isAlternative := next.at(0).base == "use" || !next.has(frames|starter|subject) && (next.says(instead) || strings.HasPrefix(strings.ToLower(next.said), "always"))
		if isAlternative && next.meant && len(next.words) > 1 && !next.says(oneoff) && !l.marker.is(foreign) {
			return text + " " + asSentence(next.said)
		}
	}
	return text
}

func asSentence(text string) string {
	text = strings.TrimRight(strings.Join(strings.Fields(text), " "), ".!:, ")
	first, size := utf8.DecodeRuneInString(text)
	if word := firstWord(text); isPlain(cue.Fold(word)) && !isKnown(word) {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return text + "."
}
