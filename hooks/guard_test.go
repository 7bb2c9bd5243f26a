package hooks_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCases(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("../testdata/cases/*.jsonl")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { runCases(t, path) })
	}
}

func runCases(t *testing.T, path string) {
	t.Parallel()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c struct {
			ID, Rules     string
			Files         files
			Breaks, Keeps []step
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.ID, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, c.Files)
			w.write(files{rulesFile: c.Rules})
			for _, harness := range everyHarness {
				w.agent(harness).wantDenied(c.Breaks...)
				w.agent(harness).wantPassed(c.Keeps...)
			}
		})
	}
}

func TestADenialNamesTheRuleItsSourceAndThePlace(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		got := newWorld(t, files{rulesFile: "# Ours\n\n" + noLog}).agent(harness).try(badWrite)
		wantEqual(t, "decision", got.decision(), "deny")
		wantText(t, got.reason(), "no-log", ".world-model/rules.toml:3", "Use the logger.", "src/a.ts:2", "console.log")
	})
}

func TestADenialStaysShort(t *testing.T) {
	t.Parallel()
	got := newWorld(t, files{rulesFile: manyRules(50, "forbid = 'bad'")}).agent("claude").try(write("a.ts", strings.Repeat("bad\n", 500)))
	wantText(t, got.reason(), "And 45 more.")
	if len(got.reason()) > 3000 {
		t.Errorf("the reason has %d bytes", len(got.reason()))
	}
}

func TestWithNoObjectionThereIsNoDecision(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	for _, harness := range []string{"claude", "codex", "pi"} {
		wantEqual(t, harness, w.agent(harness).try(goodWrite), "")
	}
	wantEqual(t, "cursor", w.agent("cursor").try(goodWrite), `{"permission":"allow"}`+"\n")
}

func TestACommandIsFoundHoweverItIsWrapped(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{rulesFile: "[[rule]]\nid = 'pnpm'\nmessage = 'Use pnpm.'\nforbid_command = 'npm'\n", "web/x": ""}).agent("claude")
	a.wantDenied(shell("cd web && npm i"), shell("CI=1 npm ci"), shell("bash -lc 'npm i'"), shell("echo $(npm bin)"))
	a.wantPassed(shell("pnpm i"), shell("which npm"))
}

func TestNamingACommandIsNotRunningIt(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{rulesFile: "[[rule]]\nid = 'keep'\nmessage = 'Stash.'\nforbid_command = 'git reset --hard'\n"}).agent("claude")
	a.wantPassed(shell("git commit -F - <<EOF\ngit reset --hard\nEOF"), shell("rg 'git reset --hard'"), write("README.md", "git reset --hard\n"))
	a.wantDenied(shell("bash <<EOF\ngit reset --hard\nEOF"))
}

func TestAFlagBelongsToItsOwnCommand(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{rulesFile: "[[rule]]\nid = 'keep'\nmessage = 'No force.'\nforbid_command = 'git push --force'\n", "sub/x": ""}).agent("claude")
	a.wantPassed(shell("git push && [ -f x ]"), shell("git push --force-with-lease"))
	a.wantDenied(shell("git -C sub push -f"))
}

func TestAnOldViolationFreezesNothing(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		a := newWorld(t, files{rulesFile: noLog, "src/a.ts": "let a = 1\nconsole.log(a)\nlet b = 2\n"}).agent(harness)
		a.wantPassed(
			edit("src/a.ts", "b = 2", "b = 3"),
			write("src/a.ts", "let a = 1\nlet b = 2\nconsole.log(a)\n"),
			write("src/a.ts", "function f(a) {\n  console.log(a)\n}\n"),
			edit("src/a.ts", "console.log(a)\n", ""),
			shell("mv src/a.ts src/b.ts"),
		)
		a.wantDenied(edit("src/a.ts", "let b = 2", "console.log(2)"))
	})
}

func TestEveryEditToolGetsTheSameVerdict(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{
		rulesFile: "[[rule]]\nid = 'no-print'\nmessage = 'Use logging.'\nforbid = 'print('\n",
		"a.py":    "x = 1\ny = 2\n",
		"n.ipynb": `{"cells":[{"cell_type":"code","id":"c1","source":["x = 1"]}],"metadata":{"kernelspec":{"language":"python"}}}`,
	})
	for line, want := range map[string]string{"print(1)": "deny", "log(1)": ""} {
		for _, c := range []struct {
			harness, tool string
			input         fields
		}{
			{"claude", "Write", fields{"file_path": w.path("a.py"), "content": line}},
			{"claude", "Edit", fields{"file_path": w.path("a.py"), "old_string": "x = 1", "new_string": line}},
			{"claude", "MultiEdit", fields{"file_path": w.path("a.py"), "edits": []fields{{"old_string": "x", "new_string": "z"}, {"old_string": "y = 2", "new_string": line}}}},
			{"claude", "NotebookEdit", fields{"notebook_path": w.path("n.ipynb"), "cell_id": "c1", "new_source": line}},
			{"claude", "Monitor", fields{"command": "echo '" + line + "' >> a.py"}},
			{"codex", "apply_patch", fields{"command": patchFor("b.py", "", line)}},
			{"cursor", "StrReplace", fields{"path": "a.py", "old_string": "x = 1", "new_string": line}},
			{"cursor", "ApplyPatch", fields{"patch": patchFor("b.py", "", line)}},
		} {
			a := w.agent(c.harness)
			got := a.send(a.pick("pre-tool-use.write", "pre-tool-use.bash", "pre-tool-use.write", ""),
				fields{"tool_name": c.tool, "tool_input": c.input})
			wantEqual(t, c.tool+" of "+line, got.decision(), want)
		}
	}
}

func TestAPatchIsJudgedByTheLinesThatItAdds(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{rulesFile: noLog, "src/old.ts": "console.log(1)\nlet a\nconsole.log(2)\n", "src/b.ts": "one\ntwo\n"}).agent("codex")
	patch := func(added string) string {
		return "*** Begin Patch\n*** Add File: src/new.ts\n+let n\n*** Update File: src/b.ts\n@@\n one\n+" + added +
			"\n*** Update File: src/old.ts\n@@\n console.log(1)\n-let a\n+let b\n*** End Patch\n"
	}
	send := func(text string) reply { return a.send("pre-tool-use.apply-patch", fields{"tool_input.command": text}) }
	wantText(t, send(patch("console.log('x')")).reason(), "src/b.ts:2")
	wantEqual(t, "on a context line", send(patch("let x")), "")
	wantEqual(t, "on a removed line", send("*** Begin Patch\n*** Update File: src/old.ts\n@@\n-console.log(2)\n*** End Patch\n"), "")
	a.wantDenied(shell("apply_patch <<'EOF'\n" + patch("console.log('x')") + "EOF"))
}

func TestAskGoesToTheUserOnlyWhereOneCanBeAsked(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog + "enforce = 'ask'\n"})
	headless := w.with("CLAUDE_CODE_SESSION_ATTENDED=0")
	wantEqual(t, "claude", w.agent("claude").try(badWrite).decision(), "ask")
	wantEqual(t, "pi", w.agent("pi").try(badWrite).decision(), "ask")
	for _, got := range []reply{
		w.agent("codex").try(badWrite), w.agent("cursor").try(badWrite), headless.agent("claude").try(badWrite),
		w.agent("pi").send("tool-call.write", fields{"has_ui": false}),
	} {
		wantEqual(t, "with nobody to ask", got.decision(), "deny")
		wantText(t, got.reason(), "Ask the user", "world-model allow no-log")
	}

	w.write(files{"../home/.config/world-model/config.toml": "headless_ask = 'defer'\n"})
	wantEqual(t, "claude, set to defer", headless.agent("claude").try(badWrite).decision(), "defer")
	wantEqual(t, "claude, attended", w.agent("claude").try(badWrite).decision(), "ask")
	wantEqual(t, "codex, set to defer", w.agent("codex").try(badWrite).decision(), "deny")
}

func TestTheStrongestLevelDecides(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{rulesFile: noLog + "enforce = 'ask'\n[[rule]]\nid = 'no-let'\nmessage = 'Use const.'\nforbid = 'let'\n"}).agent("claude")
	got := a.try(badWrite)
	wantEqual(t, "decision", got.decision(), "deny")
	wantText(t, got.reason(), "Use const.", "Use the logger.")
}

func TestAWarningLetsTheCallRunAndReachesTheModel(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		a := newWorld(t, files{rulesFile: noLog + "enforce = 'warn'\n"}).agent(harness)
		got := a.try(badWrite)
		wantEqual(t, "decision", got.decision(), "")
		wantText(t, got.context(), "Use the logger.", "src/a.ts:2")
		// Only Cursor is not known to pass on what is said before a call.
		wantEqual(t, "said again after the call", a.run(a.after()).context() != "", harness == "cursor")
		wantEqual(t, "after the next call", a.run(a.after()), "")
	})
}

func TestAPatchThatCodexSendsTwiceIsWarnedOfOnce(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{rulesFile: noLog + "enforce = 'warn'\n", "src/x": ""}).agent("codex")
	patch := patchFor("c.ts", "", "console.log(1)")
	wantText(t, a.try(shell("cd src && apply_patch <<'EOF'\n"+patch+"EOF")).context(), "src/c.ts:1")
	wantEqual(t, "the second time", a.send("pre-tool-use.apply-patch-from-bash", fields{"tool_input.command": patch}), "")
}
