// Package why explains verdicts: those that were given, and those that a command or a file would get.
// It also says why a memory was briefed.
package why

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
)

// Kind is what a question is about.
type Kind string

// The kinds. With Guess, the words decide.
const (
	Guess   Kind = ""
	Recent  Kind = "recent"
	Rule    Kind = "rule"
	Command Kind = "command"
	File    Kind = "file"
	Memory  Kind = "memory"
)

// Place is where a question is asked.
type Place struct {
	Project project.Project // the zero value outside one
	Dir     string
	Env     project.Env
	Rules   []rules.Rule // all that it has, the muted and the built-in one too
	// Preview returns what the hook would find in a call, strongest first, and what it would tell the user besides.
	Preview func(action.Call) ([]rules.Violation, []string)
}

// Answer is an explanation. Which lists it fills depends on its kind.
type Answer struct {
	Kind     Kind       `json:"kind"`
	Subject  string     `json:"subject,omitempty"`
	Verdicts []Verdict  `json:"verdicts"`         // given ones, newest first, or those that would be
	Rules    []Finding  `json:"rules"`            // the one that was asked about, or those that govern the file
	Briefs   []Briefing `json:"briefs,omitempty"` // newest first
	Notes    []string   `json:"notes"`
}

// Explain answers a question. Limit bounds the past verdicts.
func (p Place) Explain(ctx context.Context, kind Kind, subject string, limit int) (Answer, error) {
	answer := Answer{Kind: kind, Subject: subject, Verdicts: []Verdict{}, Rules: []Finding{}, Notes: []string{}}
	if kind == Guess {
		p.guess(ctx, &answer)
	}
	var err error
	switch answer.Kind {
	case Command:
		p.explainCommand(&answer)
	case File:
		p.explainFile(&answer)
	case Memory:
		err = p.explainBriefs(ctx, &answer, limit)
	case Recent:
		err = cmp.Or(p.explainPast(ctx, &answer, limit), p.explainBriefs(ctx, &answer, limit))
	default:
		err = p.explainPast(ctx, &answer, limit)
	}
	if p.Env.Disabled() {
		answer.note("WORLD_MODEL_DISABLE is set: an agent that is started from here is not guarded at all.")
	} else if p.Project.Store.IsPaused() {
		answer.note("world-model is paused here, so nothing is stopped until `world-model resume`.")
	}
	return answer, err
}

func (a *Answer) note(texts ...string) {
	for _, text := range texts {
		if !slices.Contains(a.Notes, text) {
			a.Notes = append(a.Notes, text)
		}
	}
}

// guess takes the reading that has most to say, and names the others that fit.
func (p Place) guess(ctx context.Context, a *Answer) {
	a.Subject = unquoted(a.Subject)
	var fits []Kind
	if p.namesForbiddenCommand(a.Subject) {
		fits = append(fits, Command)
	}
	if len(p.rulesWithID(a.Subject)) > 0 {
		fits = append(fits, Rule)
	}
	if _, err := os.Lstat(p.absolute(a.Subject)); err == nil {
		fits = append(fits, File)
	}
	switch {
	case len(fits) > 0:
		a.Kind = fits[0]
		for _, other := range fits[1:] {
			a.note("This is also a " + string(other) + "; --" + string(other) + " explains that.")
		}
	case len(strings.Fields(a.Subject)) > 1:
		a.Kind = Command
	case p.isMemory(ctx, a.Subject):
		a.Kind = Memory
	case p.hadRule(ctx, a.Subject):
		a.Kind = Rule
	case strings.ContainsAny(a.Subject, `./\`):
		a.Kind = File
	default:
		a.Kind = Command
		a.note("No rule or file has this name, so it was read as a command.")
	}
}

// unquoted drops the quotes that no shell has taken off, as when the question is typed inside a harness.
func unquoted(text string) string {
	for _, quote := range []string{`"`, "'", "`"} {
		if len(text) > 2 && strings.HasPrefix(text, quote) && strings.Index(text[1:], quote) == len(text)-2 {
			return text[1 : len(text)-1]
		}
	}
	return text
}

func (p Place) rulesWithID(id string) []rules.Rule {
	return slices.DeleteFunc(slices.Clone(p.Rules), func(r rules.Rule) bool { return r.ID != id })
}

func (p Place) absolute(path string) string { return filepath.Clean(p.Env.Path(p.Dir, path)) }
