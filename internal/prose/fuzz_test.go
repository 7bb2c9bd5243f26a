package prose

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
)

func FuzzRead(f *testing.F) {
	for _, shape := range shapes {
		f.Add([]byte(shape.head + strings.Repeat(shape.unit, 3)))
	}
	for _, file := range caseFiles(f) {
		for _, c := range readCases(f, file) {
			f.Add([]byte(c.Markdown))
		}
	}
	f.Fuzz(checkStatements)
}

// checkStatements holds for any text.
func checkStatements(t *testing.T, markdown []byte) {
	statements := read(t, markdown, Facts{Exists: func(path string) (isDir, ok bool) { return false, len(path)%2 == 0 }})
	validRules(t, statements)
	lines := bytes.Count(markdown, []byte("\n")) + 1
	for _, s := range statements {
		if s.Line < 1 || s.Line > lines || s.Text == "" || strings.Contains(s.Text, "\n") || (s.Why == "") == (len(s.Rules) == 0) {
			t.Errorf("%q gives %+v", markdown, s)
		}
	}
}

// Byte-wise fuzzing seldom makes a sentence, so this shuffles the words of real ones.
func TestShuffledSentences(t *testing.T) {
	var words []string
	for _, file := range caseFiles(t) {
		for _, c := range readCases(t, file) {
			words = append(words, strings.Split(c.Markdown, " ")...)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var picked []string
		for range 1 + random.IntN(5) {
			at := random.IntN(len(words) - 4)
			picked = append(picked, words[at:at+1+random.IntN(4)]...)
		}
		checkStatements(t, []byte(strings.Join(picked, " ")))
	}
}
