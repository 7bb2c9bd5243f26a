package thread

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/outcome"
	"worldmodel/internal/project"
)

const (
	goRed   = "--- FAIL: TestTax (0.00s)\n    tax_test.go:3: got 10, want 11\nFAIL\nFAIL\tshop/billing\t0.1s\n"
	goGreen = "ok  \tshop/billing\t0.1s\n"
	jsRed   = " FAIL  src/billing.test.ts > rounds tax\n FAIL  src/cart.test.ts > adds\n"
	jsGreen = "      Tests  3 passed (3)\n"
)

type step = conversation.Step

func ok(command string, output ...string) step {
	return step{Call: action.Call{Tool: action.Shell, Dir: "/app", Text: command}, Outcome: outcome.Read(strings.Join(output, "\n"))}
}

func bad(command string, output ...string) step {
	s := ok(command, output...)
	s.Failed = true
	return s
}

func edited(name string) step {
	return step{Call: action.Call{Tool: action.Edit}, Changed: []string{"/app/" + name}}
}

func after(steps ...step) *Work {
	w := &Work{Root: "/app"}
	for i, s := range steps {
		s.ID = strconv.Itoa(i)
		w.Take([]step{s}, nil)
	}
	return w
}

func TestWhatIsFailingNow(t *testing.T) {
	for name, test := range map[string]struct {
		steps []step
		want  string
	}{
		"a test":                     {[]step{bad("go test ./...", goRed), edited("a.go")}, "go test ./...: TestTax"},
		"through tail":               {[]step{ok("cd api && timeout 60 go test ./... 2>&1 | tail -5", goRed)}, "cd api && go test ./...: TestTax"},
		"before an echo":             {[]step{ok("go vet ./... && go test ./...; echo $?", goRed)}, "go test ./...: TestTax"},
		"a build through tail":       {[]step{ok("npm run build | tail", "Error: Cannot find module 'zod'")}, "npm run build: "},
		"until it passes":            {[]step{bad("go test ./...", goRed), ok("go test ./... | tail -3", goGreen)}, ""},
		"until a wider run passes":   {[]step{bad("go test ./billing -run Tax", goRed), ok("go test -race ./...", goGreen)}, ""},
		"or one by another name":     {[]step{bad("npx vitest run src", jsRed), ok("npm test", jsGreen)}, ""},
		"or that very test":          {[]step{bad("go test ./...", goRed), ok("go test ./billing -run '^TestTax$'", goGreen)}, ""},
		"but not other tests":        {[]step{bad("go test ./billing", goRed), ok("go test ./cart", goGreen), ok("go test ./billing -run=Cart", goGreen)}, "go test ./billing: TestTax"},
		"nor another folder's":       {[]step{bad("npm test", jsRed), ok("cd web && npm test", jsGreen)}, "npm test: src/billing.test.ts > rounds tax, src/cart.test.ts > adds"},
		"nor a filtered run":         {[]step{bad("go test ./...", goRed), ok("go test ./... | head -1", goGreen), ok("go test ./... || true")}, "go test ./...: TestTax"},
		"nor an interrupted one":     {[]step{bad("go test ./...", goRed), bad("go test ./...", "Exit code 130")}, "go test ./...: TestTax"},
		"less what has passed":       {[]step{bad("npx vitest run", jsRed), ok("npx vitest run billing", jsGreen)}, "npx vitest run: src/cart.test.ts > adds"},
		"once":                       {[]step{bad("go test ./billing", goRed), bad("go test ./...", goRed)}, "go test ./...: TestTax"},
		"no probe":                   {[]step{bad("grep x a"), bad("test -f a && cat a"), bad("git diff --quiet"), bad("[[ -d a ]]"), bad("command -v go"), bad("npm ls x")}, ""},
		"no log that was only shown": {[]step{ok("cat old.log", goRed), ok("gh run view --log", goRed)}, ""},
		"no chore":                   {[]step{bad("git push"), bad("rm -r a"), bad("npm run deploy"), bad("make db-reset")}, ""},
		"no misspelling":             {[]step{bad("python a.py", "bash: python: command not found"), bad("npm test", `npm error Missing script: "test"`), ok("npm run test:unit")}, ""},
		"nothing given up":           {append([]step{bad("node try.js"), bad("make lint")}, slices.Repeat([]step{ok("node b.js")}, patience+1)...), "make lint: "},
	} {
		var got []string
		for _, f := range after(test.steps...).State().Failing {
			got = append(got, f.Command+": "+strings.Join(f.Tests, ", "))
		}
		if strings.Join(got, "\n") != test.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAConversationRunsForAsLongAsItsProcess(t *testing.T) {
	if FindHost().ID == 0 {
		t.Skip("this system has no /proc")
	}
	harness := exec.Command("sleep", "60")
	if err := harness.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = harness.Process.Kill() }()
	_, _, started := process(harness.Process.Pid)

	store, now := project.Store(t.TempDir()), time.Now()
	theirs, other := after(edited("a.go")), Of(store, "theirs")
	theirs.Host, theirs.Phase, theirs.At = Host{harness.Process.Pid, started, space()}, Idle, now.Add(-time.Hour)
	theirs.Conditions.Hear("Never use mocks.")
	if err := other.Save(theirs); err != nil {
		t.Fatal(err)
	}
	if err := other.conversation().AddStep(conversation.Step{ID: "read", At: theirs.At}); err != nil {
		t.Fatal(err)
	}
	mine := &Work{Root: "/app", Host: FindHost(), At: now}
	if Of(store, "mine").Last(mine) != nil || len(other.conversation().Steps(1)) == 0 {
		t.Error("a conversation that waits for its user is taken for the last one")
	}
	_ = harness.Process.Kill()
	_ = harness.Wait()
	if Of(store, "mine").Last(mine) == nil || len(other.read().Conditions.Texts)+len(other.conversation().Steps(1)) > 0 {
		t.Error("a conversation that was killed is not the last one, or keeps its user's words or its calls")
	}
}

func FuzzTake(f *testing.F) {
	f.Add("cd a && X=1 go test ./... -run 'T' 2>&1 | tail", goRed, "(make gen; time npm test) || true")
	f.Add("python a.py", "sh: 1: python: not found", "python3 a.py")
	f.Fuzz(func(t *testing.T, first, output, second string) {
		w := after(bad(first, output), ok(second), edited("a.go"), bad(second, output), ok(first))
		if slices.ContainsFunc(w.Failures, failure.isDamaged) {
			t.Errorf("got %#v", w.Failures)
		}
		if l := readLine(first, "/app"); !l.masked && len(after(bad(first, output), ok(first)).State().Failing) > 0 {
			t.Error("it fails though it has passed")
		}
	})
}
