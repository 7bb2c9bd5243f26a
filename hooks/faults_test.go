package hooks_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"worldmodel/internal/harnesstest"
)

// work plays a short conversation in which the rule must hold, and counts how often the user is sent to doctor.
func (a *agent) work() int {
	a.t.Helper()
	start := a.pick("session-start.startup", "session-start.startup", "session-start", "session-start.startup")
	all := a.send(start, nil) + a.prompt("Begin.")
	wantText(a.t, string(all), "Use the logger.")
	for range 2 {
		bad, good := a.try(badWrite), a.try(goodWrite)
		wantEqual(a.t, "decisions", bad.decision()+"/"+good.decision(), "deny/")
		all += bad + good + a.run(a.after()) + a.prompt("Go on.")
	}
	wantText(a.t, a.compact(), "Use the logger.")
	return strings.Count(string(all), "world-model doctor")
}

func (w *world) eachStoreFile(visit func(path string)) {
	w.must(filepath.WalkDir(string(w.store()), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			visit(path)
		}
		return err
	}))
}

func TestEveryRecordedPayloadGetsASoundReplyAndCausesNoFault(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: noLog + cents, "src/b.ts": "foo\n"})
		a := w.agent(harness)
		for _, name := range harnesstest.Names(t, harness) {
			a.send(name, nil)
		}
		wantEqual(t, "faults", w.read(w.store().Faults()), "")
	})
}

func TestOneBadRuleLeavesTheOthersOnAndIsMentionedOnce(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: "[[rule]]\nid = 'x'\nmessage = 'm'\nforbid_regex = '('\n\n" + noLog})
		wantEqual(t, "notices", w.agent(harness).work(), 1)
		w.write(files{rulesFile: strings.Replace(noLog, "'src/**'", "oops", 1)})
		wantEqual(t, "notices with the last good rules", w.agent(harness).work(), 1)
		w.write(files{rulesFile: noLog})
		wantEqual(t, "notices once it is mended", w.agent(harness).work(), 0)
	})
}

func TestAProblemIsNoNewsInAnotherFolderOrOnAnotherLine(t *testing.T) {
	t.Parallel()
	const bad = "[[rule]]\nid = 'x'\nmessage = 'm'\nforbid_regex = '('\n"
	w := newWorld(t, files{rulesFile: bad, "src/AGENTS.md": saysNoNpm, "../home/.config/world-model/config.toml": "brief_tokens = 1\n"})
	a := w.agent("claude")
	wantText(t, string(a.try(shell("ls"))), "rules.toml:4", "and 1 more")
	w.write(files{rulesFile: noLog + bad})
	wantEqual(t, "reply", a.try(goodWrite), "")
}

func TestADamagedStoreStopsNothingAndIsMentionedOnce(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: noLog})
		w.cli("remember", "The depot is in Ghent")
		w.agent(harness).work()
		w.eachStoreFile(func(path string) { w.write(files{path: "damaged"}) })
		wantEqual(t, "notices", w.agent(harness).work(), 1)
	})
}

func TestAStoreThatCannotBeWrittenStopsNothingAndIsMentionedOnce(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		// A file in the folder's place stops root too, whom a mode would not.
		w := newWorld(t, files{rulesFile: noLog})
		w.write(files{string(w.store()): ""})
		wantEqual(t, "notices", w.agent(harness).work(), 1)

		if harness == "cursor" { // its brief after a compaction waits for a later event, which takes a note on disk
			return
		}
		w.write(files{"../home/blocked": ""})
		if notices := w.with("XDG_STATE_HOME=" + w.home + "/blocked").agent(harness).work(); notices != 1 {
			t.Errorf("with nowhere at all to write, the user was told %d times", notices)
		}
	})
}

func TestALockedStoreStillGuardsAndBriefs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	w.cli("remember", "The depot is in Ghent")
	lock := flock.New(w.store().Lock())
	w.must(lock.Lock())
	a := w.agent("claude")
	wantEqual(t, "notices", a.work(), 1)
	wantText(t, a.compact(), "Ghent")
	w.must(lock.Close())
	wantEqual(t, "compactions recorded meanwhile", len(w.compactions()), 2)
}

func TestALostMemorySnapshotIsMadeAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.cli("remember", "The depot is in Ghent")
	w.must(os.Remove(w.store().MemorySnapshot()))
	wantText(t, w.agent("claude").compact(), "Ghent")
}

func TestWithoutTheOtherBinaryTheLastRulesHold(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	w.agent("claude").start()
	w.core = w.path("missing")
	w.write(files{rulesFile: noLog + cents})
	wantEqual(t, "notices", w.agent("claude").work(), 1)
}

func TestWhenTheOtherBinaryHangsTheLastRulesHoldAndItIsWaitedForOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog, "src/AGENTS.md": saysNoNpm, "src/deep/AGENTS.md": saysNoNpm})
	bad, sound := write("src/deep/a.ts", "console.log(1)"), w.core
	w.agent("claude").wantDenied(bad)

	// It notes each start, and each time that it is still waited for after two seconds.
	w.write(files{rulesFile: noLog + generated, "src/AGENTS.md": "\n" + saysNoNpm, "../home/hang": "#!/bin/sh\n" +
		"echo start >>~/log; sleep 2 >&- 2>&-; echo long >>~/log; exec sleep 20\n"})
	w.core = w.home + "/hang"
	w.must(os.Chmod(w.core, 0o700))
	a := w.agent("claude")
	a.wantDenied(bad, bad)
	wantEqual(t, "children", w.read(w.home+"/log"), "start\nlong\nstart\n")

	w.core, w.skew = sound, w.skew+2*time.Minute
	a.wantDenied(write("gen/a.go", "x"))
}

func TestABadPayloadLetsTheCallThroughAndIsMentionedOnce(t *testing.T) {
	t.Parallel()
	for name, payload := range map[string]func(*agent) string{
		"empty":     func(*agent) string { return "" },
		"text":      func(*agent) string { return "hello" },
		"null":      func(*agent) string { return "null" },
		"nested":    func(*agent) string { return strings.Repeat("[", 200_000) },
		"cut short": func(a *agent) string { whole := a.before(badWrite); return whole[:len(whole)-20] },
		"wrong types": func(*agent) string {
			return `{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":7,"cwd":[]}`
		},
		"too large": func(a *agent) string { return a.before(write("src/a.ts", strings.Repeat("console.log(1);", 600_000))) },
		"nested shell": func(a *agent) string {
			return a.before(shell(strings.Repeat("$(", 50_000) + strings.Repeat(")", 50_000)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, files{rulesFile: noLog})
			a := w.agent("claude")
			first := a.run(payload(a))
			wantEqual(t, "decision", first.decision(), "")
			wantText(t, first.first("systemMessage"), "world-model")
			wantEqual(t, "the second time", a.run(payload(a)), "")
			wantText(t, w.read(w.store().Faults()), `"harness":"claude"`)
			a.wantDenied(badWrite)
		})
	}
}

func TestASecretInACallIsNeverStored(t *testing.T) {
	t.Parallel()
	token := "ghp_" + strings.Repeat("aB3x", 9)
	w := newWorld(t, files{rulesFile: noNpm})
	a := w.agent("claude")
	a.wantDenied(shell("npm publish --//r/:_authToken=" + token))
	a.send("post-tool-use-failure.bash", fields{"tool_input.command": strings.Repeat("x", 185) + " " + token, "error": token})
	a.prompt("use " + token)
	a.command("remember The job signs in with " + token)
	a.run(a.before(shell("echo "+token)) + "x")
	a.run(a.after())
	w.eachStoreFile(func(path string) { wantNoText(t, w.read(path), token[:12]) })
}

func TestTheEndOfAConversationDrainsTheSpool(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	a := w.agent("claude")
	a.run(a.after())
	spooled := func() (size int) {
		names, _ := filepath.Glob(w.store().Spool() + "/*")
		for _, name := range names {
			size += len(w.read(name))
		}
		return size
	}
	a.send("stop", nil)
	wantEqual(t, "a few events wait after a turn", spooled() > 0, true)
	a.send("session-end", nil)
	wantEqual(t, "bytes after the conversation", spooled(), 0)
	wantEqual(t, "events", w.events(), 1)
}

func TestAnOrdinaryEventDoesNotStartWorldModel(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: manyRules(200, "forbid = 'bad'") + noLog, "AGENTS.md": saysNoNpm, "../spy": "#!/bin/sh\necho \"$@\" >> \"$HOME/started\"\n"})
		w.cli("remember", "The depot is in Ghent")
		w.agent(harness).wantDenied(badWrite)
		w.must(os.Chmod(w.path("../spy"), 0o755))
		w.core = w.path("../spy")
		a := w.agent(harness)
		wantText(t, a.start(), "Ghent")
		a.wantDenied(badWrite, install)
		a.wantPassed(goodWrite, read("README"), shell("git status && ls"))
		a.run(a.after())
		wantEqual(t, "started", w.read("../home/started"), "")

		w.write(files{rulesFile: noLog})
		a.try(goodWrite)
		wantText(t, w.read("../home/started"), "compile")
	})
}
