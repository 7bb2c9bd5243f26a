package instructions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/prose"
	"worldmodel/internal/redact"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

const (
	maxSentence = 600 // bytes
	idLength    = 8
	// Sentences of one file, so that it leaves room for the others.
	maxAdvice   = 1000
	maxEnforced = 5000
)

func (v *visit) addSentences(file *rulefile.File, text string, within scope) (ids []string) {
	reading := v.readProse(file, text, within)
	advice, enforced := 0, 0
	for _, statement := range reading.Statements {
		if len(statement.Rules) == 0 {
			if advice++; advice > maxAdvice {
				continue
			}
		}
		key := func(folder string) string { return sentenceID(folder, within.globs, statement.Text) }
		id := key(v.folder)
		if ids = append(ids, id); v.knows(key) {
			continue
		}
		if enforced += min(len(statement.Rules), 1); enforced > maxEnforced {
			file.Problems = append(file.Problems, rulefile.Problem{Line: statement.Line,
				Text: fmt.Sprintf("at most %d sentences of a file are enforced, and the rest is not read; shorten it", maxEnforced)})
			break
		}
		if !v.add(file, id, rulesOf(statement, id, file.Shown, within)) {
			break
		}
	}
	return ids
}

// readProse reports what it could not read. One file gets half of the time that is left, so that later ones have some.
func (v *visit) readProse(file *rulefile.File, text string, within scope) prose.Reading {
	ctx := context.Background()
	if !v.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(v.deadline)/2)
		defer cancel()
	}
	reading, err := prose.Read(ctx, []byte(text), prose.Facts{Exists: within.exists})
	if err != nil && strings.TrimSpace(text) != "" {
		file.Problems = append(file.Problems, rulefile.Problem{
			Text: "its sentences could not be read in time, so only its declared rules apply; shorten it, or save it again if the machine was busy"})
	}
	if len(reading.Skipped) > 0 {
		text := "this line is too long or too deeply nested, so it is not read; split it or indent it less"
		if more := len(reading.Skipped) - 1; more > 0 {
			text += fmt.Sprintf(" (%d more like it)", more)
		}
		file.Problems = append(file.Problems, rulefile.Problem{Line: reading.Skipped[0], Text: text})
	}
	return reading
}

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
