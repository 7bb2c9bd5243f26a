package grammar

import (
	"slices"
	"strings"
	"unicode"
)

// mayBeExample reports whether a name may only show how to write something: unknown code with no verb that forbids it,
// as in "Bad: X" and "X, not Y", or words and arguments that are set against others.
func (m *maker) mayBeExample(it item, k kind) bool {
	words := strings.Fields(it.name.text)
	switch {
	case m.isSoft() && it.name.known.keys["everyday"] != "":
		return true
	case isKnownCode(it.name) || k == anImport:
		return false
	case k == aCommand:
		return m.contrasted && len(words) > 3 && slices.ContainsFunc(m.paragraph.names, func(t token) bool {
			return strings.HasPrefix(t.text, strings.Join(words[:3], " ")+" ")
		})
	}
	return m.marker.is(faulted) || isMark(m.marker) && len(words) > 3 || m.contrasted && (m.described || len(words) > 2 || m.isRespelt(it.name.text)) ||
		m.isSoft() && k == someCode && showsStyle(it.name.text)
}

func isKnownCode(t token) bool {
	function, _, _ := strings.Cut(t.text, "(")
	return t.known.class != 0 || knownName(function).class != 0 && knownName(function).kind() != common
}

// showsStyle reports whether code that is set against other code is a sample of naming or layout, and no API.
func showsStyle(text string) bool {
	return isVariable(text) || hasArguments(text) || startsWithPhrase(text)
}

// onlyIllustrates reports whether code that is given as an example of an item is one of many, which no rule can stand for.
func onlyIllustrates(t token, of item) bool {
	first, _, _ := strings.Cut(t.text, " ")
	return t.known.class == 0 &&
		(!t.ticked || strings.HasPrefix(t.text, "_") || len(of.unknown) > 0 && knownName(first).kind() != someCode && !isConstruct(t.text))
}

// isRespelt reports whether the paragraph has the same name in another case style.
func (m *maker) isRespelt(text string) bool {
	letters := strings.NewReplacer("_", "", "-", "")
	return slices.ContainsFunc(m.paragraph.names, func(t token) bool {
		return t.text != text && strings.EqualFold(letters.Replace(t.text), letters.Replace(text))
	})
}

// isVariable reports whether a text is one identifier that is not the name of a type.
func isVariable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || partOf(byte(r)) != 'a' }) &&
		(!unicode.IsUpper(rune(text[0])) || strings.Contains(text, "_"))
}

func hasArguments(text string) bool {
	_, arguments, _ := strings.Cut(codePattern(text), "(")
	return arguments != ""
}

// startsWithPhrase reports whether a text has several words, and the first is no keyword or operator.
func startsWithPhrase(text string) bool {
	first, _, hasMore := strings.Cut(text, " ")
	return hasMore && startsWithLetter(first) && knownName(first).class == 0 && !isSQL(text)
}

// isPlainWords tells a title or a message from code such as `new Function`.
func isPlainWords(text string) bool {
	first, _, hasMore := strings.Cut(text, " ")
	return hasMore && knownName(first).class|knownName(text).class == 0 && text != strings.ToUpper(text) && unicode.IsUpper(rune(text[0])) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != ' ' && !unicode.IsLetter(r) })
}
