package grammar

import (
	"slices"
	"strings"
)

// The most words of a sentence that may come before a ban word. Any of them may set a scene that the ban is meant for.
const (
	maxLeadUp     = 20
	maxMildLeadUp = 12
)

// isFirm reports whether a word forbids outright, as "avoid" and "X, not Y" do not.
func (b *ban) isFirm() bool {
	return !b.isSoft() && !b.marker.is(faulted|retired) && b.marker.key("mild") == ""
}

// missingEvidence says what a ban on a name lacks for being enforced. The less is known of the name, the plainer the ban must be.
func (m *maker) missingEvidence(it item, k kind) string {
	isOwnCode := k == someCode && !m.message && isUnknownCode(it.name)
	isOwn := isOwnCode || (k == anImport || k == unclear) && it.name.known.class == 0
	switch {
	case m.comesLate(isOwn):
		return "it comes late in a long sentence"
	case isOwnCode && m.marker.key("mild") != "" && !m.stated:
		return "it only advises against `" + it.name.text + "`"
	case isOwnCode && !m.namesAPI(it), k == unclear && it.class&example != 0:
		return "`" + it.name.text + "` reads as an example"
	case isOwn && m.subject != "" && !m.stated && (!m.isFirm() || m.leadUp > maxLabel):
		return "it may hold only for " + m.subject
	}
	return ""
}

func (b *ban) comesLate(onUnknownName bool) bool {
	return b.leadUp > maxLeadUp || b.leadUp > maxMildLeadUp && (!b.isFirm() || onUnknownName && !b.stated)
}

// namesAPI reports whether unknown code is meant as it stands. Its shape shows it, or a ban on just that which is firm or has a place.
func (m *maker) namesAPI(it item) bool {
	isShaped := it.name.ticked && (isConstruct(it.name.text) || it.kind == someCode)
	return isOneName(it.name.text) && (isShaped || (m.isFirm() || m.stated) && !m.contrasted && it.class&example == 0)
}

func isUnknownCode(t token) bool { return !isKnownCode(t) && !startsWithKeyword(t.text) }

// startsWithKeyword sees `import *`, `== null`, `DROP TABLE` and `# type: ignore`.
func startsWithKeyword(text string) bool {
	first, rest, hasMore := strings.Cut(text, " ")
	isDirective := (first == "#" || first == "//") && (strings.ContainsAny(text, ":@-") || knownName(rest).class != 0)
	return hasMore && (knownName(first).class != 0 || isSQL(text) || isDirective)
}

// isOneName reports whether code is a name, and not a phrase, a string or the ending of a name.
func isOneName(text string) bool {
	pattern := codePattern(text)
	return !strings.Contains(pattern, " ") && strings.IndexAny(pattern, `'"`) != 0 && (!strings.HasPrefix(pattern, "_") || strings.ContainsAny(pattern[1:], "._"))
}

// noteSubject keeps a label that is about something in particular, which no path or language stands for.
func (s *scope) noteSubject(label []token) {
	isParticular := func(t token) bool {
		return t.class&^imperative == 0 && t.key("general") == "" && t.known.class == 0 && startsWithLetter(t.text)
	}
	if !s.isTitle && slices.ContainsFunc(label, isParticular) {
		s.subject = spell(label)
	}
}

// noteScene keeps the part of the program that a clause describes. A ban after it in the paragraph may be for that part alone.
func (w *walk) noteScene(tokens []token) {
	if has(tokens, banWord) && has(tokens, name) { // the place is that ban's own
		return
	}
	for _, t := range tokens {
		if t.key("narrows") != "" && !t.ticked {
			w.paragraph.scene = spell([]token{t})
		}
	}
}
