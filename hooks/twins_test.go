package hooks_test

import (
	"strings"
	"testing"
)

func TestAHookThatFiresTwiceGivesOneAnswerAndCountsOnce(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: noLog})
		a := w.agent(harness)
		for _, payload := range []string{
			a.payload(a.pick("session-start.startup", "session-start.startup", "session-start", "session-start.startup"), nil),
			a.before(badWrite), a.after(),
			a.payload(a.pick("session-start.compact", "session-start.compact", "pre-compact", "session-compact.manual"), nil),
		} {
			before := w.events()
			first := a.run(payload)
			once := w.events()
			if added := once - before; added != 1 && (added != 2 || first.context() == "") { // a brief is an event of its own
				t.Errorf("%d events after the first", added)
			}
			wantEqual(t, "the second answer", a.run(payload), first)
			wantEqual(t, "events after the second", w.events(), once)
		}
		wantEqual(t, "compactions", len(w.compactions()), 1)
	})
}

func TestTwoEntriesBriefOnceAtEachCompaction(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: cents})
	a := w.agent("codex")
	user, inProject := []string{"codex"}, []string{"codex", "--project"}
	both := func(name string, first, second []string) int {
		payload := a.payload(name, nil)
		return strings.Count(string(a.run(payload, first...)+a.run(payload, second...)), "whole cents")
	}
	wantEqual(t, "at the start", both("session-start.startup", user, inProject), 1)
	wantEqual(t, "after one compaction", both("post-compact", user, inProject)+both("session-start.compact", user, inProject), 1)
	wantEqual(t, "after the next", both("post-compact", user, inProject)+both("session-start.compact", inProject, user), 1)
	wantEqual(t, "rows", len(w.compactions()), 2)
}

func TestCursorRunningClaudeCodesHookIsAnsweredAsCursor(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noNpm})
	a := w.agent("cursor")
	a.world = w.at(w.home) // where a user-level hook starts
	send := func(command string) reply {
		return a.run("\uFEFF\uFEFF"+w.agent("cursor").payload("pre-tool-use.shell", fields{"tool_input.command": command}), "claude")
	}
	wantEqual(t, "npm", send("npm i").decision(), "deny")
	wantEqual(t, "pnpm", send("pnpm i").decision(), "")
}

func TestInstalledForCursorAndClaudeCodeAnActionCountsOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	w.cli("install-cursor")
	w.write(files{".cursor/hooks.json": "\ufeff// Ours.\n" + w.read(".cursor/hooks.json")})
	a := w.agent("cursor")
	for _, payload := range []string{a.payload("session-start", nil), a.before(badWrite), a.after()} {
		wantNoText(t, string(a.run(payload, "claude")), "logger")
		a.run(payload)
	}
	wantEqual(t, "events: a start, its brief, a verdict and a call", w.events(), 4)
}

func TestClaudeCodesHookAnswersCursorWhereItsOwnWillNot(t *testing.T) {
	t.Parallel()
	const ours = `[{"command":"world-model-hook cursor"}]`
	for _, config := range []string{
		`{"hooks":{"stop":` + ours + `}}`, `{"hooks":{"preToolUse":` + ours, "{\"hooks\":{\n// \"preToolUse\":" + ours + "\n}}",
	} {
		a := newWorld(t, files{rulesFile: noLog, ".cursor/hooks.json": config}).agent("cursor")
		wantEqual(t, config, a.run(a.before(badWrite), "claude").decision(), "deny")
	}
}

func TestCallsThatShareAnIDCountApart(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	a := w.agent("cursor")
	a.send("post-tool-use.write", fields{"tool_use_id": "tool_1", "tool_name": "Read"})
	a.send("post-tool-use.write", fields{"tool_use_id": "tool_1"})
	a.send("post-tool-use-failure.denied", nil)
	wantEqual(t, "events", w.events(), 2)
}
