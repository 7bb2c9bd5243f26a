package rulefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const byteOrderMark = "\ufeff"

// windows1252 is the characters of the bytes 0x80 to 0x9f. From 0xa0 on, a byte is its character, as in Latin-1.
var windows1252 = []rune("€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ")

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// encoding is how a file was saved.
type encoding struct {
	wide   byteOrder // of UTF-16; nil for UTF-8 and Latin-1
	marked bool
	onlyCR bool
}

// decode returns the text of a file in a form that encode turns back into the same bytes. So line endings and bytes
// that are not UTF-8 are still in it; see standard.
func decode(data []byte) (string, encoding) {
	enc := encoding{wide: wideOrder(data)}
	text := string(data)
	if enc.wide != nil {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = enc.wide.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
	}
	text, enc.marked = strings.CutPrefix(text, byteOrderMark)
	if enc.onlyCR = strings.Contains(text, "\r") && !strings.Contains(text, "\n"); enc.onlyCR {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return text, enc
}

// wideOrder tells UTF-16 by its mark, or by its first character, which in TOML is ASCII.
func wideOrder(data []byte) byteOrder {
	switch {
	case len(data) < 2:
		return nil
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), data[0] != 0 && data[1] == 0:
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), data[0] == 0 && data[1] != 0:
		return binary.BigEndian
	}
	return nil
}

func (e encoding) encode(text string) []byte {
	if e.onlyCR {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	if e.marked {
		text = byteOrderMark + text
	}
	if e.wide == nil {
		return []byte(text)
	}
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = e.wide.AppendUint16(data, unit)
	}
	return data
}

// standard returns text as UTF-8 with LF, so that a value is the same however its file was saved.
func standard(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			if r = rune(text[0]); r < 0xa0 {
				r = windows1252[r-0x80]
			}
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String()
}

// lineEnding returns the ending of the first line of text.
func lineEnding(text string) string {
	if end := strings.IndexByte(text, '\n'); end > 0 && text[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// inLatin1 spells a TOML basic string for a file that is not UTF-8. It escapes the characters below 0xc0 too, since
// their bytes could join the one before them into UTF-8.
func inLatin1(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf, 0xc0 <= r && r <= 0xff:
			out.WriteByte(byte(r))
		case r <= 0xffff:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			fmt.Fprintf(&out, `\U%08x`, r)
		}
	}
	return out.String()
}
