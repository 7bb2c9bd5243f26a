// Package invented finds uses of names that the project's own code provably lacks. Each language is a package below it,
// listed in package checkers. docs/reference/code.md says what is reported, and when there is silence.
package invented

import (
	"context"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"worldmodel/internal/changeset"
	"worldmodel/internal/codecheck"
	"worldmodel/internal/rules"
	"worldmodel/internal/source"
	"worldmodel/internal/spelling"
)

// maxNearest is how many real names are offered for an invented one.
const maxNearest = 3

// RuleID is the rule of every finding.
const RuleID = "unknown-symbol"

const (
	advice = "If you are about to add what is missing, go on. If not, read the code and use what it has."
	// leastShare is the fewest files that are worth another goroutine, which has to read their imports anew.
	leastShare = 100
	maxWorkers = 4
)

// Language is what one language adds to the check.
type Language struct {
	Endings []string // of its files, with the dot
	// AlsoMade has the files looked at too that seem to be a tool's work or other people's.
	AlsoMade bool
	// New is called only when there is a file to check. The view does not change, so a Finder may keep what it learns.
	New func(*changeset.View) Finder
}

// Finder serves one goroutine.
type Finder interface {
	// Unknown returns each use in a file of a name that its owner provably lacks. In doubt it says nothing.
	Unknown(File) []Use
}

// File is a text to look at. It may be an older one than the view has under that name.
type File struct {
	Name  string // from the root, with slashes
	Text  string // without a byte order mark
	Lines []int  // the new ones, in order, or nil for all; uses on others are dropped, so a Finder may pass over them
}

// Wants reports whether a use on one of the lines from first to last would count.
func (f File) Wants(first, last int) bool {
	i, _ := slices.BinarySearch(f.Lines, first)
	return f.Lines == nil || i < len(f.Lines) && f.Lines[i] <= last
}

// Use is a place that names what is not there.
type Use struct {
	Line  int      // of the name, from 1
	Name  string   // as the owner would have to spell it
	Owner string   // with its kind: "package db", "class User", "module app.models"
	Real  []string // the owner's names that could stand here, in any order
}

// Checker returns the check for some languages.
func Checker(languages ...Language) codecheck.Checker {
	rule := codecheck.Rule(RuleID, "Use only names that the project's own modules, packages and types have.")
	return codecheck.Checker{Rules: []rules.Rule{rule}, Check: func(ctx context.Context, job codecheck.Job) []codecheck.Finding {
		workers := min(runtime.GOMAXPROCS(0), maxWorkers)
		shares := slices.Collect(slices.Chunk(job.Files, max(leastShare, len(job.Files)/workers+1)))
		found := make([][]codecheck.Finding, len(shares))
		var working sync.WaitGroup
		for i, files := range shares {
			working.Go(func() {
				w := worker{rule: rule, languages: languages, view: job.View, finders: map[int]Finder{}}
				for _, file := range files {
					if ctx.Err() == nil {
						found[i] = append(found[i], w.check(file, job.Occasion)...)
					}
				}
			})
		}
		working.Wait()
		return slices.Concat(found...)
	}}
}

type worker struct {
	rule      rules.Rule
	languages []Language
	view      *changeset.View
	finders   map[int]Finder // by the language's place in the list
}

func (w worker) check(file *codecheck.File, occasion codecheck.Occasion) (found []codecheck.Finding) {
	language := slices.IndexFunc(w.languages, func(l Language) bool { return slices.Contains(l.Endings, path.Ext(file.Name)) })
	if language < 0 {
		return nil
	}
	text, ok := file.Text()
	if !ok || !w.languages[language].AlsoMade && source.IsMade(file.Name, text) {
		return nil
	}
	defer func() {
		if recover() != nil { // a bug costs one file's warnings, and what the finder had half learned
			delete(w.finders, language)
		}
	}()
	now := File{Name: file.Name, Text: strings.TrimPrefix(text, "\ufeff")}
	if occasion != codecheck.Whole {
		if now.Lines = file.NewLines(); len(now.Lines) == 0 {
			return nil
		}
	}
	if w.finders[language] == nil {
		w.finders[language] = w.languages[language].New(w.view)
	}
	for _, use := range added(w.finders[language], now, file) {
		found = append(found, codecheck.Finding{
			Violation: rules.Violation{Rule: w.rule, Path: file.Name, Line: use.Line, What: use.phrase()},
			Key:       use.key(), Advice: advice,
		})
	}
	return found
}

// added returns the uses on new lines, less those that were only carried over from lines that have gone.
func added(finder Finder, now File, file *codecheck.File) []Use {
	uses := wanted(finder, now)
	if len(uses) == 0 || now.Lines == nil {
		return uses
	}
	before := File{Name: now.Name, Lines: file.LostLines()}
	if len(before.Lines) == 0 {
		return uses
	}
	text, _ := file.Before()
	before.Text = strings.TrimPrefix(text, "\ufeff")
	if !slices.ContainsFunc(uses, func(u Use) bool { return strings.Contains(text, u.Name) }) {
		return uses
	}
	old := map[string]int{}
	for _, use := range wanted(finder, before) {
		old[use.key()]++
	}
	return slices.DeleteFunc(uses, func(u Use) bool {
		old[u.key()]--
		return old[u.key()] >= 0
	})
}

func wanted(finder Finder, file File) []Use {
	uses := slices.DeleteFunc(finder.Unknown(file), func(u Use) bool { return !file.Wants(u.Line, u.Line) })
	slices.SortStableFunc(uses, func(a, b Use) int { return a.Line - b.Line })
	return uses
}

func (u Use) key() string { return u.Owner + " " + u.Name }

func (u Use) phrase() string {
	text := "uses `" + u.Name + "`, which " + u.Owner + " does not have"
	if near := spelling.Nearest(u.Name, u.Real, maxNearest); len(near) > 0 {
		text += "; nearest: `" + strings.Join(near, "`, `") + "`"
	}
	return text
}
