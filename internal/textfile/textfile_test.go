package textfile

import (
	"bytes"
	"testing"
	"unicode/utf8"
)

func TestEncodingsAreToldApart(t *testing.T) {
	for _, c := range []struct {
		data, text    string
		marked, guess Encoding
	}{
		{"", "", Narrow, Narrow},
		{"a\xe9", "a\xe9", Narrow, Narrow},
		{"\xff\xfea\x00", Mark + "a", UTF16LE, UTF16LE},
		{"\xfe\xff\xd8\x3d\xde\x00", Mark + "\U0001F600", UTF16BE, UTF16BE},
		{"a\x00b\x00c", "ab", Narrow, UTF16LE},
		{"\x00a\xd8\x3d", "a\uFFFD", Narrow, UTF16BE},
	} {
		data := []byte(c.data)
		if text := Guess(data).Decode(data); Marked(data) != c.marked || Guess(data) != c.guess || text != c.text {
			t.Errorf("%q: marked %d, guessed %d, read as %q", data, Marked(data), Guess(data), text)
		}
	}
}

func TestLineEnd(t *testing.T) {
	for text, want := range map[string]string{"": "\n", "a\r": "\n", "a\nb\r\n": "\n", "\r\nb\n": "\r\n"} {
		if got := LineEnd(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func FuzzTextSurvivesEachEncoding(f *testing.F) {
	f.Add("caf\u00e9 \U0001F600\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		for _, e := range []Encoding{Narrow, UTF16LE, UTF16BE} {
			data := e.Encode(Mark + text)
			if read := Guess(data).Decode(data); read != Mark+text || !bytes.Equal(e.Encode(read), data) {
				t.Errorf("encoding %d: read as %q", e, read)
			}
		}
	})
}
