// Package cue is the hook's part in learning from what a user types: a cheap test of whether a message could teach
// anything, and the terms in which one that could is handed over.
package cue

import (
	_ "embed"
	"strings"
	"unicode"
)

// Phrases is the part of the reader's vocabulary without which it learns nothing.
//
//go:embed cues.txt
var Phrases string

// MayTeach is false only for a message from which nothing would be learned.
func MayTeach(message string) bool {
	said := Spoken(message)
	if said == "" {
		return false
	}
	words, folded := " "+spaced(said)+" ", Fold(said)
	for line := range strings.Lines(Phrases) {
		if line[0] == '#' || line[0] == '[' {
			continue
		}
		for phrase := range strings.SplitSeq(strings.TrimSpace(line), ", ") {
			if phrase == "" || !strings.Contains(folded, firstWord(phrase)) {
				continue
			}
			if whole := spaced(phrase); whole == "" || strings.Contains(words, " "+whole+" ") {
				return true
			}
		}
	}
	return false
}

func firstWord(phrase string) string {
	word, _, _ := strings.Cut(phrase, " ")
	return word
}

// Fold drops what people type as they please: case and apostrophes.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// spaced keeps only the words of scripts that have spaces.
func spaced(text string) string {
	return strings.Join(strings.FieldsFunc(Fold(text), func(r rune) bool {
		return IsUnspaced(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), " ")
}

// IsUnspaced reports whether a character is of a script that puts no spaces between words.
func IsUnspaced(r rune) bool { return 0x3040 <= r && r <= 0x9FFF }
