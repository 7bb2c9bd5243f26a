package hooks_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"worldmodel/internal/store"
)

const noClient = "Error: Cannot find module '/home/ann/app/generated/client'\n    at /home/ann/app/a.js:3:1\n"

// cures plays a turn in which a missing step is found, and returns what the model and then the user are told.
func (a *agent) cures(output string) (offered, notice string) {
	a.t.Helper()
	offered = a.ended("npm test", 1, output)
	a.ended("npm run generate", 0, "done\n")
	a.ended("npm test", 0, "done\n")
	return offered, a.stop().first("systemMessage", "notice")
}

func (w *world) lessons() []gjson.Result {
	return gjson.Get(w.cli("export"), `..#(kind=="lesson")#`).Array()
}

func (w *world) spooled(kind string) []gjson.Result {
	return gjson.Get(w.inStore("spool"), `..#(kind=="`+kind+`")#`).Array()
}

func TestALessonIsOfferedOnceWhenItsErrorReturns(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, nil)
		teacher := w.agent(harness)
		offered, notice := teacher.cures(noClient)
		teacher.quit()
		wantEqual(t, "offered at first", offered, "")
		lessons := w.lessons()
		if len(lessons) != 1 {
			t.Fatalf("want one lesson, got %v", lessons)
		}
		id := lessons[0].Get("id").Str
		wantEqual(t, "evidence", lessons[0].Get("evidence.#.session|@ugly").Raw, `["`+teacher.session+`","`+teacher.session+`"]`)
		if harness != "cursor" {
			wantText(t, notice, "npm run generate", "undo "+id)
		}

		again := strings.ReplaceAll(noClient, "home/ann", "Users/bob")
		for _, other := range everyHarness {
			a := w.agent(other)
			wantEqual(t, "the opening brief", a.start(), "")
			wantEqual(t, "at another error", a.ended("npm test", 1, "Error: Cannot find module 'zod'"), "")
			wantEqual(t, "at a log", a.ended("cat old.log", 0, again), "")
			wantText(t, a.ended("npx jest 2>&1 | tail", 0, again), "not orders", "["+id+"]", "after running `npm run generate`")
			wantEqual(t, "the second time", a.ended("npm test", 1, again), "")
		}

		w.must(os.WriteFile(w.store().Lessons(), []byte("damaged"), 0o600))
		mended := w.agent(harness)
		mended.start()
		wantText(t, mended.ended("npm test", 1, again), id)
		w.cli("undo", id)
		wantEqual(t, "once undone", w.agent(harness).ended("npm test", 1, again), "")
	})
}

func TestALessonThatRecursProposesARule(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	for _, harness := range []string{"codex", "claude"} {
		wantNoText(t, w.cli("review"), "npm", "yarn")
		a := w.agent(harness)
		a.ended("yarn add "+harness, 127, "bash: line 1: yarn: command not found")
		a.ended("pnpm add "+harness, 0, "")
		if _, notice := a.cures(noClient); harness == "claude" {
			wantText(t, notice, "proposes the rule", "Run `npm run generate` before `npm test`", "`yarn` fails here")
		}
	}
	wantEqual(t, "lessons", len(w.lessons()), 2)
	w.agent("pi").wantPassed(shell("yarn add x"), shell("npm test"))
	w.cli("review", "accept", "--all")
	a := w.agent("pi")
	a.wantDenied(shell("yarn add x"), shell("npm test -- a"))
	a.wantPassed(shell("pnpm add x"), shell("npm run generate && npm test"))
}

func TestANewCureTakesThePlaceOfTheOld(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.agent("claude").cures(noClient)
	a := w.agent("claude")
	a.ended("npm test", 1, noClient)
	a.ended("make client", 0, "")
	a.ended("npm test", 0, "")
	a.quit()
	told := w.agent("pi").ended("npm test", 1, noClient)
	wantText(t, told, "make client")
	wantNoText(t, told+w.cli("review"), "generate`")
}

func TestAnInterruptedOrSilentlyFailedCommandIsNoPass(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	for harness, rerun := range map[string]func(*agent){
		"codex":  func(a *agent) { a.ended("npm test", 1, "") },
		"claude": func(a *agent) { a.ended("npm test", 0, "", fields{"tool_response.backgroundTaskId": "b1"}) },
		"cursor": func(a *agent) { a.ended("npm test", 1, "", fields{"is_interrupt": true}) },
	} {
		a := w.agent(harness)
		a.ended("npm test", 1, noClient)
		a.ended("npm run generate", 0, "")
		rerun(a)
		a.stop()
		wantText(t, a.compact(), "`npm test`")
	}
	wantEqual(t, "lessons", len(w.lessons()), 0)
}

func TestALessonWaitsForABusyStoreAndKeepsNoSecret(t *testing.T) {
	t.Parallel()
	token := "ghp_" + strings.Repeat("aB3x", 9)
	w := newWorld(t, nil)
	a := w.agent("claude")
	w.must(store.Write(context.WithoutCancel(t.Context()), w.store(), func(*store.Writer) error {
		a.cures("Error: the registry refused " + token)
		return nil
	}))
	a.quit()
	wantEqual(t, "lessons", len(w.lessons()), 1)
	w.eachStoreFile(func(path string) { wantNoText(t, w.read(path), token[:12]) })
}

func TestARunOfTestsIsStoredWithTheEditsBeforeIt(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, nil)
		a := w.agent(harness)
		a.did(write("src/billing.ts", "let a\n"))
		a.ended("npm test | tail", 0, roundingBug)
		a.stop()
		a.stop()
		calls, runs := w.spooled("call"), w.spooled("tests")
		if len(runs) != 1 {
			t.Fatalf("want one run, got %v", runs)
		}
		wantEqual(t, "the run", runs[0].Get("[failed,tests]|@ugly").Raw, `[true,{"call":`+calls[1].Get("id").Raw+
			`,"runner":"vitest","failing":["src/billing.test.ts \u003e rounds tax"],"edits":[{"path":"src/billing.ts","event":`+calls[0].Get("id").Raw+`}]}]`)
	})
}
