// Package impact says what a change to a file may break, from the code index, git's history, conversations and memories.
// docs/reference/code.md describes the answer.
package impact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"worldmodel/internal/changeset"
	"worldmodel/internal/code"
	"worldmodel/internal/commits"
	"worldmodel/internal/depend"
	"worldmodel/internal/git"
	"worldmodel/internal/journal"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/syntax"
)

const (
	// historyTime is how long commits that are new are read.
	historyTime = 10 * time.Second
	maxMemories = 1000
)

// Report is the answer for one file. Each list has what matters most first.
type Report struct {
	File        string             `json:"file"`
	Risk        Risk               `json:"risk"`
	Dependents  []depend.Dependent `json:"dependents"` // tests aside
	ChangesWith []Partner          `json:"changes_with"`
	Bugs        []Bug              `json:"past_bugs"`
	Tests       []Test             `json:"tests"`
	Totals      Totals             `json:"totals"`
	Missing     []string           `json:"missing"` // what the answer had to do without
}

// Totals are the lengths of the lists before Cut, and how often the file has changed.
type Totals struct {
	Dependents    int `json:"dependents"`
	ChangesWith   int `json:"changes_with"`
	Bugs          int `json:"past_bugs"`
	Tests         int `json:"tests"`
	Commits       int `json:"commits"`
	Conversations int `json:"conversations"`
}

// sources is what is known of one file, and of the project around it.
type sources struct {
	project project.Project
	name    string
	text    string
	missing []string

	isIndexed  bool
	dependents []depend.Dependent
	indirect   map[string]string // tests, and the dependent through which each uses the file
	history    commits.History
	work       []journal.Event
	memories   []memory.Memory
	files      []string
}

// Of answers for a path from the root, with whichever sources there are.
func Of(ctx context.Context, p project.Project, name string) (Report, error) {
	info, absent := os.Lstat(filepath.Join(p.Root, name))
	if name == "" || absent == nil && info.IsDir() {
		return Report{}, fmt.Errorf("%q is a folder; name one file in it", name)
	}
	s := &sources{project: p, name: name}
	s.text, _ = changeset.ReadOnDisk(filepath.Join(p.Root, name))
	s.readIndex(ctx)
	s.readHistory(ctx)
	s.readStore(ctx)
	r := s.report(time.Now())
	if absent != nil {
		if r.Totals == (Totals{}) {
			return Report{}, fmt.Errorf("there is no file %q in the project or its history; give its path from the current folder", name)
		}
		r.Missing = append(r.Missing, "The file is not in the worktree.")
	}
	return r, ctx.Err()
}

func (s *sources) report(now time.Time) Report {
	r := Report{File: s.name, Dependents: []depend.Dependent{}, Bugs: s.bugs(), Missing: append([]string{}, s.missing...)}
	for _, d := range s.dependents {
		if !commits.IsTest(d.Path) {
			r.Dependents = append(r.Dependents, d)
		}
	}
	slices.SortStableFunc(r.Dependents, func(a, b depend.Dependent) int { return cmp.Compare(len(b.Names), len(a.Names)) })
	r.ChangesWith, r.Totals.Commits, r.Totals.Conversations = Partners(s.name, s.history.Commits, conversations(s.work))
	r.Totals.Conversations -= countedAgain(s.name, s.work)
	r.ChangesWith = slices.DeleteFunc(r.ChangesWith, func(p Partner) bool { return !s.exists(p.Path) })
	r.Tests = s.tests(r.ChangesWith)
	r.Totals.Dependents, r.Totals.ChangesWith, r.Totals.Bugs, r.Totals.Tests = len(r.Dependents), len(r.ChangesWith), len(r.Bugs), len(r.Tests)
	r.Risk = s.risk(r, now)
	return r
}

// Cut returns the report with at most limit entries in each list.
func (r Report) Cut(limit int) Report {
	r.Dependents, r.ChangesWith = r.Dependents[:min(limit, len(r.Dependents))], r.ChangesWith[:min(limit, len(r.ChangesWith))]
	r.Bugs, r.Tests = r.Bugs[:min(limit, len(r.Bugs))], r.Tests[:min(limit, len(r.Tests))]
	return r
}

func (s *sources) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(s.project.Root, name))
	return filepath.IsLocal(name) && err == nil
}

func (s *sources) lack(format string, args ...any) {
	s.missing = append(s.missing, fmt.Sprintf(format, args...))
}

func (s *sources) readIndex(ctx context.Context) {
	x, err := code.Current(ctx, s.project, nil)
	if err == nil {
		s.readDependents(x)
		err = x.Close()
	}
	if errors.Is(err, syntax.ErrUnavailable) {
		s.lack("Dependents are unknown, as %v.", err)
	} else if err != nil {
		s.lack("Dependents are unknown: %v.", err)
	}
}

func (s *sources) readDependents(x *code.Index) {
	for _, f := range x.Files() {
		s.files = append(s.files, f.Path)
	}
	if x.Behind > 0 {
		s.lack("Changed files that are not yet indexed: %d.", x.Behind)
	}
	if f, found := x.File(s.name); !found || f.Skip != "" {
		s.lack("Dependents are unknown, since the index does not read this file.")
		return
	}
	graph := depend.New(x)
	s.isIndexed, s.dependents, s.indirect = true, graph.Dependents(s.name), map[string]string{}
	for _, d := range s.dependents[:min(len(s.dependents), maxFollowed)] {
		for _, next := range graph.Dependents(d.Path) {
			if commits.IsTest(next.Path) && !commits.IsTest(d.Path) && s.indirect[next.Path] == "" {
				s.indirect[next.Path] = d.Path
			}
		}
	}
}

func (s *sources) readHistory(ctx context.Context) {
	if listed, err := git.Output(ctx, s.project.Root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"); err == nil {
		s.files = slices.Compact(git.Names(listed)) // a conflict lists a path three times
	}
	head := changeset.Head(ctx, s.project.Root)
	if head == "" || s.project.CommonDir == "" {
		s.lack("There are no commits that git can read.")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, historyTime)
	defer cancel()
	var err error
	if s.history, err = commits.Read(ctx, s.project, head); err != nil && ctx.Err() == nil {
		s.lack("The history could not all be read: %v.", err)
	}
	s.missing = append(s.missing, s.history.Gaps()...)
}

func (s *sources) readStore(ctx context.Context) {
	err := store.Read(ctx, s.project.Store, func(r *store.Reader) (err error) {
		if s.work, err = r.Work(); err != nil {
			return err
		}
		for _, name := range s.history.Names(s.name) {
			found, err := r.Listed(memory.OfFile(name), maxMemories)
			if s.memories = append(s.memories, found...); err != nil {
				return err
			}
		}
		lessons, err := r.Listed(memory.OfKind(memory.Lesson), maxMemories)
		s.memories = append(s.memories, slices.DeleteFunc(lessons, func(m memory.Memory) bool { return !isCuredIn(m, s.name) })...)
		return err
	})
	if err != nil {
		s.lack("Memories and conversations are unknown: %v.", err)
	}
}
