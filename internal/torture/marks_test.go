//go:build linux && amd64

package torture

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"worldmodel/internal/project"
)

func TestAJumpOfTheClockKeepsTheOrderOfEditsAndTests(t *testing.T) {
	acrossJumps(t, func(_ *testing.T, before, after world) {
		before.write(project.RulesPath, "[[rule]]\nid = 'tested'\nmessage = 'Test first.'\nbefore = 'git commit'\nrun_first = 'npm test'\n")
		before.perform(before.writing(files[0], "one\n"))
		before.perform(shell("npm test"))
		after.wantDecision("", shell("git commit"))
		after.perform(after.writing(files[1], "two\n"))
		after.wantDecision("deny", shell("git commit"))
		after.perform(shell("npm test"))
		after.wantDecision("", shell("git commit"))
	})
}

func TestAJumpOfTheClockLeavesNoCallPushedBackForGood(t *testing.T) {
	acrossJumps(t, func(_ *testing.T, before, after world) {
		before.correct("No, never run `wipe --all` in this project.")
		before.wantDecision("deny", shell("wipe --all"))
		before.hook("SessionStart", object{"source": "compact"})
		after.wantDecision("deny", shell("wipe --all"))
		after.wantDecision("ask", shell("wipe --all"))
	})
}

func TestAJumpOfTheClockLeavesTheCheckAfterAScriptOn(t *testing.T) {
	acrossJumps(t, func(t *testing.T, before, after world) {
		before.perform(shell("node build.js"))
		// The check compares its own files' times with times of change, which cannot be set.
		after = after.as("second")
		call := shell("node build.js")
		after.wantDecision("", call)
		notes, _ := filepath.Glob(filepath.Join(after.store.Calls(), "*"))
		for _, note := range notes {
			must(t, os.Chtimes(note, time.Time{}, time.Now().Add(-time.Second)))
		}
		after.write(files[0], "console.log(1)\n")
		wantText(t, after.hook("PostToolUse", call), "Use the logger")
	})
}

// perform is a call that passes and runs.
func (w world) perform(call object) {
	w.Helper()
	w.wantDecision("", call)
	w.hook("PostToolUse", call)
}
