package hooks_test

import (
	"os"
	"testing"

	"github.com/tidwall/gjson"
)

func TestWhyExplainsAVerdictAfterItsRuleHasChangedOrGone(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: noLog + noNpm})
		a := w.agent(harness)
		wantText(t, a.command("why"), "No verdict is on record")
		a.wantDenied(write("src/a.ts", "let a\nconsole.log(1)\n"), shell("npm i"))
		wantText(t, a.command("why"), harness, "npm i", "was denied", "no-log  block  "+rulesFile, "at src/a.ts:2", "rule mute no-log")
		wantNoText(t, a.command("why no-log"), "npm")
		wantText(t, a.command(`why "npm ci"`), "`npm ci` would be denied")
		wantText(t, a.command("why git status --short"), "would go ahead")

		w.cli("rule", "mute", "no-log")
		last := gjson.Get(w.cli("why", "--json", "no-log"), "verdicts.0")
		wantEqual(t, "then and now", last.Get("[decision,level,rules.0.now,rules.0.line]").Raw, `["deny","block","muted",2]`)
		w.must(os.Remove(w.path(rulesFile)))
		wantText(t, a.command("why no-log"), "logger", "no such rule")
	})
}

func TestAVerdictKeepsNoneOfTheCodeThatItStopped(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: "[[rule]]\nid = \"pin\"\nmessage = \"No pins.\"\nforbid_regex = 'pin_\\d+'\n"})
	w.agent("claude").wantDenied(write("a.ts", "pin_4711\n"))
	told := w.cli("why", "--json")
	wantText(t, told, "No pins.", "a.ts")
	wantNoText(t, told, "pin_4711")
}

func TestWhyExplainsWhatWasFoundAfterACall(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	w.commit()
	call := w.agent("claude").begin(shell("python3 gen.py"))
	w.write(files{"src/made.ts": "console.log(1)\n"})
	call.end()
	wantText(t, w.cli("why"), "python3 gen.py", "told to undo", "at src/made.ts:1")
}
