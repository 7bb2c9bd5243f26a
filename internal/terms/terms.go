// Package terms turns text into the terms by which it is found.
package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Version must rise whenever some text gets other terms, so that indexes are built again.
const Version = 1

// maxLength is the most bytes that a term has.
const maxLength = 64

// Token is one occurrence of a term.
type Token struct {
	Term string
	Word string // what it was made from, without accents
	// Whole marks an identifier or path whose parts came just before it as tokens of their own.
	Whole bool
}

// Of returns the terms of a text in order, with repeats and without stop words.
func Of(text string) []string {
	var found []string
	new(Scanner).Scan(text, func(t Token) { found = append(found, t.Term) })
	return found
}

// Scanner remembers the stems of the words that it has met, which pays over many texts. The zero value is ready, and
// serves one goroutine.
type Scanner struct {
	stems map[string]string
	visit func(Token)
}

// Scan visits the tokens of a text in order. Bytes that are not UTF-8 separate words.
func (s *Scanner) Scan(text string, visit func(Token)) {
	s.visit = visit
	for text = plain(text); text != ""; {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case isUnspaced(r):
			size = s.pairs(text)
		case isLetter(r):
			size = compoundLength(text)
			if word := text[:size]; isSmallLetters(word) { // as most words are
				s.emit(s.stem(word), word, false)
			} else {
				s.compound(word, 0)
			}
		}
		text = text[size:]
	}
}

// joints join words into a path, a dotted name and an identifier, loosest first.
var joints = [...]string{`/\`, ".:", "_-"}

func isJoint(r rune) bool { return strings.ContainsRune(`/\.:_-'`, r) }

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !isUnspaced(r)
}

func isSmallLetters(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

// compoundLength measures the words at the start of text that nothing but joints separate.
func compoundLength(text string) (length int) {
	for i, r := range text {
		if isLetter(r) {
			length = i + utf8.RuneLen(r)
		} else if !isJoint(r) || strings.HasSuffix(text[:i], "..") || strings.HasSuffix(text[:i], "--") {
			break
		}
	}
	for _, sign := range []string{"++", "#"} { // C++ and C# are not C
		if length == 1 && strings.HasPrefix(text[1:], sign) {
			return 1 + len(sign)
		}
	}
	return length
}

// compound gives the parts of text between the joints of a level, and then the whole.
func (s *Scanner) compound(text string, level int) {
	if level == len(joints) {
		s.humps(text)
		return
	}
	if !strings.ContainsAny(text, joints[level]) {
		s.compound(text, level+1)
		return
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(joints[level], r) })
	for _, part := range parts {
		s.compound(part, level+1)
	}
	switch {
	case len(parts) < 2:
	case level == len(joints)-1: // release_gate is releaseGate
		s.emit(s.stem(strings.Join(parts, "")), text, true)
	default:
		s.emit(lower(strings.Join(parts, joints[level][:1])), text, true)
	}
}

// humps splits camelCase, and HTTPServer, but not URLs.
func (s *Scanner) humps(word string) {
	start, previous := 0, rune(0)
	for i, r := range word {
		if unicode.IsUpper(r) && i > start {
			rest := word[i+utf8.RuneLen(r):]
			next, _ := utf8.DecodeRuneInString(rest)
			if unicode.IsLower(previous) || previous != '\'' && unicode.IsLower(next) && rest != "s" {
				s.emit(s.stem(word[start:i]), word[start:i], false)
				start = i
			}
		}
		previous = r
	}
	s.emit(s.stem(word[start:]), word[start:], false)
	if start > 0 {
		s.emit(s.stem(word), word, true)
	}
}

// isUnspaced reports whether r is of a script in which spaces do not mark off the stem of a word.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// pairs gives each two neighbours in the unspaced run at the start of text, and returns its length. A character is a
// term by itself if it stands alone or is an ideograph.
func (s *Scanner) pairs(text string) int {
	if end := strings.IndexFunc(text, func(r rune) bool { return !isUnspaced(r) }); end >= 0 {
		text = text[:end]
	}
	previous := 0
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		if end-i == len(text) || unicode.Is(unicode.Han, r) {
			s.emit(text[i:end], text[i:end], false)
		}
		if i > 0 {
			s.emit(text[previous:end], text[previous:end], false)
		}
		previous = i
	}
	return len(text)
}

func (s *Scanner) emit(term, word string, whole bool) {
	if len(term) > maxLength {
		term = strings.ToValidUTF8(term[:maxLength], "")
	}
	if term != "" {
		s.visit(Token{term, word, whole})
	}
}
