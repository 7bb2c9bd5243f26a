// Package source tells code from comments and strings, and finds imports, in the common languages.
// It takes time linear in the text and accepts any bytes.
package source

import (
	"strings"
	"unicode/utf8"
)

// Class is what a byte of a file is part of.
type Class uint8

// The classes.
const (
	Code        Class = iota
	OpenQuote         // what opens a string or a regular expression
	String            // also the text between the tags of HTML and JSX
	CloseQuote        // what closes a string or a regular expression
	OpenComment       // what opens a comment
	Comment
	Prose // what a document or a data file says, such as Markdown or a value in JSON
)

// File is a text in some language. It is lexed when first asked about.
type File struct {
	Text     string
	Language *Language
	classes  []Class
}

// NewFile returns the file with this text. The name, or failing that a #! line, tells its language.
func NewFile(name, text string) *File {
	return &File{Text: text, Language: detect(name, text)}
}

// Class returns the class of the byte at an offset in the text.
func (f *File) Class(at int) Class {
	if f.classes == nil {
		f.classes = make([]Class, len(f.Text))
		newLexer(f.Language, f.Text, f.classes).run(0)
	}
	return f.classes[at]
}

// InComment reports whether the byte at an offset is part of a comment.
func (f *File) InComment(at int) bool {
	class := f.Class(at)
	return class == Comment || class == OpenComment
}

// WordEnd returns the offset just past the name or number that goes on at an offset, or that offset if none does.
func WordEnd(text string, at int) int {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !inWord(r) {
			break
		}
		at += size
	}
	return at
}

// WordStart returns the offset at which the name or number that ends at an offset starts, or that offset if none does.
func WordStart(text string, at int) int {
	for at > 0 {
		r, size := utf8.DecodeLastRuneInString(text[:at])
		if !inWord(r) {
			break
		}
		at -= size
	}
	return at
}

// AfterWord reports whether a name or number runs up to an offset.
func AfterWord(text string, at int) bool {
	r, _ := utf8.DecodeLastRuneInString(text[:at])
	return inWord(r)
}

// inWord leaves out symbols, and the scripts of East Asia, which put no space between words.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return isLetter(byte(r)) || '0' <= r && r <= '9' || r == '_' || r == '$'
	}
	return 'À' <= r && r < 0x2000 && r != '×' && r != '÷'
}

// SkipSpace returns the offset of the first byte from an offset on that is not white space.
func SkipSpace(text string, at int) int {
	for at < len(text) && IsSpace(text[at]) {
		at++
	}
	return at
}

// IsSpace reports whether c is ASCII white space.
func IsSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// Listed reports whether word is one of the words in list, which single spaces separate.
// Tables are kept in this form because it costs nothing when a program starts.
func Listed(list, word string) bool {
	for at := 0; word != ""; at++ {
		found := strings.Index(list[at:], word)
		if found < 0 {
			break
		}
		at += found
		if end := at + len(word); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
	return false
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// byteAt returns 0 outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

// find returns the offset of the first sub from an offset on, or the end of the text.
func find(text string, at int, sub string) int {
	if at < len(text) {
		if found := strings.Index(text[at:], sub); found >= 0 {
			return at + found
		}
	}
	return len(text)
}
