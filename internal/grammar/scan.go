package grammar

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isUnspaced reports whether a letter is of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0x3040 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}

// codeSpan returns the content and the length of the code span that starts the text; the length is 0 if none does.
func codeSpan(text string) (content string, size int) {
	fence := text[:len(text)-len(strings.TrimLeft(text, "`"))]
	if fence == "" || len(fence) > 3 {
		return "", 0
	}
	end := strings.Index(text[len(fence):min(len(text), maxSentence)], fence)
	if end <= 0 {
		return "", 0
	}
	return strings.Join(strings.Fields(text[len(fence):len(fence)+end]), " "), end + 2*len(fence)
}

// quotation is codeSpan for quotation marks.
func quotation(text string) (content string, size int) {
	if text == "" || text[0] < utf8.RuneSelf && text[0] != '"' && text[0] != '\'' {
		return "", 0
	}
	for _, pair := range [...][2]string{{`"`, `"`}, {"“", "”"}, {"「", "」"}, {"„", "“"}, {"«", "»"}, {"'", "'"}} {
		rest, ok := strings.CutPrefix(text[:min(len(text), maxSentence)], pair[0])
		if end := strings.Index(rest, pair[1]); ok && end > 0 && (pair[0] != "'" || !startsWithLetter(rest[end+1:]) && !strings.HasPrefix(rest, "s ")) {
			return rest[:end], len(pair[0]) + end + len(pair[1])
		}
	}
	return "", 0
}

func startsWithLetter(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(r)
}

func scan(whole string) []token {
	text := whole
	tokens := make([]token, 0, strings.Count(text, " ")+3)
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if content, n := codeSpan(text); n > 0 {
			if size = n + suffixLength(text[n:]); content != "" {
				tokens = append(tokens, token{entry: entry{class: name}, text: content, known: knownName(content), ticked: true})
			}
		} else if content, n := quotation(text); n > 0 {
			size = n
			tokens = append(tokens, quotedToken(strings.Trim(content, "`")))
		} else if n := wordLength(text); n > 0 {
			size = n
			tokens = append(tokens, token{text: text[:n]})
		} else if isDotArgument(whole[:len(whole)-len(text)], text) {
			tokens = append(tokens, token{entry: entry{class: name}, text: "."})
		} else if mark, ok := markToken(r); ok {
			tokens = append(tokens, mark)
		}
		text = text[size:]
	}
	return tokens
}

// isDotArgument tells the dot of "git add ." from a full stop.
func isDotArgument(so, rest string) bool {
	so, isApart := strings.CutSuffix(so, " ")
	return rest[0] == '.' && isApart && !strings.HasPrefix(rest, "...") && (strings.HasSuffix(so, " --") || wordIs(so[strings.LastIndexByte(so, ' ')+1:], subcommand))
}

// suffixLength measures what is stuck to a code span and means nothing: the s of a plural, or a hyphen.
func suffixLength(text string) int {
	if strings.HasPrefix(text, "s") && !startsWithLetter(text[1:]) || strings.HasPrefix(text, "-") && startsWithLetter(text[1:]) {
		return 1
	}
	return 0
}

func quotedToken(text string) token {
	t := token{text: text, known: knownName(text), quoted: true}
	if program, _, _ := strings.Cut(text, " "); knownName(program).class&(name|english) == name || program == text && looksLikeCode(text) {
		t.class = name
	}
	return t
}

func markToken(r rune) (token, bool) {
	t := token{text: string(r)}
	switch {
	case strings.ContainsRune(",，、", r):
		t.class = comma
	case strings.ContainsRune(":：", r):
		t.class = colon
	case strings.ContainsRune(";；—–→⇒|", r):
		t.class = pause
	case strings.ContainsRune("(（", r):
		t.text = "("
	case strings.ContainsRune(")）", r):
		t.text = ")"
	default:
		return t, isUnspaced(r) || wordIs(t.text, never|must)
	}
	return t, true
}

// wordLength measures the word that starts the text. It may hold the marks of code and paths, as in os.Exit(1).
func wordLength(text string) int {
	depth, end := 0, 0
	for i, r := range text {
		switch {
		case r == '(' && i > 0 && !strings.HasPrefix(text[i:], "(s)"):
			depth++
		case r == ')' && depth > 0:
			depth--
		case r < utf8.RuneSelf && (r <= ' ' || strings.ContainsRune("`\",;()|", r)):
			return trimWord(text[:end])
		case r >= utf8.RuneSelf && (isUnspaced(r) || !unicode.IsLetter(r)):
			return trimWord(text[:end])
		}
		if depth == 0 {
			end = i + utf8.RuneLen(r)
		}
	}
	return trimWord(text[:end])
}

func trimWord(word string) int {
	if strings.HasPrefix(word, ":") {
		return 0
	}
	return len(strings.TrimRight(word, ".:!?"))
}
