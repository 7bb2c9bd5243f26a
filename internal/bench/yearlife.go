//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/project"
)

const (
	yearFiles = 40
	// The rules that leave a record of their own at each call, besides the ordinary ones.
	habitRules = `[[rule]]
id = "careful"
message = "Prefer rg."
forbid_command = "grep -r"
enforce = "warn"

[[rule]]
id = "tested"
message = "Test before a commit."
before = "git commit"
run_first = "npm test"
`
)

// life is a project in daily use. Its year lies in the past and ends now: the hook's code is told the simulated time,
// and files are given it. The world-model that the hook starts has the machine's clock.
type life struct {
	*workload
	size  yearSize
	store project.Store
	start time.Time

	hookEvents, prompts, compactions, corrections, remembered, denials atomic.Int64
}

func newLife(w *workload, size yearSize) (*life, error) {
	l := &life{workload: w, size: size, start: time.Now().Add(-time.Duration(size.days) * oneDay)}
	memories := filepath.Join(w.scratch, "memories.jsonl")
	err := errors.Join(
		writeFile(filepath.Join(w.root, project.RulesPath), w.rules(yearRules)+habitRules),
		writeFile(filepath.Join(w.scratch, ".gitconfig"), "[user]\nname = dev\nemail = dev@example.com\n"),
		writeFile(memories, w.memories(yearMemories)))
	for n := range yearFiles {
		err = errors.Join(err, writeFile(filepath.Join(w.root, yearFile(n)), source(smallFile)))
	}
	for _, argv := range [][]string{{"git", "init", "--quiet"}, {"git", "add", "."}, {"git", "commit", "-qm", "Start"}, {w.cli, "import", memories}} {
		if err == nil {
			_, err = w.output(argv[0], argv[1:]...)
		}
	}
	found, _ := project.Find(w.root, func(string) string { return "" })
	l.store = found.Store
	return l, err
}

func yearFile(n int) string { return fmt.Sprintf("src/part%d.ts", n) }

func (l *life) endOf(day int) time.Time { return l.start.Add(time.Duration(day) * oneDay) }

// liveDay has two agents work side by side: one in the main worktree, and one in a worktree that is made for the day.
func (l *life) liveDay(day int) error {
	began, branch := time.Now().Add(-time.Second), filepath.Join(l.scratch, fmt.Sprint("task", day))
	if _, err := l.output("git", "worktree", "add", "--quiet", "--detach", branch); err != nil {
		return err
	}
	first, last := (day-1)*l.size.conversations/l.size.days, day*l.size.conversations/l.size.days
	roots := []string{l.root, branch}
	failures := make([]error, len(roots))
	var agents sync.WaitGroup
	for lane, root := range roots {
		agents.Go(func() {
			for n := first + lane; n < last && failures[lane] == nil; n += len(roots) {
				const workingDay = 10 * time.Hour
				own := *l.workload
				own.root, own.dice = root, rand.New(rand.NewPCG(2, uint64(n)))
				now := l.endOf(day).Add(-oneDay/2 + workingDay*time.Duration(n-first)/time.Duration(last-first))
				failures[lane] = (&talk{workload: &own, life: l, number: n, now: now}).hold()
			}
		})
	}
	agents.Wait()
	_, err := l.output("git", "worktree", "remove", "--force", branch)
	return errors.Join(errors.Join(failures...), err, backdate(l.store, began, l.endOf(day).Add(-time.Hour)))
}

// account checks that the store still has all that was put into it, and says what that was.
func (l *life) account(took time.Duration) (string, error) {
	status, statusErr := l.output(l.cli, "status", "--json")
	stats, statsErr := l.output(l.cli, "stats", "--json")
	exported, exportErr := l.output(l.cli, "export")
	if err := errors.Join(statusErr, statsErr, exportErr); err != nil {
		return "", err
	}
	var err error
	expect := func(what string, got, want int64) {
		if got != want {
			err = errors.Join(err, fmt.Errorf("the store should have %d %s after the year, but has %d", want, what, got))
		}
	}
	events := gjson.GetBytes(status, "events").Int()
	expect("events or more", min(events, int64(l.size.calls)), int64(l.size.calls))
	expect("compactions", gjson.GetBytes(status, "compactions").Int(), l.compactions.Load())
	expect("denials", gjson.GetBytes(stats, `rules.#(id=="r2").calls.denied`).Int(), l.denials.Load())
	expect("learned rules", gjson.GetBytes(stats, "learned_rules.active").Int(), l.corrections.Load())
	expect("remembered texts", int64(bytes.Count(exported, []byte(`"asserted_by":"cli"`))), l.remembered.Load())
	faults, _ := os.ReadFile(l.store.Faults()) // mostly there are none
	return fmt.Sprintf("%d days in %.0f s: %d events in %d conversations, with %d prompts, %d compactions, %d corrections and %d calls of remember.\n"+
		"The hook's code handled %d payloads, and recorded %d faults. The other calls were appended to the spool.",
		l.size.days, took.Seconds(), events, l.size.conversations, l.prompts.Load(), l.compactions.Load(), l.corrections.Load(), l.remembered.Load(),
		l.hookEvents.Load(), bytes.Count(faults, []byte("{"))), err
}
