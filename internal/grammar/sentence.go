package grammar

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSentence is the most bytes of a sentence that is read as one. It bounds all that is not linear in a sentence.
const maxSentence = 1200

// sentence is a part of a paragraph, on one line.
type sentence struct {
	text string
	line int // from the paragraph's first, which is 0
}

func splitSentences(text string) []sentence {
	var found []sentence
	start, line := 0, 0
	cut := func(end int) {
		part := text[start:end]
		if words := strings.Fields(part); len(words) > 0 {
			blank, _, _ := strings.Cut(part, words[0])
			found = append(found, sentence{strings.Join(words, " "), line + strings.Count(blank, "\n")})
		}
		start, line = end, line+strings.Count(part, "\n")
	}
	depth := 0
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if _, n := codeSpan(text[at:]); n > 0 {
			size = n
		} else if _, n := quotation(text[at:]); n > 0 && r != '\'' {
			size = n
		}
		at += size
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth = max(depth-1, 0)
		case r == '\n' && startsLine(text[start:at], text[at:]), depth == 0 && endsSentence(r, text[start:at], text[at:]):
			depth = 0
			cut(at)
		}
	}
	cut(len(text))
	return found
}

func endsSentence(mark rune, so, rest string) bool {
	if mark == '。' || mark == '！' || mark == '？' {
		return true
	}
	if mark != '.' && mark != '!' && mark != '?' || rest == "" || rest[0] != ' ' && rest[0] != '\n' {
		return false
	}
	word := strings.ToLower(so[strings.LastIndexAny(so, " \n(")+1:])
	switch word {
	case "e.g.", "i.e.", "eg.", "vs.", "z.b.", ".":
		return false
	case "etc.":
		next, _ := utf8.DecodeRuneInString(rest[1:])
		return unicode.IsUpper(next)
	}
	return true
}

// startsLine reports whether a line break ends a sentence that has no full stop: the next line has a mark or a label,
// or starts as an instruction does.
func startsLine(so, rest string) bool {
	rest = strings.TrimLeft(rest[:min(len(rest), 40)], " ")
	first, _ := utf8.DecodeRuneInString(rest)
	if unicode.Is(unicode.So, first) || first == '•' {
		return true
	}
	so = strings.TrimRight(so, " \n")
	ending := so[strings.LastIndexAny(so, " \n")+1:]
	word, _, _ := strings.Cut(rest, " ")
	switch {
	case !unicode.IsUpper(first) || wordIs(ending, conjunction|in|to|with|from|purpose):
		return false
	case strings.HasSuffix(word, ":"):
		return true
	}
	return wordIs(word, banWord|must|verb|imperative) && !wordIs(ending, banWord|must|copula|addressee)
}
