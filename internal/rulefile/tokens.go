package rulefile

import (
	"iter"
	"regexp"
	"strings"

	"worldmodel/internal/textfile"
)

// The TOML library gives no positions and stops at the first error. These tokens are just enough to tell where each
// rule and key is written; what they mean is left to the library.

type tokenKind byte

// A line feed, a bracket, a brace, a comma and an equals sign are each their own kind.
const (
	word    tokenKind = 'w' // bare or in quotes
	comment tokenKind = '#'
)

type span struct{ start, end int }

type token struct {
	span
	kind tokenKind
	line int
}

var (
	ruleHeader = regexp.MustCompile(`(?im)^[ \t]*\[\[[ \t]*rules?[ \t]*\]\]`)
	// What may follow a string on its line.
	afterString = regexp.MustCompile(`^[ \t]*($|[\r\n#,\]}])`)
)

// tokens splits any text. With mend, a multi-line string that has lost its end stops at the next rule.
func tokens(text string, mend bool) iter.Seq[token] {
	return func(yield func(token) bool) {
		for at, line := 0, 1; at < len(text); {
			next := token{span{at, at + 1}, tokenKind(text[at]), line}
			if strings.HasPrefix(text[at:], "```") { // a Markdown fence that was pasted with the rules
				next.kind = comment
			}
			switch next.kind {
			case ' ', '\t', '\r':
				at++
				continue
			case '\n', '[', ']', '{', '}', ',', '=':
			case comment:
				next.end = at + len(strings.TrimRight(text[at:lineEnd(text, at)], "\r"))
			case '"', '\'':
				next.kind, next.end = word, stringEnd(text, at, mend)
			default:
				if strings.HasPrefix(text[at:], textfile.Mark) { // left by joining two files
					at += len(textfile.Mark)
					continue
				}
				next.kind, next.end = word, wordEnd(text, at)
			}
			if !yield(next) {
				return
			}
			line += strings.Count(text[at:next.end], "\n")
			at = next.end
		}
	}
}

func wordEnd(text string, at int) int {
	for ; at < len(text) && strings.IndexByte(" \t\r\n[]{},=#\"'", text[at]) < 0; at++ {
		// An escaped quote that has strayed out of its string opens no other.
		if strings.HasPrefix(text[at:], `\"`) || strings.HasPrefix(text[at:], `\\`) {
			at++
		}
	}
	return at
}

func stringEnd(text string, start int, mend bool) int {
	quote := text[start : start+1]
	if triple := quote + quote + quote; strings.HasPrefix(text[start:], triple) {
		return longStringEnd(text, start, triple, mend)
	}
	for at := start + 1; at < len(text); at++ {
		switch {
		case text[at] == '\n':
			return at
		case text[at] == quote[0]:
			return at + 1
		case quote == `"` && text[at] == '\\' && !strings.HasPrefix(text[at+1:], "\n"):
			at++
		}
	}
	return len(text)
}

func longStringEnd(text string, start int, quotes string, mend bool) int {
	closing := start + len(quotes)
	for ; closing < len(text) && !strings.HasPrefix(text[closing:], quotes); closing++ {
		if quotes[0] == '"' && text[closing] == '\\' {
			closing++
		}
	}
	closing = min(closing, len(text))
	end := closing
	for end < len(text) && end < closing+5 && text[end] == quotes[0] { // the string may end in two quotes of its own
		end++
	}
	if !mend {
		return end
	}
	body := text[start:closing]
	opensAnother := strings.HasSuffix(strings.TrimRight(body, " \t"), "=")
	if closing == len(text) || opensAnother || !afterString.MatchString(text[end:]) {
		if header := ruleHeader.FindStringIndex(body); header != nil {
			return start + header[0] - 1
		}
	}
	return end
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns the position of the next line feed, or the end of the text.
func lineEnd(text string, at int) int {
	if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(text)
}
