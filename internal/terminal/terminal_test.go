package terminal_test

import (
	"testing"

	"worldmodel/internal/terminal"
)

func TestControlCharactersAreSpelledOut(t *testing.T) {
	const text = "é\x1b[2J\r\u009b\u202e\x7f\t日本\n"
	for _, c := range []struct{ got, want string }{
		{terminal.Escape(text), `é\u001b[2J\u000d\u009b\u202e\u007f` + "\t日本\n"},
		{terminal.Line(text), `é\u001b[2J\u000d\u009b\u202e\u007f\t日本\n`},
		{terminal.Clip(text, 2), `é\u001b...`},
		{terminal.Clip("日本", 2), "日本"},
		{terminal.Escape("\x9b"), "\ufffd"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
