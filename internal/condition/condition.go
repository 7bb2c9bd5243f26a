// Package condition finds, in what a user types, the conditions that stand for a whole task. It reads English.
// An order that is replayed after a compaction may be carried out twice, so in doubt a sentence is left out.
package condition

import (
	"slices"

	"worldmodel/internal/redact"
)

const (
	maxKept = 12
	// maxLength is in bytes. A longer condition is left out, since half of it could mean something else.
	maxLength = 400
)

// Set is the conditions that stand, in the user's words, oldest first.
type Set struct {
	Texts []string `json:"texts,omitempty"`
	Fresh int      `json:"fresh,omitempty"` // how many came with the last prompt, to which "scratch that" refers
}

// Hear adds the conditions that a prompt sets, and drops those that it withdraws or restates.
func (s *Set) Hear(prompt string) {
	sentences := ownSentences(prompt)
	if len(sentences) == 0 {
		return
	}
	recent := slices.Clone(s.Texts[len(s.Texts)-max(0, min(s.Fresh, len(s.Texts))):])
	known := map[string]clause{}
	read := func(text string) clause {
		if _, ok := known[text]; !ok {
			known[text] = newClause(text)
		}
		return known[text]
	}
	var added []string
	for _, sentence := range sentences {
		for _, c := range clauses(sentence) {
			isNews := c.stands()
			if lift, ok := c.lifting(); ok {
				s.Texts = slices.DeleteFunc(s.Texts, func(old string) bool { return lift.ends(read(old), slices.Contains(recent, old)) })
				isNews = slices.ContainsFunc(s.Texts, func(old string) bool { return lift.widens(read(old)) })
			} else {
				s.Texts = slices.DeleteFunc(s.Texts, func(old string) bool { return c.overrules(read(old)) })
			}
			if !isNews {
				continue
			}
			if text := redact.Text(c.text); len(text) <= maxLength && !slices.Contains(s.Texts, text) {
				s.Texts, added = append(s.Texts[max(0, len(s.Texts)+1-maxKept):], text), append(added, text)
				recent = added
			}
		}
	}
	s.Fresh = len(slices.DeleteFunc(slices.Clone(s.Texts), func(text string) bool { return !slices.Contains(added, text) }))
}
