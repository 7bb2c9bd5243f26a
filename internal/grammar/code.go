package grammar

import (
	"regexp"
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

// maxCodeWords tells a construct from an example of code, which nobody would write again word for word.
const maxCodeWords = 5

func (m *maker) forbidCode(it item) {
	text := it.name.text
	if first, _, _ := strings.Cut(text, " "); m.message || knownName(first).keys["containing"] != "" {
		m.add(rules.Rule{ForbidCommand: []string{"git commit"}, Containing: []string{cutPlaceholder(text)}})
	}
	pattern := codePattern(text)
	if m.isRecommended(pattern, text) && strings.HasSuffix(text, "()") {
		pattern = text // `now()` beside `now(UTC)`
	}
	if it.name.known.class == 0 {
		it.name.known = knownName(strings.TrimSuffix(pattern, "("))
	}
	switch stem, hasWildcard := strings.CutSuffix(strings.TrimSuffix(pattern, "("), "*"); {
	case len(m.companions) > 0 && !strings.Contains(text, "="):
		m.refuse("it depends on " + spell(m.companions))
	case isExample(pattern, text) || slices.ContainsFunc(m.objects, func(other item) bool { return isPlainWords(other.name.text) }):
		m.refuse("`" + text + "` reads as an example")
	case hasWildcard && isModule(stem) && len(stem) > 3:
		m.forbidFamily(it, stem)
	case m.isRecommended(pattern, text):
		m.refuse("what it recommends holds `" + text + "` too")
	case isSQL(text):
		m.addContent(it, rules.Rule{Forbid: []string{pattern}, ForbidRegex: []string{"[\"'`]\\s*(?i:" + regexp.QuoteMeta(pattern) + ")"}})
	default:
		m.addContent(it, rules.Rule{Forbid: []string{pattern}})
	}
}

func (m *maker) isRecommended(pattern, text string) bool {
	holds := func(t token) bool { return t.text != text && holdsWhole(t.text, pattern) }
	return slices.ContainsFunc(m.paragraph.names, holds) || slices.ContainsFunc(m.wanted.calls[pattern], holds)
}

func isExample(pattern, text string) bool {
	return len(strings.Fields(pattern)) > maxCodeWords || len(pattern) < 2 || strings.Contains(pattern, "...") ||
		pattern != text && knownName(strings.TrimRight(pattern, " (<{")).kind() == common
}

// forbidFamily bans names such as fmt.Print*.
func (m *maker) forbidFamily(it item, stem string) {
	if slices.ContainsFunc(m.paragraph.names, func(t token) bool { return strings.HasPrefix(t.text, stem) }) {
		m.refuse("what it recommends is among `" + it.name.text + "`")
		return
	}
	m.addContent(it, rules.Rule{ForbidRegex: []string{`\b` + regexp.QuoteMeta(stem) + `\w*`}})
}

// codePattern returns the part of a construct that every use of it has.
func codePattern(text string) string {
	text = cutPlaceholder(text)
	if strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">") && isModule(strings.Trim(text, "</> ")) && text != "<any>" {
		return strings.TrimRight(text, "/> ")
	}
	if stem, ok := strings.CutSuffix(text, "()"); ok {
		return stem + "("
	}
	return text
}

// isConstruct tells `os.getcwd()` from a mere word such as `data`, and from an example with arguments.
func isConstruct(text string) bool {
	stem := strings.TrimRight(codePattern(text), "({=!")
	return (stem != text || strings.ContainsAny(text, ".@")) && !strings.ContainsAny(stem, "( ")
}

func cutPlaceholder(text string) string {
	for _, mark := range [...]string{"...", "…", "(..)"} {
		if at := strings.Index(text, mark); at > 0 && strings.Trim(text[at+len(mark):], ")}]>\"'`; /") == "" {
			if mark == "(..)" {
				at++
			}
			text = text[:at]
		}
	}
	return strings.TrimSpace(text)
}

// holdsWhole reports whether the text has the pattern, and not as part of a longer name or operator.
func holdsWhole(text, pattern string) bool {
	before, after, found := strings.Cut(text, pattern)
	joins := func(a, b string) bool {
		return a != "" && b != "" && partOf(a[len(a)-1]) != 0 && partOf(a[len(a)-1]) == partOf(b[0])
	}
	isMember := strings.HasSuffix(before, ".") && knownName(strings.TrimSuffix(pattern, "(")).class != 0
	return found && !joins(before, pattern) && !joins(pattern, after) && !isMember
}

func partOf(c byte) byte {
	switch {
	case c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z':
		return 'a'
	case c == '=' || c == '!':
		return '='
	}
	return 0
}

func isSQL(text string) bool {
	first, _, hasMore := strings.Cut(text, " ")
	return hasMore && slices.Contains([]string{"SELECT", "DROP", "DELETE", "TRUNCATE", "ALTER", "INSERT"}, first)
}
