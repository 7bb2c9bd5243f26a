//go:build unix

package linters

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"worldmodel/internal/changeset"
	"worldmodel/internal/codecheck"
	"worldmodel/internal/gittest"
	"worldmodel/internal/project"
	"worldmodel/internal/rulefile"
)

// standIn answers as Ruff does. The real linters are run by the end-to-end tests.
const standIn = `exec awk '
function say(line, code, text) { said = said (said ? "," : "") "{\"code\":\"" code "\",\"message\":\"" text "\",\"location\":{\"row\":" line "}}" }
/^bad /   { say(NR, "B1", $2 " is bad on line " NR) }
/^def f/  { defined = 1 }
/^call f/ { call = NR }
/^\(/     { broken = NR }
END {
	if (call && !defined) say(call, "F1", "f is undefined")
	if (broken) { said = ""; say(broken, "invalid-syntax", "no code") }
	print "[" said "]"
}'`

type files = gittest.Files

type world struct {
	gittest.Repo
	t    *testing.T
	home string
}

func newWorld(t *testing.T, script string, committed files) world {
	t.Helper()
	w := world{gittest.New(t), t, t.TempDir()}
	w.Commit(gittest.Commit{Message: "Start", Files: committed})
	w.Write(files{"ruff.toml": "#\n"})
	w.put(filepath.Join(w.Root, ".venv/bin/ruff"), "#!/bin/sh\n"+script+"\n")
	w.put(w.env().UserConfigFile(), fmt.Sprintf("[[linters]]\nprojects = [%q]\n", w.Root))
	w.must(w.Store.Create())
	return w
}

func (w world) env() project.Env {
	return func(name string) string { return map[string]string{"HOME": w.home}[name] }
}

func (w world) put(path, text string) {
	w.t.Helper()
	w.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)))
}

func (w world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// check returns the findings and then the problems, for what the worktree has gained, or for whole files.
func (w world) check(ctx context.Context, occasion codecheck.Occasion, whole ...string) (said []string) {
	w.t.Helper()
	diff, err := changeset.Range(ctx, w.Root, "HEAD")
	w.must(err)
	if occasion == codecheck.Whole {
		diff.Sides[0] = nil
		for _, name := range whole {
			diff.Sides[0] = append(diff.Sides[0], changeset.OnDisk(name))
		}
	}
	view := changeset.NewView(w.t.Context(), w.Root, changeset.Worktree)
	defer view.Close()
	var problems []string
	job := codecheck.Job{Project: w.Project, Env: w.env(), Occasion: occasion, View: view, Problems: func(p rulefile.Problem) { problems = append(problems, p.String()) }}
	for _, file := range diff.Sides[0] {
		job.Files = append(job.Files, codecheck.Changed(view, file))
	}
	for _, f := range Checker().Check(ctx, job) {
		said = append(said, fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.What))
	}
	return append(said, problems...)
}

func (w world) want(got []string, want ...string) {
	w.t.Helper()
	if !slices.EqualFunc(got, want, strings.Contains) {
		w.t.Errorf("got %.500q, want %q", got, want)
	}
}

func TestOnlyWhatAChangeAddsIsReported(t *testing.T) {
	for name, c := range map[string]struct {
		before string
		after  files
		want   []string
	}{
		"shifted":                 {"bad x\n", files{"a.py": "ok\nok\nbad x\n"}, nil},
		"its line changed":        {"bad x\n", files{"a.py": "bad x # why\n"}, nil},
		"reordered":               {"bad x\nbad y\n", files{"a.py": "bad y\nbad x\n"}, nil},
		"one more of the same":    {"ok\nbad x\nend\n", files{"a.py": "bad x too\nok\nbad x\nend\n"}, []string{"a.py:1: ruff reports B1: x is bad"}},
		"a copy of its line":      {"ok\nbad x\nend\n", files{"a.py": "bad x\nok\nbad x\nend\n"}, []string{"a.py:1:"}},
		"a digit in a name":       {"bad x1\n", files{"a.py": "bad x2\n"}, []string{"x2 is bad"}},
		"caused on an old line":   {"def f\ncall f\n", files{"a.py": "call f\n"}, []string{"a.py:1: ruff reports F1"}},
		"moved to another file":   {"ok\nbad x\n", files{"a.py": "ok\n", "b.py": "bad x\nbad y\n"}, []string{"b.py:2:"}},
		"copied to another file":  {"bad x\n", files{"a.py": "bad x\nok\n", "b.py": "bad x\n"}, []string{"b.py:1:"}},
		"broken by its move":      {"def f\ncall f\n", files{"a.py": "def f\n", "b.py": "call f\n"}, []string{"b.py:1: ruff reports F1"}},
		"hidden by a parse error": {"bad x\n(\n", files{"a.py": "bad x\nbad y\n"}, []string{"a.py:2:"}},
		"a new parse error":       {"bad x\n", files{"a.py": "bad x\n(\n"}, []string{"a.py:2: ruff reports syntax-error"}},
		"generated, or not UTF-8": {"ok\n", files{"a.py": "# @generated\nbad x\n", "b.py": "bad \xe9\n"}, nil},
		"a secret":                {"ok\n", files{"a.py": "bad a\\n\\u001bb=ghp_" + strings.Repeat("a1B2", 9) + "\n"}, []string{"B1: a b=[redacted"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, standIn, files{"a.py": c.before})
			w.Write(c.after)
			w.want(w.check(t.Context(), codecheck.Change), c.want...)
		})
	}
}

func TestWholeFilesAreComparedWithHEAD(t *testing.T) {
	w := newWorld(t, standIn, files{"a.py": "bad x\n", "b.py": "bad y\n", "c.py": "bad z\n"})
	w.Git("mv", "c.py", "d.py")
	w.Write(files{"a.py": "bad unnamed\n", "new.py": "bad x\nbad new\n"})
	w.want(w.check(t.Context(), codecheck.Whole, "b.py", "d.py", "new.py"), "new.py:2:")
}

func TestOnlyTheUsersConfigAllowsAProject(t *testing.T) {
	w := newWorld(t, standIn, files{"a.py": "ok\n"})
	linked, nested, claimant := filepath.Join(w.home, "linked"), filepath.Join(w.Root, "nested"), filepath.Join(w.home, "claimant")
	w.Git("worktree", "add", "-q", linked)
	w.Git("init", "-q", nested)
	w.put(filepath.Join(claimant, ".git"), "gitdir: "+filepath.Join(w.CommonDir, "worktrees/linked"))
	w.must(os.Symlink(w.Root, filepath.Join(w.home, "shop")))
	for table, want := range map[string][]string{
		"projects = '~/shop/'":       {w.Root, linked},
		"projects = '~/shop/nested'": {nested},
		"projects = '~'":             nil,
		"folders = '~/shop'":         {w.Root, linked, nested},
		"folders = '~/sho'":          nil,
	} {
		settings, _ := rulefile.ParseConfig([]byte("[[linters]]\n"+table), "")
		for _, root := range []string{w.Root, linked, nested, claimant} {
			p, _ := project.Find(root, w.env())
			if _, got := Allowed(settings, p, w.env()); got != slices.Contains(want, root) {
				t.Errorf("%s: %s is allowed: %t", table, root, got)
			}
		}
	}
	w.Write(files{"a.py": "bad x\n"})
	w.want(w.check(t.Context(), codecheck.Change), "a.py:1:")
	w.home = w.Root
	w.put(w.env().UserConfigFile(), "[[linters]]\nfolders = ['/', '~']\n")
	w.want(w.check(t.Context(), codecheck.Change))
}

func TestAFailureIsNamedAndIsNotMetAgainAtTheNextEdit(t *testing.T) {
	for script, want := range map[string]string{
		"echo 'no such rule' >&2; exit 2": "ruff: failed: exit status 2, no such rule; run it yourself",
		"echo '[{'":                       "ruff: failed: exit status 0",
		"exec yes":                        "printed more than 32 MB",
	} {
		w := newWorld(t, script, files{"a.py": "ok\n"})
		w.Write(files{"a.py": "bad x\n"})
		w.want(w.check(t.Context(), codecheck.Edit), want)
		w.want(w.check(t.Context(), codecheck.Edit))
		w.want(w.check(t.Context(), codecheck.Change), want)
	}
}

func TestARestGrowsWhileALinterIsSlow(t *testing.T) {
	r, now := restIn(project.Store(t.TempDir()), ruff()), time.Now().Truncate(time.Second)
	for i, step := range []struct {
		failure error
		minutes time.Duration
	}{{errMissing, 0}, {errUnfit, 0}, {errTooSlow, 2}, {errTooSlow, 8}, {errTooSlow, 32}, {errTooSlow, 128}, {errTooSlow, 512}, {errTooSlow, 1440}, {nil, 0}, {errTooSlow, 2}} {
		r.note(step.failure, now)
		r.note(step.failure, now) // as a parallel call does
		if got := r.left(now); got != step.minutes*time.Minute {
			t.Errorf("step %d: rests for %s", i, got)
		}
		now = now.Add(r.left(now))
	}
}

func TestWhatALinterStartsEndsWithIt(t *testing.T) {
	for _, end := range []string{"wait", "exit"} {
		pipe := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			_, _ = command{program: "/bin/sh", args: []string{"-c", `exec 3>"$0"; (sleep 20; echo outlived >&3) & echo >&3; ` + end, pipe}}.run(ctx)
		}()
		held, err := os.Open(pipe)
		if err != nil {
			t.Fatal(err)
		}
		if _, _ = held.Read(make([]byte, 1)); end == "wait" {
			cancel()
		}
		if rest, _ := io.ReadAll(held); len(rest) > 0 {
			t.Errorf("%s: a child has %s", end, rest)
		}
		cancel()
	}
}

func TestAMirrorHasOtherTextsAndLeavesTheProjectAlone(t *testing.T) {
	w := newWorld(t, "", files{"go.work": "use .\n", "a/a.go": "old", "a/gone.go": "x", "a/e.go": "//go:embed all:web *.txt\n", "a/web/i": "i", "a/n.txt": "n", "b/b.go": "b"})
	status := w.Git("status", "--short")
	b := batch{place: place{root: w.Root, dir: "."}, scratch: w.home}
	top, release, err := mirror(t.Context(), b, map[string]string{"a/a.go": "new", "a/gone.go": "", "a/web/deep/c.go": "c"})
	w.must(err)
	for name, want := range map[string]string{"a/a.go": "new", "a/gone.go": "", "a/web/deep/c.go": "c", "a/web/i": "i", "a/n.txt": "n", "b/b.go": "b"} {
		if got := changeset.TextOnDisk(top + b.absolute(name)); got != want { // a link is no text
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	other, releaseOther, err := mirror(t.Context(), b, map[string]string{})
	w.must(err)
	if other == "" || other == top {
		t.Errorf("a workspace is linted in %q, beside %q", other, top)
	}
	release()
	releaseOther()
	if _, err := os.Stat(top); err == nil || w.Git("status", "--short") != status {
		t.Error("the mirror is left, or the project has changed")
	}
}

func TestAnOldTextGetsTheLineEndsThatItsSketchHasLost(t *testing.T) {
	if got := withEndsOf("a\r\nb\r\nc", "a\nc\n", true); got != "a\r\nc" {
		t.Errorf("got %q", got)
	}
}

func FuzzReports(f *testing.F) {
	f.Add(`[{"messages":[{"ruleId":null,"fatal":true,"line":-1}],"code":null,"path":"a.go","location":{"row":9}}]`)
	f.Add("noise\n" + `{"Issues":[{"FromLinter":"typecheck","Text":": # m\n./a.go:2:8: x","Pos":{"Filename":"../a.go"}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		output, file := printed{stdout: []byte(text)}, document{"a.go", "one\n"}
		inGo := func(p printed, _ string) (outcome, error) {
			return readGolangci(p, batch{place: place{root: "/p", dir: "."}, sources: []document{file}}, "")
		}
		for _, read := range []func(printed, string) (outcome, error){readESLint, readRuff, readPylint, inGo} {
			said, err := read(output, file.name)
			shown := fmt.Sprint(err)
			for _, finding := range (&comparison{change: &change{}, fresh: remarks(said, file)}).findings(ruff()) {
				shown += finding.What
			}
			if strings.ContainsAny(shown, "\n\r\x1b") {
				t.Errorf("%q is not one plain line", shown)
			}
		}
	})
}
