package instructions

import (
	"cmp"
	"slices"
	"strings"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/prose"
	"worldmodel/internal/redact"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

const (
	maxSentence = 600 // bytes
	idLength    = 8
)

// sentenceID stays the same while a sentence does, wherever in the folder's files it moves.
func sentenceID(folder string, globs []string, text string) string {
	words := strings.Join(strings.Fields(strings.TrimRight(text, ". ")), " ")
	return fingerprint.Of(words, folder, strings.Join(globs, "\n"))[:idLength]
}

// rulesOf returns what a sentence comes to: one rule as a rule, or a few with the same id.
func rulesOf(statement prose.Statement, id, shown string, within scope) []rules.Rule {
	advice := rules.Rule{
		ID: id, Message: terminal.Flat(redact.Text(statement.Text), maxSentence), Origin: rules.Prose,
		Source: rules.Source{File: shown, Line: statement.Line},
	}
	var all []rules.Rule
	for _, r := range statement.Rules {
		r.ID, r.Message, r.Origin, r.Source, r.Enforce = advice.ID, advice.Message, advice.Origin, advice.Source, rules.Pushback
		all = append(all, within.confine(r)...)
	}
	if len(all) > 0 && !slices.ContainsFunc(all, func(r rules.Rule) bool { return r.Validate() != nil }) {
		return all
	}
	advice.Note = cmp.Or(statement.Why, "what it names cannot be matched")
	if confined := within.confine(advice)[0]; confined.Validate() == nil {
		advice = confined
	}
	return []rules.Rule{advice}
}
