package instructions

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"worldmodel/internal/textfile"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")

// decode returns a file's text as UTF-8 with LF, however it was saved.
func decode(data []byte) string {
	if saved := encodingOf(data); saved != nil {
		data, _ = saved.NewDecoder().Bytes(data) // what cannot be decoded is replaced
	}
	return lineEnds.Replace(strings.ToValidUTF8(string(data), "\ufffd"))
}

// encodingOf returns nil for UTF-8.
func encodingOf(data []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	switch saved := textfile.Guess(data); {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM)
	case saved == textfile.UTF16LE:
		return utf16.UTF16(utf16.LittleEndian, utf16.IgnoreBOM)
	case saved == textfile.UTF16BE:
		return utf16.UTF16(utf16.BigEndian, utf16.IgnoreBOM)
	case isMostlyUTF8(data):
		return nil
	case readsAs(data, japanese.EUCJP, unicode.Hiragana):
		return japanese.EUCJP
	case readsAs(data, japanese.ShiftJIS, unicode.Hiragana):
		return japanese.ShiftJIS
	case readsAs(data, simplifiedchinese.GB18030, unicode.Han):
		return simplifiedchinese.GB18030
	}
	return charmap.Windows1252
}

// isMostlyUTF8 allows for a few stray bytes, as when text was pasted in.
func isMostlyUTF8(data []byte) bool {
	var sound, stray int
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			sound++
		} else if r == utf8.RuneError {
			stray++
		}
		data = data[size:]
	}
	return sound >= 2*stray
}

// readsAs reports whether data decodes without a fault into words of a script. Accented Latin letters can decode
// into such characters too, but one at a time.
func readsAs(data []byte, candidate encoding.Encoding, script *unicode.RangeTable) bool {
	text, _ := candidate.NewDecoder().Bytes(data)
	var foreign, inWords int
	var last rune
	for _, r := range string(text) {
		if r == utf8.RuneError {
			return false
		}
		if r >= utf8.RuneSelf {
			foreign++
		}
		if unicode.Is(script, r) && last >= utf8.RuneSelf {
			inWords++
		}
		last = r
	}
	return inWords > 0 && inWords*8 >= foreign
}
