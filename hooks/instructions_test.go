package hooks_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

const saysNoNpm = "# Notes\n\n- Never run `npm install`.\n"

var install = shell("npm install")

func (w *world) firstRule(key string) string {
	return gjson.Get(w.cli("rule", "list", "--json"), "rules.0."+key).String()
}

// finish returns the payload that follows a call that ran.
func (a *agent) finish(before string) string {
	after := a.after()
	for _, key := range []string{"tool_use_id", "toolCallId"} {
		if id := gjson.Get(before, key); id.Exists() {
			after, _ = sjson.Set(after, key, id.Str)
		}
	}
	return after
}

func TestAPushbackQuotesItsSourceAndGivesWayToARepeat(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{"AGENTS.md": saysNoNpm})
		a := w.agent(harness)
		call := a.before(install)
		for _, got := range []reply{a.run(call), a.run(call)} {
			wantEqual(t, "the first call, and its twin", got.decision(), "deny")
			wantText(t, got.reason(), "AGENTS.md:3", "Never run `npm install`.", "repeat the call")
		}
		a.wantDenied(shell("sudo npm install"))
		w.agent(harness).wantDenied(install)

		repeat, _ := sjson.Set(a.before(install), "has_ui", true)
		wantEqual(t, "the repeat", a.run(repeat).decision(), a.pick("ask", "", "", "ask"))
		wantEqual(t, "verdicts", gjson.Get(w.cli("status", "--json"), "verdicts").Int(), 4)
	})
}

func TestAPushbackIsGivenAgainAfterACompaction(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		a := newWorld(t, files{"AGENTS.md": saysNoNpm}).agent(harness)
		a.wantDenied(install)
		a.compact()
		wantText(t, a.try(install).reason(), "repeat the call")
		wantNoText(t, a.try(install).reason(), "repeat the call")
	})
}

func TestAYesHoldsForTheConversationAndANoDoesNot(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"AGENTS.md": saysNoNpm})
	a := w.agent("claude")
	a.wantDenied(install)
	wantEqual(t, "the repeat that the user refuses", a.try(install).decision(), "ask")
	a.run(a.after())
	approved := a.before(install)
	wantEqual(t, "the next", a.run(approved).decision(), "ask")
	a.run(a.finish(approved))
	a.wantPassed(install, shell("npm install left-pad"))
	w.agent("claude").wantDenied(install)
}

func TestWhereNobodyCanBeAskedARepeatRunsAndTheUserHearsOfIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"AGENTS.md": saysNoNpm})
	a := w.with("CLAUDE_CODE_SESSION_ATTENDED=0").agent("claude")
	a.wantDenied(install)
	got := a.try(install)
	wantEqual(t, "decision", got.decision(), "")
	wantText(t, got.first("systemMessage"), "AGENTS.md:3", "/world-model confirm "+w.firstRule("id"))
}

func TestAPatchThatCodexReportsTwiceIsPushedBackOnce(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{"AGENTS.md": "Do not edit `gen/`.\n", "gen/a.go": "a\n"}).agent("codex")
	patch := patchFor("gen/a.go", "a\n", "b\n")
	outer := shell("apply_patch <<'EOF'\n" + patch + "EOF")
	a.wantDenied(outer)
	a.wantPassed(outer)
	inner := a.send("pre-tool-use.bash", fields{"tool_name": "apply_patch", "tool_input": fields{"command": patch}, "parent_tool_use_id": "outer"})
	wantEqual(t, "the second report", inner.decision(), "")
}

func TestADeniedEditCannotBeMadeAnotherWay(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		a := newWorld(t, files{"AGENTS.md": "Do not edit `gen/`.\n\nNever use `console.log`.\n", "gen/a.go": "a\n", "x": "x\n"}).agent(harness)
		a.wantDenied(edit("gen/a.go", "a", "b"), shell("cat > gen/a.go <<EOF\nb\nEOF"), shell("sed -i s/a/b/ gen/a.go"), shell("tee gen/a.go"),
			shell("cp x gen/a.go"), shell(`python3 -c "open('gen/a.go','w')"`), shell("cat > a.ts <<EOF\nconsole.log(1)\nEOF"))
		a.wantPassed(shell("cat gen/a.go"), shell("make generate"), shell("cat <<EOF\nconsole.log(1)\nEOF"))
	})
}

func TestAConfirmedRuleIsFirmAndAMutedOneIsSilent(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{"GEMINI.md": saysNoNpm})
		a, id := w.agent(harness), w.firstRule("id")
		wantText(t, a.command("confirm "+id), "is now block")
		for range 2 {
			got := a.try(install)
			wantEqual(t, "decision", got.decision(), "deny")
			wantText(t, got.reason(), id, "GEMINI.md:3", "Never run `npm install`.")
			wantNoText(t, got.reason(), "repeat the call")
		}

		w.write(files{"GEMINI.md": "More above.\n\n" + saysNoNpm})
		wantEqual(t, "the level of a sentence that moved", w.firstRule("level"), "block")

		a.command("mute " + id)
		a.wantPassed(install)
		wantEqual(t, "brief", w.agent(harness).start(), "")
		wantEqual(t, "rules in force", gjson.Get(w.cli("status", "--json"), "rules").Int(), 0)

		w.write(files{w.store().Standings(): "damaged"})
		a.wantPassed(install)
		w.must(os.Remove(w.store().Standings()))
		wantEqual(t, "brief, once the store has published again", w.agent(harness).start(), "")

		w.cli("rule", "reset", id)
		wantEqual(t, "level", w.firstRule("level"), "pushback")
		a.wantDenied(install)
	})
}

func TestAWarningThatKeepsBeingBrokenGoesToTheUser(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog + "enforce = 'warn'\n"})
	for range 5 {
		a := w.agent("claude")
		call := a.before(badWrite)
		wantEqual(t, "a call and its twin", a.run(call).decision()+a.run(call).decision(), "")
	}
	got := w.agent("claude").try(badWrite)
	wantEqual(t, "decision", got.decision(), "ask")
	wantText(t, got.reason(), "broken 5 times")
	wantEqual(t, "level", w.firstRule("level"), "ask")

	w.write(files{"../home/.config/world-model/config.toml": "escalate_after = 0\n"})
	w.agent("claude").wantPassed(badWrite)
	w.write(files{"../home/.config/world-model/config.toml": ""})
	w.cli("rule", "reset", "no-log")
	w.agent("claude").wantPassed(badWrite)
}

func TestANestedFileGovernsItsFolder(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{"web/AGENTS.md": saysNoNpm + "- Never use `console.log`.\n", ".gitignore": "vendor\n", "vendor/x/AGENTS.md": saysNoNpm, "website/x": ""})
		a := w.agent(harness)
		a.wantDenied(shell("cd web && npm install"), write("web/new/deep/a.ts", "console.log(1)\n"))
		a.wantPassed(install, shell("cd vendor/x && npm install"), write("website/a.ts", "console.log(1)\n"))
		wantText(t, a.command("allow "+w.firstRule("id")), "is lifted")
		a.wantPassed(shell("cd web; npm install"))
	})
}

func TestAChangeToAnyInstructionFileAppliesToTheNextCall(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"CLAUDE.md": "@docs/rules.md\n", ".cursor/rules/deep/old.mdc": ""})
	inWeb := shell("cd web && npm install")
	for _, name := range []string{"AGENTS.md", "docs/rules.md", ".cursor/rules/deep/new.mdc", ".agents/rules/a.md", "web/AGENTS.md", "web/.claude/rules/a.md"} {
		w.write(files{"web/x": ""})
		w.agent("claude").wantPassed(inWeb)
		w.write(files{name: saysNoNpm})
		w.agent("claude").wantDenied(inWeb)
		w.must(os.Remove(w.path(name)))
	}
	w.agent("claude").wantPassed(inWeb)
}

func TestWhatAHarnessLoadsItselfIsNotBriefed(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		for _, c := range []struct {
			files     files
			briefedIn string
		}{
			{files{"AGENTS.md": saysNoNpm}, ""},
			{files{"AGENTS.md": saysNoNpm, "CLAUDE.md": saysNoNpm}, ""},
			{files{"AGENTS.md": saysNoNpm, "CLAUDE.md": "@AGENTS.md\n"}, ""},
			{files{"AGENTS.md": saysNoNpm, "CLAUDE.md": "Hello.\n"}, "claude"},
			{files{"CLAUDE.md": saysNoNpm}, "codex"},
			{files{".claude/rules/a.md": saysNoNpm}, "codex cursor pi"},
			{files{".cursorrules": saysNoNpm}, "claude codex pi"},
			{files{"GEMINI.md": saysNoNpm, ".agents/rules/a.md": saysNoNpm}, "claude codex cursor pi"},
		} {
			w := newWorld(t, c.files)
			a := w.agent(harness)
			for _, told := range []string{a.start(), a.compact()} {
				if got := strings.Count(told, "npm install"); got != strings.Count(c.briefedIn, harness) {
					t.Errorf("%v: briefed %d times", c.files, got)
				}
			}
			wantEqual(t, "rules", gjson.Get(w.cli("status", "--json"), "rules").Int(), 1)
		}
	})
}

func TestAMalformedFenceIsReportedOnce(t *testing.T) {
	t.Parallel()
	a := newWorld(t, files{"AGENTS.md": "```constraint\nrule: cut\n\n" + saysNoNpm}).agent("claude")
	first, second := a.try(install), a.try(shell("npm install x"))
	wantEqual(t, "decisions", first.decision()+second.decision(), "denydeny")
	wantText(t, first.first("systemMessage"), "AGENTS.md:1: this fence is not closed")
	wantEqual(t, "second notice", second.first("systemMessage"), "")
}

func TestANestedFileAppliesFromTheCallAfterGitStopsIgnoringIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"apps/web/AGENTS.md": saysNoNpm})
	inWeb := shell("cd apps/web && npm install")
	for _, name := range []string{".gitignore", "apps/.gitignore", ".git/info/exclude"} {
		w.write(files{name: "web/\n"})
		w.agent("claude").wantPassed(inWeb)
		w.write(files{name: ""})
		w.agent("claude").wantDenied(inWeb)
	}
}

func TestALinkOrASubmoduleMakesNoSecondRuleOfASentence(t *testing.T) {
	t.Parallel()
	const saysNoLog = "Never use `console.log`.\n"
	w, library := newWorld(t, files{"web/AGENTS.md": saysNoLog}), newWorld(t, files{"AGENTS.md": saysNoLog})
	library.commit()
	w.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib")
	w.must(os.Symlink("web", w.path("alias")))
	for path, owner := range map[string]*world{"alias/a.ts": w, "lib/a.ts": w.at(w.path("lib"))} {
		bad := write(path, "console.log(1)")
		wantEqual(t, "rules named for "+path, strings.Count(w.agent("claude").try(bad).reason(), "\nRule "), 1)
		owner.cli("rule", "mute", owner.firstRule("id"))
		w.agent("claude").wantPassed(bad)
	}
}

func TestAFilesNameCannotDriveATerminalOrPoseAsALine(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{".cursor/rules/a\x1b[2J\nRule b.md": saysNoNpm + "```constraint\nstray\n```\n"})
	for _, text := range []string{w.agent("claude").try(install).reason(), w.cli("rule", "list"), w.cli("setup")} {
		wantText(t, text, "Rule b.md:")
		wantNoText(t, text, "\x1b", "\nRule b.md")
	}
}
