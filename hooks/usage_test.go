package hooks_test

import (
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// wantStats compares the parts of `stats --json` that a gjson path picks.
func (w *world) wantStats(path, want string, args ...string) {
	w.t.Helper()
	wantEqual(w.t, path, gjson.Get(w.cli(append([]string{"stats", "--json"}, args...)...), path+"|@ugly").Raw, want)
}

const outcomes = "rules.0.conversations.[complied,repeated,let_through]"

func TestStatsTellWhatTheAgentDidNext(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: noLog})
		complies, repeats, lifted := w.agent(harness), w.agent(harness), w.agent(harness)
		twice := complies.before(badWrite)
		complies.run(twice)
		complies.run(twice)
		complies.wantPassed(goodWrite)
		repeats.wantDenied(badWrite, write("src/b.ts", "console.log(2)\n"))
		lifted.wantDenied(badWrite)
		lifted.command("allow no-log")
		lifted.wantPassed(badWrite)

		for range 2 { // in the spool, and then in the database
			w.wantStats("rules.#.[id,calls.denied,calls.let_through]", `[["no-log",4,1]]`)
			w.wantStats(outcomes, "[1,1,1]")
			w.cli("hook-service", "maintain")
		}
		wantText(t, complies.command("stats"), "no-log  4 denied, 1 let through  1 complied, 1 repeated, 1 let through")
	})
}

func TestStatsTellTheLevelsApart(t *testing.T) {
	t.Parallel()
	level := func(name string) *world { return newWorld(t, files{rulesFile: noLog + "enforce = '" + name + "'\n"}) }
	const calls = "rules.0.calls.[denied,asked,pushed_back,warned,let_through]"

	w := level("pushback")
	a := w.agent("codex")
	a.wantDenied(badWrite)
	a.wantPassed(badWrite)
	w.wantStats(calls, "[0,0,1,0,1]")
	w.wantStats(outcomes, "[0,0,1]")

	w = level("warn")
	w.agent("claude").wantPassed(badWrite)
	w.wantStats(calls, "[0,0,0,1,0]")

	w = level("ask")
	for _, saysYes := range []bool{true, false} {
		a = w.agent("claude")
		call := a.begin(badWrite)
		wantEqual(t, "decision", call.reply.decision(), "ask")
		w.cli("hook-service", "maintain")
		if saysYes {
			call.end()
		} else {
			a.did(goodWrite)
		}
	}
	w.wantStats(calls, "[0,2,0,0,1]")
	w.wantStats(outcomes, "[1,0,1]")
}

func TestStatsSinceJudgeAConversationWhole(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	long := w.agent("claude")
	w.skew = -72 * time.Hour
	w.agent("claude").wantDenied(badWrite)
	long.wantDenied(badWrite)
	w.skew = time.Minute
	long.wantDenied(badWrite)
	w.wantStats("rules.0.calls.denied", "3")
	w.wantStats("rules.0.calls.denied", "1", "--since", "2d")
	w.wantStats(outcomes, "[0,1,0]", "--since", "2d")
}

func TestStatsCountEveryBriefOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	a := w.agent("claude")
	start := a.payload("session-start.startup", nil)
	a.run(start)
	told := a.run(start).context() + a.prompt("Begin.").context() + a.compact() + a.compact()
	w.write(files{rulesFile: noLog + "[[rule]]\nid = 'short'\nmessage = 'Keep it short.'\n"})
	told += a.prompt("Go on.").context()
	pi := w.agent("pi")
	told += pi.start()
	pi.prompt("Go on.")

	briefed := gjson.Get(w.cli("stats", "--json"), "briefed")
	wantEqual(t, "briefs", briefed.Get("briefs").Int(), 5)
	wantEqual(t, "tokens", int(briefed.Get("tokens").Int()), (len(told)+3)/4)
}
