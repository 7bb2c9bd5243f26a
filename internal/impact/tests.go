package impact

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/commits"
	"worldmodel/internal/handiwork"
	"worldmodel/internal/journal"
	"worldmodel/internal/source"
)

// maxFollowed is how many dependents are followed to their own tests.
const maxFollowed = 50

// What each reason counts towards a test's place.
const (
	failedWeight   = 8 // at most, for a test that failed in every run
	namedWeight    = 4
	usesWeight     = 3
	partnerWeight  = 2
	indirectWeight = 1
)

// Test is a file of tests, or one test as its runner names it.
type Test struct {
	Name       string   `json:"name"`
	File       string   `json:"file,omitempty"`
	Reasons    []string `json:"reasons"`
	Failures   int      `json:"failures,omitempty"`
	Runs       int      `json:"runs,omitempty"` // of its runner, right after an edit of the file
	LastFailed string   `json:"last_failed,omitempty"`

	score float64
}

func (s *sources) tests(partners []Partner) []Test {
	found := s.failedTests()
	add := func(name string, weight float64, reason string) {
		// Helpers and fixtures lie among tests too, but do not fail.
		if isRun := commits.Tested(name) != "" || commits.IsTest(name) && isRunFromFolder(name); isRun && handiwork.IsCode(name) && s.exists(name) {
			t := cmp.Or(found[name], &Test{Name: name, File: name})
			t.score, t.Reasons, found[name] = t.score+weight, append(t.Reasons, reason), t
		}
	}
	add(s.name, namedWeight, "is this file")
	for _, name := range s.namesakes() {
		add(name, namedWeight, "is named after it")
	}
	for _, d := range s.dependents {
		add(d.Path, usesWeight, "uses it")
		delete(s.indirect, d.Path)
	}
	for _, p := range partners {
		add(p.Path, partnerWeight, "changes with it")
	}
	for name, through := range s.indirect {
		add(name, indirectWeight, "uses "+through+", which uses it")
	}
	tests := []Test{}
	for _, t := range found {
		tests = append(tests, *t)
	}
	slices.SortFunc(tests, func(a, b Test) int { return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.Name, b.Name)) })
	return tests
}

// isRunFromFolder reports whether a file among tests is one, in a language whose tests need no mark in their names.
func isRunFromFolder(name string) bool {
	return !source.Listed(".py .go .rb .java .cs", path.Ext(name)) && !slices.ContainsFunc(strings.Split(strings.TrimSuffix(name, path.Ext(name)), "/"), func(part string) bool {
		return source.Listed("testdata fixtures helper helpers util utils setup common support", part)
	})
}

// namesakes returns the tests that are named after the file, unless another of its name is nearer to them.
func (s *sources) namesakes() (tests []string) {
	own := stem(s.name)
	rivals := slices.DeleteFunc(slices.Clone(s.files), func(name string) bool {
		return stem(name) != own || path.Ext(name) != path.Ext(s.name) || commits.IsTest(name)
	})
	for _, name := range s.files {
		subject := commits.Tested(name)
		if subject == "" && commits.IsTest(name) {
			subject = stem(name)
		}
		if subject != own || name == s.name || !canTest(name, s.name) {
			continue
		}
		if !slices.ContainsFunc(rivals, func(rival string) bool { return nearness(rival, name) > nearness(s.name, name) }) {
			tests = append(tests, name)
		}
	}
	return tests
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// canTest reports whether a test is of a file's language or its family, and in Go also of its package.
func canTest(test, name string) bool {
	const scripts = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte"
	if path.Ext(test) == ".go" && path.Dir(test) != path.Dir(name) {
		return false
	}
	return source.NewFile(test, "").Language == source.NewFile(name, "").Language || source.Listed(scripts, path.Ext(test)) && source.Listed(scripts, path.Ext(name))
}

// nearness counts two for each folder of a file that a test lies in too, and takes off one for each other.
func nearness(name, test string) (count int) {
	folders := strings.Split(path.Dir(test), "/")
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if count--; slices.Contains(folders, folder) {
			count += 3
		}
	}
	return count
}

// failedTests returns those that failed in the first run after an edit of the file, by name.
func (s *sources) failedTests() map[string]*Test {
	failed, runners, runs := map[string]*Test{}, map[string]string{}, map[string][]*journal.Tests{}
	for _, event := range s.work {
		if event.Tests == nil || !slices.ContainsFunc(event.Tests.Edits, func(e journal.Edit) bool { return e.Path == s.name }) {
			continue
		}
		runs[event.Tests.Runner] = append(runs[event.Tests.Runner], event.Tests)
		for _, name := range event.Tests.Failing {
			t := cmp.Or(failed[name], &Test{Name: name, LastFailed: event.At.Format(time.DateOnly)})
			t.Failures, failed[name], runners[name] = t.Failures+1, t, event.Tests.Runner
		}
	}
	for name, t := range failed {
		for _, run := range runs[runners[name]] {
			if run.MayHaveRun(name) {
				t.Runs++
			}
		}
		t.Runs = max(t.Failures, t.Runs)
		t.score = failedWeight * float64(t.Failures) / float64(t.Runs)
		t.Reasons = []string{fmt.Sprintf("failed in %d of %d runs after an edit of it", t.Failures, t.Runs)}
		if file, _, _ := strings.Cut(strings.ReplaceAll(name, "::", " "), " "); strings.Contains(file, ".") && s.exists(file) {
			t.File = file
		}
	}
	return failed
}
