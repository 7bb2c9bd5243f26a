package reviews

import (
	"strings"
	"testing"

	"worldmodel/internal/github"
)

func TestACommentIsOnTheLastLinesOfItsHunk(t *testing.T) {
	const hunk = "@@ -1,2 +1,3 @@\n a\n+b\r\n-gone\n+c\n\\ No newline at end of file"
	for want, c := range map[string]github.Comment{
		"c": {Line: 3}, "b\nc": {FirstLine: 2, Line: 3}, "a\nb\nc": {FirstLine: 1, Line: 90}, "": {Line: 2, Side: "LEFT"},
	} {
		if c.Hunk = hunk; commentedLines(c) != want {
			t.Errorf("%+v: got %q, want %q", c, commentedLines(c), want)
		}
	}
}

func FuzzACommentYieldsOnlyItsOwnWords(f *testing.F) {
	f.Add("> a\n\n- b\n  ````suggestion\n  ```\n  ````\n<!-- c -->", 1, 3)
	f.Fuzz(func(t *testing.T, text string, first, last int) {
		said, suggestion := split(text)
		for _, word := range strings.Fields(said + " " + suggestion + " " + commentedLines(github.Comment{Hunk: text, FirstLine: first, Line: last})) {
			if !strings.Contains(text, word) {
				t.Errorf("%q is not in the comment", word)
			}
		}
	})
}
