package backtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"worldmodel/internal/gittest"
	"worldmodel/internal/rules"
)

const sentence = "Never use `console.log`."

func inferred(r rules.Rule) []rules.Rule {
	r.ID, r.Message, r.Origin, r.Enforce, r.Source = "r", sentence, rules.Prose, rules.Pushback, rules.Source{File: "AGENTS.md", Line: 2}
	return []rules.Rule{r}
}

var noLog = inferred(rules.Rule{Forbid: []string{"console.log"}})

// history makes a commit for each letter, oldest first: x breaks the rule, I imports 20 files that do, W writes
// its sentence, e edits the sentence's file, g regenerates a file, t has a trailer, and a dot does none of these.
func history(repo gittest.Repo, letters string) gittest.Repo {
	var commits []gittest.Commit
	made := repo.Git("rev-list", "--all", "--count")
	for i, letter := range letters {
		name := fmt.Sprint("src/", made, "-", i, ".ts")
		commit := gittest.Commit{Message: fmt.Sprint("step ", i, "\n"), Files: gittest.Files{name: "let a\n"}}
		switch letter {
		case 'x':
			commit.Files[name] = "let a\nconsole.log(a)\nconsole.log(2)\n"
		case 'I':
			for n := range 20 {
				commit.Files[fmt.Sprint("imported/", n, ".ts")] = "console.log(1)\n"
			}
		case 'W':
			commit.Files["AGENTS.md"] = "# Notes\n- " + sentence + "\n"
		case 'e':
			commit.Files["AGENTS.md"] = "# Notes\r\n* " + sentence + "\r\nMore.\r\n"
		case 'g':
			commit.Files["gen/a.ts"] = "// @generated\n" + strings.Repeat("console.log(1)\n", i)
		case 't':
			commit.Message += "\nCo-authored-by: someone\n"
		}
		commits = append(commits, commit)
	}
	repo.Commit(commits...)
	return repo
}

func TestOnlyAHabitDropsARuleToAWarning(t *testing.T) {
	dots := func(n int) string { return strings.Repeat(".", n) }
	written := []rules.Rule{{ID: "r", Forbid: []string{"console.log"}}}
	trailer := inferred(rules.Rule{ForbidCommand: []string{"git commit"}, Containing: []string{"Co-Authored-By"}})
	for _, c := range []struct {
		name, letters string
		rule          []rules.Rule
		want          string
	}{
		{"three commits", "Wx.x.x", noLog, "3 of the last 6"},
		{"two commits", "Wx.x.", noLog, ""},
		{"one import", "WI...", noLog, ""},
		{"long ago", "Wxxx" + dots(48), noLog, ""},
		{"a sentence that is not committed", "xxx", noLog, "3 of the last 3"},
		{"a sentence that is still new", "xxxW" + dots(9), noLog, "3 of the last 13"},
		{"kept since it was written", "xxxxW" + dots(9) + "x", noLog, ""},
		{"broken since it was written", "xxxxWxxx" + dots(7), noLog, "3 of the last 10"},
		{"a later edit does not make it new", "Wxxxe" + dots(12), noLog, "3 of the last 16"},
		{"a written rule", "xxxx", written, ""},
		{"a regenerated file", "Wgggg", inferred(rules.Rule{ForbidWrite: []string{"gen/"}}), ""},
		{"a regenerated file beside code", "Wggggx", inferred(rules.Rule{ForbidWrite: []string{"gen/"}, Forbid: []string{"console.log"}}), ""},
		{"commit messages", "Wttt", trailer, "3 of the last 4"},
	} {
		t.Run(c.name, func(t *testing.T) {
			repo := history(gittest.New(t), c.letters)
			got := Habits(t.Context(), repo.Project, c.rule)["r"].Apply(c.rule[0])
			if (got.Level() == rules.Warn) != (c.want != "") || !strings.Contains(got.Note, c.want) {
				t.Errorf("it is %s, with the note %q; want %q", got.Level(), got.Note, c.want)
			}
		})
	}
}

func TestAReplayCountsCommitsAndLeavesMergesOut(t *testing.T) {
	repo := history(gittest.New(t), "x.xx")
	repo.Git("checkout", "-qb", "side", "HEAD~1")
	repo.Write(gittest.Files{"side.ts": "console.log(1)\n"})
	repo.Git("add", "-A")
	repo.Git("commit", "-qm", "side")
	repo.Git("checkout", "-q", "main")
	repo.Git("merge", "-q", "--no-edit", "side")
	flag := rules.Rule{ID: "flag", ForbidCommand: []string{"git commit"}, Containing: []string{"--no-verify"}}
	report, err := Run(t.Context(), repo.Project, append([]rules.Rule{flag}, noLog...), "HEAD", 100)
	if err != nil {
		t.Fatal(err)
	}
	if got := report.Results[0]; got.Tested || len(got.Untested) != 1 {
		t.Errorf("a flag leaves no trace in history, but got %+v", got)
	}
	got := report.Results[1]
	if report.Commits != 5 || got.Commits != 4 || got.Places != 7 || len(got.Examples) != maxExamples || got.Examples[0].Path != "side.ts" {
		t.Errorf("of %d commits, got %+v", report.Commits, got)
	}
}

func TestAResultStandsUntilItIsRefreshed(t *testing.T) {
	repo := history(gittest.New(t), "Wx")
	broken := func() int { return Habits(t.Context(), repo.Project, noLog)["r"].Broken }
	refresh := func() {
		t.Helper()
		if err := Refresh(t.Context(), repo.Project, noLog); err != nil || IsStale(t.Context(), repo.Project) {
			t.Fatalf("still stale (%v)", err)
		}
	}
	refresh()
	history(repo, "xx")
	if got := broken(); got != 1 || !IsStale(t.Context(), repo.Project) {
		t.Errorf("got %d, or the result is not known to be stale", got)
	}
	if refresh(); broken() != 3 {
		t.Errorf("got %d after a refresh", broken())
	}
	if got := Habits(t.Context(), repo.Project, inferred(rules.Rule{Forbid: []string{"eval"}}))["r"]; got != (Habit{0, 4}) {
		t.Errorf("a rule with other patterns got %+v", got)
	}
	if err := os.WriteFile(repo.Store.Backtests(), []byte("damaged"), 0o600); err != nil || broken() != 3 {
		t.Errorf("got %d from a damaged file (%v)", broken(), err)
	}
}

func TestAMissedDeadlineIsPaidOnce(t *testing.T) {
	repo := history(gittest.New(t), "Wxxx")
	git, _ := exec.LookPath("git")
	slow, path := gittest.New(t), os.Getenv("PATH")
	slow.Write(gittest.Files{"git": "#!/bin/sh\ncase $1 in log) echo >> \"$0.calls\"; exec sleep 30;; esac\nexec " + git + " \"$@\"\n"})
	if err := os.Chmod(filepath.Join(slow.Root, "git"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", slow.Root+string(os.PathListSeparator)+path)
	for range 3 {
		if got := Habits(t.Context(), repo.Project, noLog)["r"]; got.Broken != 0 {
			t.Fatalf("got %+v", got)
		}
	}
	if calls, _ := os.ReadFile(filepath.Join(slow.Root, "git.calls")); len(calls) != 1 || !IsStale(t.Context(), repo.Project) {
		t.Errorf("history was asked for %d times, or no refresh is due", len(calls))
	}
}

func TestARefreshThatIsCutShortKeepsTheFullerResult(t *testing.T) {
	repo := history(gittest.New(t), "Wxxx")
	kept := cache{Results: map[string]entry{}}
	full, _ := Run(t.Context(), repo.Project, noLog, "HEAD", Recent)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	short, err := Run(ended, repo.Project, noLog, "HEAD", Recent)
	kept.add(repo.Project, full, true)
	kept.add(repo.Project, short, err == nil)
	if got := kept.Results[key(repo.Project, noLog)].Habit; got != (Habit{3, 4}) {
		t.Errorf("got %+v", got)
	}
}

func BenchmarkRecentCommits(b *testing.B) {
	repo, text := gittest.New(b), strings.Repeat("export const value = compute(\"text\", 1) // a comment\n", 400)
	var commits []gittest.Commit
	for i := range Recent + 1 {
		files := gittest.Files{}
		for n := range 10 {
			files[fmt.Sprint("src/", n, ".ts")] = fmt.Sprint(text, strings.Repeat("console.log(1)\n", i))
		}
		commits = append(commits, gittest.Commit{Files: files})
	}
	repo.Commit(commits...)
	for b.Loop() {
		if report, err := Run(b.Context(), repo.Project, noLog, "HEAD", Recent); err != nil || report.Results[0].Commits != Recent {
			b.Fatal(report, err)
		}
	}
}
