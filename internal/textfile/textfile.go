// Package textfile knows how editors save text: in which encoding, and with which line ends.
package textfile

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

// Mark is the byte-order mark, as a character.
const Mark = "\uFEFF"

// Encoding tells the two kinds of UTF-16 from all else.
type Encoding uint8

// The encodings.
const (
	Narrow Encoding = iota // UTF-8, or a code page
	UTF16LE
	UTF16BE
)

// Marked goes by the byte-order mark alone, for data that may not be text at all.
func Marked(data []byte) Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return UTF16LE
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return UTF16BE
	}
	return Narrow
}

// Guess also knows UTF-16 without a mark, if its first character is ASCII.
func Guess(text []byte) Encoding {
	switch {
	case len(text) > 1 && text[0] != 0 && text[1] == 0:
		return UTF16LE
	case len(text) > 1 && text[0] == 0 && text[1] != 0:
		return UTF16BE
	}
	return Marked(text)
}

// Decode keeps the mark, and any bytes of a narrow encoding. Damaged UTF-16 is read as far as it can be, and then
// Encode does not give the data back.
func (e Encoding) Decode(data []byte) string {
	if e == Narrow {
		return string(data)
	}
	units := make([]uint16, len(data)/2)
	_, _ = binary.Decode(data, e.order(), units) // the data is long enough
	return string(utf16.Decode(units))
}

// Encode adds no mark.
func (e Encoding) Encode(text string) []byte {
	if e == Narrow {
		return []byte(text)
	}
	data, _ := binary.Append(nil, e.order(), utf16.Encode([]rune(text))) // a slice of integers cannot fail
	return data
}

func (e Encoding) order() binary.ByteOrder {
	if e == UTF16BE {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// LineEnd returns the ending of the first line, or LF if that has none.
func LineEnd(text string) string {
	if line, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}
