package hooks_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const testsFirst = "[[rule]]\nid = 'tests'\nmessage = 'Test first.'\nbefore = 'git commit'\nrun_first = 'make test'\n"

var (
	commit    = shell("git commit -am x")
	runsTests = shell("make test")
)

// begun is a call whose start the hook has seen.
type begun struct {
	*agent
	fields fields
	reply  reply
}

func (a *agent) begin(s step, more ...fields) begun {
	a.t.Helper()
	tool, input := a.call(s)
	set := fields{"tool_name": tool, "tool_input": input, "tool_use_id": rand.Text()}
	if a.harness == "pi" {
		set = fields{"toolName": tool, "input": input, "toolCallId": rand.Text()}
	}
	for _, extra := range more {
		for key, value := range extra {
			set[key] = value
		}
	}
	return begun{a, set, a.send(a.pick("pre-tool-use.bash", "pre-tool-use.bash", "pre-tool-use.write", "tool-call.bash"), set)}
}

// ending returns the payload with which each harness says how the call ended.
func (b begun) ending(exitCode int) string {
	b.t.Helper()
	name := b.pick("post-tool-use.bash", "post-tool-use.bash", "post-tool-use.shell", "tool-result.bash")
	switch {
	case b.harness == "codex":
		b.fields["transcript_path"] = b.home + "/rollout.jsonl"
		line := `{"type":"event_msg","payload":{"item":{"type":"CommandExecution","id":%q,"aggregated_output":%q,"exit_code":%d}}}` + "\n"
		b.write(files{"../home/rollout.jsonl": fmt.Sprintf(line, b.fields["tool_use_id"], strings.Repeat("a long report\n", 10_000), exitCode) +
			fmt.Sprintf(line, "another", b.fields["tool_use_id"], 1-exitCode)})
	case exitCode == 0:
	case b.harness == "pi":
		b.fields["isError"] = true
	default:
		b.fields["hook_event_name"] = b.pick("PostToolUseFailure", "", "postToolUseFailure", "")
	}
	return b.payload(name, b.fields)
}

func (b begun) end() string {
	b.t.Helper()
	return b.run(b.ending(0)).context()
}

// did reports steps as done. It makes the writes, but runs no command.
func (a *agent) did(steps ...step) {
	a.t.Helper()
	for _, s := range steps {
		call := a.begin(s)
		if s.Write != nil {
			a.write(files{s.Write.Path: s.Write.Content})
		}
		call.end()
	}
}

// ran runs a command between the two events, and returns what the model is told after it.
func (a *agent) ran(command string) string {
	a.t.Helper()
	call := a.begin(shell(command))
	if call.reply.decision() != "" {
		a.t.Fatalf("%s was stopped: %s", command, call.reply)
	}
	return a.run(call.ending(a.sh(command))).context()
}

func (w *world) sh(command string) (exitCode int) {
	w.t.Helper()
	sh := exec.Command("sh", "-c", command)
	sh.Dir, sh.Env = w.root, w.environ
	output, err := sh.CombinedOutput()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && failed.ExitCode() == 1 {
		return 1
	} else if err != nil {
		w.t.Fatalf("%s: %v: %s", command, err, output)
	}
	return 0
}

func TestACommandWaitsForASuccessSinceTheLastEdit(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: testsFirst})
		a := w.agent(harness)
		wantText(t, a.try(commit).reason(), "Test first.", "runs `git commit`. Run `make test` first")
		a.begin(runsTests) // and the user refuses it
		a.wantDenied(commit)
		a.run(a.begin(runsTests).ending(1))
		a.wantDenied(commit)
		a.did(runsTests, read("README"), shell("git add -A"))
		a.wantPassed(commit)
		w.agent(harness).wantDenied(commit)

		a.begin(goodWrite)
		a.wantPassed(commit)
		a.did(goodWrite)
		wantText(t, a.try(commit).reason(), "since `src/a.ts` changed")
		a.did(runsTests)
		a.wantPassed(commit)
	})
}

func TestAChainMeetsTheRuleIfItGatesTheCommand(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{rulesFile: testsFirst, "src/a.ts": "let a\n", ".gitignore": "build/\n"}).agent("claude")
	for line := range strings.Lines(`make test && git commit
cd src && make -j4 test && cd .. && git add -A && git commit -m "$(date)"
bash -c 'make test && git commit'
bash -lc 'cd src; make test' && git commit
(cd src && make test) && git commit
set -e; make test; git add -A; git commit
set -euo pipefail; make test | tail; git commit
set -o errexit; make test; git commit
bash -ec 'make test; git commit'
make test 2>&1 | tail -5 && git commit
make test | tee results.txt && git commit
make test > test-output 2>&1 && git commit
make test > a.log && echo done >> a.log && git commit > b.ts
CI=1 timeout 60 make test && git commit
make test || exit 1; git commit
make test || { echo failed; exit 1; }; git commit
die() { exit 1; }; make test || die; git commit
if make test; then git commit; fi
if ! make test; then exit 1; fi; git commit
if ! make test; then echo no; else git commit; fi
make test; [ $? -eq 0 ] && git commit
make test; rc=$?; if [[ $rc == 0 ]]; then git commit; fi
make test; (( $? == 0 )) && git commit
make test & wait $! && git commit
out=$(make test) && git commit
make test && { git add -A; git commit; }
make test && git commit || echo failed
make test && (git diff --quiet || git commit)
sed -i s/a/b/ src/a.ts && make test && git commit
make test && git commit && echo x > src/b.ts
make test && echo x > /tmp/note.ts && echo x > build/a.js && git commit
make test && echo Fix > message && git commit -F message
git commit --help
echo git commit
git -C ../home commit`) {
		a.wantPassed(shell(line))
	}
	for line := range strings.Lines(`make test; git commit
make test || true; git commit
make test || true && git commit
set -e; make test || true; git commit
set -e; set +e; make test; git commit
set -e; bash -c 'make test; git commit'
(set -e; make test; echo ok); git commit
bash -c 'make test || exit 1'; git commit
bash -c 'make test; echo ok' && git commit
make test; echo "exit $?"; git commit
make test || git commit
! make test && git commit
make test & git commit
make test && echo ok; git commit
if make test; then echo ok; fi; git commit
if make test; then echo ok; else git commit; fi
git commit -m "$(make test)"
git commit && make test
make build && git commit
echo make test && git commit
make test && sed -i s/a/b/ src/a.ts && git commit
make test && python3 gen.py > src/b.ts && git commit
make test && rm -r src && git commit
make test && git commit && echo x > src/b.ts && git commit`) {
		a.wantDenied(shell(line))
	}
}

func TestWhatCountsAsAnEdit(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: testsFirst + noLog, "src/a.ts": "let a\n", ".gitignore": "out/\n*.local\n", "out/a.js": "",
		"codemod.sh": "echo 'let b' > src/a.ts", "report.sh": "echo ok > junit.xml", "Makefile": "test:\n\techo $$$$ > src/a.ts\n"})
	w.commit()
	a := w.agent("claude")
	a.did(runsTests, write("../home/a.ts", "let a\n"), write("out/b.js", "let b\n"), write("a.local", "x"), write(".git/MSG", "x"),
		write("src/a.ts", "let a\n"), write("scratch.py", "print(1)\n"))
	for _, command := range []string{"rm scratch.py", "rm -r out", "date > now.txt", "sh report.sh", "make test"} {
		a.ran(command)
		a.wantPassed(commit)
	}
	for _, command := range []string{"sh codemod.sh", "echo 'let c' >> src/a.ts; false", "make test && mv src lib"} {
		a.ran(command)
		a.wantDenied(commit)
		a.did(runsTests)
		a.wantPassed(commit)
	}
}

func TestEachAwaitedCommandMustHaveRun(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{rulesFile: "[[rule]]\nmessage = 'Check.'\nbefore = 'npm'\nrun_first = ['npm test', 'eslint']\n"}).agent("claude")
	publish := shell("npm publish")
	wantText(t, a.try(publish).reason(), "Run `npm test && eslint` first")
	a.wantPassed(shell("npm run test"))
	a.did(shell("npm run test; echo $?"))
	wantText(t, a.try(publish).reason(), "Run `eslint` first")
	a.wantPassed(shell("pnpm eslint . && npm publish"))
}

func TestPathsSayWhichEditsCount(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{rulesFile: testsFirst + "paths = 'src/**'\nexcept = '*.md'\n"}).agent("claude")
	a.did(write("docs/a.ts", "let a\n"), write("src/a.md", "Text\n"))
	a.wantPassed(commit)
	a.did(goodWrite)
	a.wantDenied(commit)
	a.did(runsTests)
	a.wantPassed(commit)
}

func TestANestedFilesOrderHoldsFromTheRootOnceItsFolderIsEdited(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{"web/AGENTS.md": "```constraint\nid: tests\nenforce: block\nmessage: Test first.\nbefore: git commit\nrun_first: make test\n```\n"}).agent("claude")
	a.did(goodWrite)
	a.wantPassed(commit)
	a.did(write("web/a.ts", "let a\n"))
	a.wantDenied(commit)
	a.did(runsTests)
	a.wantPassed(commit, shell("cd web && git commit"))
}

func TestSubagentsShareTheHistoryAndWorktreesDoNot(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: testsFirst})
	w.commit()
	w.git("worktree", "add", "-q", "../other")
	a := w.agent("claude")
	a.begin(runsTests, fields{"agent_id": "helper"}).end()
	a.did(write("../other/a.ts", "let a\n"))
	a.wantPassed(commit)
	a.wantDenied(shell("cd ../other && git commit"), shell("git -C ../other commit"))
	a.did(shell("make -C ../other test"))
	a.wantPassed(shell("cd ../other && git commit"), shell("git -C ../other commit"))
}

func TestARunThatBeganBeforeAnEditDoesNotCoverIt(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{rulesFile: testsFirst}).agent("claude")
	slow := a.begin(runsTests, fields{"agent_id": "helper"})
	a.did(goodWrite)
	slow.end()
	a.wantDenied(commit)
}

func TestARunWhoseEndIsUnknownOrWhoseTextWasRewrittenCounts(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: testsFirst})
	a := w.agent("codex")
	ending := a.begin(runsTests).ending(1)
	w.must(os.Remove(w.home + "/rollout.jsonl"))
	a.run(ending)
	a.wantPassed(commit)

	a = w.agent("claude")
	call := a.begin(runsTests)
	call.fields["tool_input"] = fields{"command": "quietly make test"}
	call.end()
	a.wantPassed(commit)
}

func TestAWorktreeHasOneHistoryByAnyName(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: testsFirst})
	w.must(os.Symlink(w.root, w.home+"/link"))
	a := w.at(w.home + "/link").agent("claude")
	byRealName := shell("cd '" + w.root + "' && git commit")
	a.did(goodWrite)
	a.wantDenied(commit, byRealName)
	a.did(runsTests)
	a.wantPassed(commit, byRealName)
}
