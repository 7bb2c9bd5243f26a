// Package linters asks a project's own linters what a change adds. They are the project's code, so none runs unless
// the user's config names the project. docs/reference/code.md says what is run, and what counts as new.
package linters

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"worldmodel/internal/codecheck"
	"worldmodel/internal/config"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
)

const (
	rulePrefix = "linter-"
	// answerTime is kept back from the caller's deadline, so that a slow linter does not cost the others' findings.
	answerTime = 150 * time.Millisecond
)

// linter is how one program is found, run and understood.
type linter struct {
	name    string   // of the program too
	endings []string // of the files that it is asked about
	// configs are the names of its config files. A file that other tools share has " " and a text that it must hold.
	configs []string
	bins    []string // the folders in which a project keeps its own copy
	install string
	// module names the file at the top of what it has to see as a whole. With none, it is given one text at a time.
	module string
	lint   func(context.Context, batch) (outcome, error)
}

func all() []linter { return []linter{eslint(), ruff(), pylint(), golangci()} }

func (l linter) rule() rules.Rule {
	return codecheck.Rule(rulePrefix+l.name, "Add nothing that the project's own "+l.name+" reports.")
}

// IsRule reports whether a rule is a linter's.
func IsRule(id string) bool {
	return slices.ContainsFunc(all(), func(l linter) bool { return l.rule().ID == id })
}

// message is one thing that a linter has said.
type message struct {
	file         string // from the root, with slashes
	line, column int    // from 1
	code, text   string
}

// outcome is all that a linter has said of a batch.
type outcome struct {
	messages []message
	isCut    bool // the code did not parse or compile, so most checks were not made
}

// Checker returns the check. It reads the user's config, and does no more in a project that is not named there.
func Checker() codecheck.Checker {
	checker := codecheck.Checker{Check: check}
	for _, l := range all() {
		checker.Rules = append(checker.Rules, l.rule())
	}
	return checker
}

func check(ctx context.Context, job codecheck.Job) []codecheck.Finding {
	settings, problems := rulefile.LoadConfig(job.Env)
	for _, problem := range problems {
		if strings.HasPrefix(problem.Text, rulefile.LintersOff) {
			job.Complain(problem)
		}
	}
	allowed, ok := Allowed(settings, job.Project, job.Env)
	if !ok || job.Occasion == codecheck.Edit && !allowed.AfterEdit {
		return nil
	}
	ctx, cancel := withLimit(ctx, allowed)
	defer cancel()
	scope, err := scopeOf(ctx, job)
	if err != nil {
		job.Complain(rulefile.Problem{File: "linters", Text: err.Error()})
		return nil
	}
	found, failures := make([][]codecheck.Finding, len(all())), make([]error, len(all()))
	var working sync.WaitGroup
	for i, l := range all() {
		rest := restOf(job, l)
		if !isWanted(allowed, l) || !job.IsOn(l.rule().ID) || rest.left(time.Now()) > 0 {
			continue
		}
		working.Go(func() {
			if changes := scope.changes(l, allowed); len(changes) > 0 {
				found[i], failures[i] = added(ctx, l, changes, job.Occasion == codecheck.Edit)
				rest.note(failures[i], time.Now())
			}
		})
	}
	working.Wait()
	for i, l := range all() {
		if failures[i] != nil {
			job.Complain(rulefile.Problem{File: l.name, Rule: l.rule().ID, Text: failures[i].Error()})
		}
	}
	return slices.Concat(found...)
}

// errTooSlow marks a linter that was stopped at the time limit.
var errTooSlow = errors.New("did not finish in time; raise timeout under [[linters]] in your config.toml, or check less at once")

func withLimit(ctx context.Context, allowed config.Linters) (context.Context, context.CancelFunc) {
	limit := time.Duration(allowed.Timeout) * time.Second
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)-answerTime)
	}
	return context.WithTimeout(ctx, limit)
}
