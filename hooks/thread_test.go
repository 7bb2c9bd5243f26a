package hooks_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	format      = "Keep the invoice number format QX-0042 unchanged throughout this task."
	roundingBug = " FAIL  src/billing.test.ts > rounds tax\nAssertionError: expected 10 to be 11\n      Tests  1 failed (1)\n"
	allGreen    = "      Tests  1 passed (1)\n"
)

// ended reports a command as run, with its exit code and output, and returns what the model is told after it.
func (a *agent) ended(command string, exitCode int, output string, more ...fields) string {
	a.t.Helper()
	call := a.begin(shell(command), more...)
	switch result, _ := json.Marshal(fields{"output": output, "exitCode": exitCode}); {
	case a.harness == "claude" && exitCode != 0:
		call.fields["error"], call.fields["tool_response"] = fmt.Sprintf("Exit code %d\n%s", exitCode, output), nil
	case a.harness == "cursor" && exitCode != 0:
		call.fields["error_message"], call.fields["tool_output"] = output, nil
	case a.harness == "cursor":
		call.fields["tool_output"] = string(result)
	default:
		call.fields[a.pick("tool_response.stdout", "tool_response", "", "content.0.text")] = output
	}
	const rollout = "../home/rollout.jsonl"
	earlier, payload := a.read(rollout), call.ending(exitCode)
	if a.harness == "codex" {
		a.write(files{rollout: earlier + a.read(rollout)})
	}
	return a.run(payload).context()
}

func (a *agent) stop() reply {
	a.t.Helper()
	return a.send(a.pick("stop", "stop", "stop", "agent-settled"), nil)
}

func (a *agent) quit() {
	a.t.Helper()
	name, set := a.pick("session-end", "session-end", "stop", "session-shutdown.quit"), fields{}
	if a.harness == "cursor" {
		set["hook_event_name"] = "sessionEnd"
	}
	a.send(name, set)
}

// inStore returns the text of all that the store's folders with these names hold.
func (w *world) inStore(folders ...string) (text string) {
	for _, folder := range folders {
		paths, _ := filepath.Glob(filepath.Join(string(w.store()), folder, "*"))
		for _, path := range paths {
			text += w.read(path)
		}
	}
	return text
}

func TestTheWorkingStateOutlivesCompaction(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: cents})
		a := w.agent(harness)
		a.start()
		a.says("Move billing to the new client. " + format + " Don't touch the public API.")
		a.did(write("src/billing.ts", "let a\n"), shell("echo x > src/shell.ts"), write(w.home+"/notes.md", "x\n"), read("README"))
		a.begin(write("src/refused.ts", "let a\n"))
		a.ended("npx vitest run billing 2>&1 | tail -20", 0, roundingBug)
		a.ended("make lint", 2, "")
		a.ended("grep -r legacy src", 1, "")
		wantNoText(t, a.prompt("Carry on.").context(), "QX-0042")

		told := a.compact()
		wantText(t, told, "not new orders", `"`+format+`"`, "public API", "Files changed: src/shell.ts, src/billing.ts\n", "`make lint`",
			"`npx vitest run billing`: src/billing.test.ts > rounds tax", "whole cents")
		wantNoText(t, told, "new client", "grep")
		wantEqual(t, "audit", w.compactions()[0].Get("[delivery,conditions,failing,files,left_out]|@ugly").Raw, `["delivered",2,2,2,0]`)
		wantNoText(t, w.agent(harness).compact(), "QX-0042", "billing")

		a.says("You can change the public API now.")
		a.ended("npx vitest run", 0, allGreen)
		a.ended("make lint", 2, "")
		if harness == "pi" {
			standing := a.prompt("And on.").context()
			wantText(t, standing, "QX-0042")
			wantNoText(t, standing, "public API", "rounds tax")
		}
		told = a.compact()
		wantText(t, told, "QX-0042", "src/billing.ts", "make lint")
		wantNoText(t, told, "public API", "vitest")

		wantNoText(t, w.inStore("threads", "conversations", "spool"), "new client", "Carry on")
		a.quit()
		wantNoText(t, w.inStore("threads", "conversations", "spool"), "QX-0042")
	})
}

func TestAOneOffOrderIsNotReplayedAfterCompaction(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		a := newWorld(t, nil).agent(harness)
		for _, order := range []string{"don't run the tests yet", "delete the branch", "commit this", "<task-notification>\nNever use curl.\n</task-notification>"} {
			a.says(order)
		}
		a.ended("git branch -D old", 1, "error: branch 'old' not found")
		wantEqual(t, "after compaction", a.compact(), "")
		a.wantPassed(shell("go test ./..."))
	})
}

func TestASubagentsWorkCountsButItGetsNoWorkingState(t *testing.T) {
	t.Parallel()
	a := newWorld(t, nil).agent("claude")
	a.prompt(format)
	a.send("user-prompt-submit", fields{"agent_id": "a1", "prompt": "Never use tabs."})
	a.begin(write("sub.ts", "let a\n"), fields{"agent_id": "a1"}).end()
	wantEqual(t, "to the subagent", a.send("session-start.compact-subagent", nil).context(), "")
	told := a.compact()
	wantText(t, told, "sub.ts", "QX-0042")
	wantNoText(t, told, "tabs")
}

func TestConditionsAndCallsGoWithAConversationThatEndsDuringAPause(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	a := w.agent("pi")
	a.send("input.steer", fields{"text": format})
	a.took(write("notes.txt", "the ledger\n"))
	wantText(t, w.inStore("threads", "conversations"), "QX-0042", "the ledger")
	w.cli("pause")
	a.quit()
	wantNoText(t, w.inStore("threads", "conversations"), "QX-0042", "the ledger")
}

func TestALargeWorkingStateSharesTheBudget(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: manyRules(100, ""), "../home/.config/world-model/config.toml": "brief_tokens = 400\n"})
	a := w.agent("codex")
	for n := range 10 {
		a.prompt(fmt.Sprintf("Never touch module%c%s in this task.", 'a'+n, strings.Repeat(" or so", 15)))
		a.did(write(fmt.Sprintf("src/file%d.ts", n), "let a\n"))
	}
	told, row := a.compact(), w.compactions()[0]
	wantText(t, told, "modulej", "[r0]")
	wantEqual(t, "within the budget", len(told) <= 1600, true)
	conditions, changed := strings.Count(told, "Never touch"), strings.Count(told, "src/file")
	wantEqual(t, "audit", row.Get("[conditions,left_out,bytes]|@ugly").Raw,
		fmt.Sprintf("[%d,%d,%d]", conditions, 120-conditions-changed-strings.Count(told, "- [r"), len(told)))
}

func TestANewConversationHearsWhereTheLastOneStopped(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, nil)
		first := w.agent(harness)
		first.start()
		first.says(format)
		first.did(write("src/billing.ts", "let a\n"))
		first.ended("npx vitest run", 1, roundingBug)
		wantEqual(t, "while it works", w.agent(harness).start(), "")
		first.stop()
		wantText(t, w.agent(harness).start(), "src/billing.ts")
		first.quit()

		w.skew += 3 * time.Hour
		next := w.agent(harness)
		told := next.start()
		wantText(t, told, "last conversation", "3 hours ago", "src/billing.ts", "`npx vitest run`", "rounds tax")
		wantNoText(t, told, "QX-0042")
		wantEqual(t, "at its next prompt, and after a compaction", next.prompt("Go on.").context()+next.compact(), "")

		next.ended("npx vitest run", 0, allGreen)
		next.quit()
		wantEqual(t, "after one that found nothing failing", w.agent(harness).start(), "")
	})
}

func TestOnlyANewConversationInTheSameWorktreeHearsOfARecentOne(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.commit()
	w.git("worktree", "add", "-q", "../other")
	early := w.agent("pi")
	early.start()
	killed := w.agent("claude")
	killed.start()
	killed.did(write("src/billing.ts", "let a\n"))
	w.skew += time.Hour

	a := w.agent("claude")
	wantEqual(t, "a subagent, a resumed one, and pi's", a.send("subagent-start", nil).context()+a.send("session-start.resume", nil).context()+early.start(), "")
	wantEqual(t, "another worktree", w.at(filepath.Join(filepath.Dir(w.root), "other")).agent("claude").start(), "")
	wantText(t, w.agent("claude").start(), "src/billing.ts", "60 minutes ago")
	w.skew += 72 * time.Hour
	wantEqual(t, "days later", w.agent("claude").start(), "")
}

func TestADamagedWorkingStateIsMadeAgainFromTheSteps(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	a := w.agent("claude")
	a.did(write("a.ts", "let a\n"))
	a.stop()
	paths, _ := filepath.Glob(w.store().Threads() + "/*")
	for _, damage := range []string{"{", `{"failures":[{}],"read":-4}`} {
		w.must(os.WriteFile(paths[0], []byte(damage), 0o600))
		w.skew += time.Minute
		wantText(t, a.compact(), "a.ts")
	}
}
