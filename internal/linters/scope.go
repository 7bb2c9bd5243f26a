package linters

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"worldmodel/internal/changeset"
	"worldmodel/internal/codecheck"
	"worldmodel/internal/config"
	"worldmodel/internal/source"
)

// scope is the change that is linted.
type scope struct {
	codecheck.Job
	named map[string]bool // the files to report on; nil for all. The others only tell what was moved
}

// scopeOf takes whole files as a change from HEAD, since a linter run by hand already lists all that they hold.
func scopeOf(ctx context.Context, job codecheck.Job) (scope, error) {
	s := scope{Job: job}
	if job.Occasion != codecheck.Whole || job.Project.CommonDir == "" || changeset.Head(ctx, job.Project.Root) == "" {
		return s, nil
	}
	diff, err := changeset.Range(ctx, job.Project.Root, "HEAD")
	if err != nil {
		return s, err
	}
	s.Files, s.named = nil, map[string]bool{}
	for _, file := range job.Files {
		s.named[file.Name] = true
	}
	for _, file := range diff.Sides[0] {
		s.Files = append(s.Files, codecheck.Changed(job.View, file))
	}
	return s, nil
}

// document is a text under the name that it has, or had.
type document struct{ name, text string }

// batch is what a linter is given in one run.
type batch struct {
	place
	sources []document
	// differences returns the files whose texts may not be those on the disk, with "" for one that is not there.
	differences func(ctx context.Context, matters func(name string) bool) (map[string]string, error)
	scratch     string // a folder of the user's, outside the project
}

// run is a batch that is linted once, when it is first asked for.
type run struct {
	batch
	once    sync.Once
	outcome outcome
	err     error
}

var (
	errMissing = errors.New("is not installed")
	// errUnfit marks a failure that lies with the code at hand, and says nothing of the next.
	errUnfit = errors.New("could not judge the code")
)

func (r *run) result(ctx context.Context, l linter) (outcome, error) {
	r.once.Do(func() {
		if r.err = l.missing(); r.program != "" {
			r.outcome, r.err = l.lint(ctx, r.batch)
		}
		if r.err != nil && ctx.Err() != nil {
			r.err = errTooSlow
		}
	})
	return r.outcome, r.err
}

// side is a file before or after the change. It has no run if it is not there, or is not to be linted.
type side struct {
	document
	run *run
}

// change is one file's.
type change struct {
	file          *codecheck.File
	before, after side
	isGuessed     bool // lines of the text before are missing
}

// changes returns what a linter has to look at, or nothing if no file of its own has a new text.
func (s scope) changes(l linter, allowed config.Linters) (changes []*change) {
	type key struct {
		place
		isBefore bool
	}
	shared := map[key]*run{}
	sideOf := func(from document, isBefore bool) side {
		if from.text == "" || !l.takes(from.name) || !utf8.ValidString(from.text) || source.IsMade(from.name, from.text) {
			return side{document: from}
		}
		at, ok := l.placeFor(s.Project.Root, from.name)
		if !ok || at.config == "" && len(allowed.Run) == 0 {
			return side{document: from}
		}
		r := shared[key{at, isBefore}]
		if r == nil || l.module == "" {
			r = &run{batch: batch{place: at, differences: s.differences(isBefore), scratch: s.Env.UserStateDir()}}
			shared[key{at, isBefore}] = r
		}
		r.sources = append(r.sources, from)
		return side{from, r}
	}
	for _, file := range s.Files {
		if !l.takes(file.Name) {
			continue
		}
		text, _ := file.Text()
		old, whole := file.Before()
		old = withEndsOf(text, old, s.Occasion == codecheck.Edit)
		if text == old && file.From == "" {
			continue
		}
		c := &change{file: file, before: sideOf(document{cmp.Or(file.From, file.Name), old}, true), isGuessed: !whole}
		if s.named == nil || s.named[file.Name] {
			c.after = sideOf(document{file.Name, text}, false)
		}
		changes = append(changes, c)
	}
	if !slices.ContainsFunc(changes, func(c *change) bool { return c.after.run != nil }) {
		return nil
	}
	return changes
}

// withEndsOf gives an old text the line ends of the new one, where git or its sketch may have lost them.
func withEndsOf(text, old string, isRestored bool) string {
	if isRestored && !strings.HasSuffix(text, "\n") {
		old = strings.TrimSuffix(old, "\n")
	}
	if strings.Contains(text, "\r\n") && !strings.Contains(old, "\r") {
		old = strings.ReplaceAll(old, "\n", "\r\n")
	}
	return old
}

func (s scope) differences(isBefore bool) func(context.Context, func(string) bool) (map[string]string, error) {
	return func(ctx context.Context, matters func(string) bool) (map[string]string, error) {
		names, err := changeset.UnlikeWorktree(ctx, s.Project.Root, s.View.Tip())
		for _, file := range s.Files {
			names = append(names, file.Name)
		}
		texts := map[string]string{}
		for _, name := range names {
			if !matters(name) {
				continue
			}
			if text, ok := s.View.Read(name); ok || s.View.Kind(name) == changeset.Missing {
				texts[name] = text
			}
		}
		if isBefore {
			s.undo(texts, matters)
		}
		return texts, err
	}
}

func (s scope) undo(texts map[string]string, matters func(string) bool) {
	for _, file := range s.Files {
		if _, known := texts[file.Name]; known {
			texts[file.Name] = ""
		}
	}
	for _, file := range s.Files {
		if name := cmp.Or(file.From, file.Name); matters(name) {
			if old, _ := file.Before(); old != "" {
				texts[name] = old
			}
		}
	}
}
