package memory

import (
	"slices"
	"strings"
	"unicode"
)

// Words splits a query into words in lower case, without the punctuation around them.
func Words(query string) []string {
	words := strings.Fields(strings.ToLower(query))
	for i, word := range words {
		if bare := strings.TrimFunc(word, func(r rune) bool { return unicode.IsPunct(r) || r == '`' }); bare != "" {
			words[i] = bare
		}
	}
	return words
}

// Holds reports whether each of the words is the id of the memory, or part of its text, key or file.
func (m Memory) Holds(words []string) bool {
	if len(words) == 0 {
		return true
	}
	all := strings.ToLower(m.Text + "\n" + m.Key + "\n" + m.File)
	return !slices.ContainsFunc(words, func(word string) bool {
		return !strings.Contains(all, word) && !strings.EqualFold(word, m.ID)
	})
}
