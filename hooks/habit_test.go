package hooks_test

import (
	"fmt"
	"os"
	"testing"
)

func (w *world) commitLogging(name string, times int) {
	for i := range times {
		w.write(files{fmt.Sprint(name, i, ".ts"): "console.log(1)\n"})
		w.commit()
	}
}

func TestASentenceThatCommitsKeepBreakingOnlyWarns(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"AGENTS.md": "Never use `console.log`.\n"})
	w.commitLogging("old", 3)
	answer := w.agent("claude").try(badWrite)
	wantEqual(t, "decision", answer.decision(), "")
	wantText(t, answer.context(), "only warns: 3 of the last")

	before, err := os.Stat(w.store().Backtests())
	w.must(err)
	w.write(files{"AGENTS.md": "# Notes\n\nNever use `console.log`.\n"})
	w.agent("claude").wantPassed(badWrite)
	after, err := os.Stat(w.store().Backtests())
	w.must(err)
	wantEqual(t, "the result was kept", os.SameFile(before, after), true)
}

func TestTheEndOfAConversationBringsHabitsUpToDate(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"AGENTS.md": "Never use `console.log`.\n"})
	a := w.agent("claude")
	a.wantDenied(badWrite)
	w.commitLogging("new", 3)
	w.agent("claude").wantDenied(badWrite)
	a.send("session-end", nil)
	w.agent("claude").wantPassed(badWrite)
}
