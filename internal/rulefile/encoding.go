package rulefile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"worldmodel/internal/textfile"
)

// windows1252 is the characters of the bytes 0x80 to 0x9f. From 0xa0 on, a byte is its character, as in Latin-1.
var windows1252 = []rune("€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ")

// encoding is how a file was saved.
type encoding struct {
	units  textfile.Encoding
	marked bool
	onlyCR bool
}

// decode returns the text of a file in a form that encode turns back into the same bytes. So line endings and bytes
// that are not UTF-8 are still in it; see standard.
func decode(data []byte) (string, encoding) {
	enc := encoding{units: textfile.Guess(data)}
	text, marked := strings.CutPrefix(enc.units.Decode(data), textfile.Mark)
	enc.marked = marked
	if enc.onlyCR = strings.Contains(text, "\r") && !strings.Contains(text, "\n"); enc.onlyCR {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return text, enc
}

func (e encoding) encode(text string) []byte {
	if e.onlyCR {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	if e.marked {
		text = textfile.Mark + text
	}
	return e.units.Encode(text)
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
