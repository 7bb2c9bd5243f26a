package hooks_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"worldmodel/internal/conversation"
)

const (
	warnsOfLog = noLog + "enforce = 'warn'\n"
	warnsOfGen = "[[rule]]\nid = 'gen'\nmessage = 'Generate it.'\nforbid_write = 'gen/'\nenforce = 'warn'\n"
	warnsOfNpm = "[[rule]]\nid = 'npm'\nmessage = 'Use pnpm.'\nforbid_command = 'npm'\nenforce = 'warn'\n"
)

// verified returns what the ends of turns have recorded.
func (w *world) verified() string {
	var results []string
	for _, event := range w.spooled("verdict") {
		if decision := event.Get("decision").Str; strings.HasSuffix(decision, "fixed") {
			results = append(results, decision+event.Get("rules").Raw)
		}
	}
	return strings.Join(results, " ")
}

func TestAWarningThatWasNotHeededIsToldOnce(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{rulesFile: warnsOfLog})
		a := w.agent(harness)
		a.start()
		a.did(badWrite, write("src/a.ts", "let a\n\nconsole.log(a + 1)\n"))
		w.commit()
		end := a.stop()
		wantEqual(t, "to the model, at the turn's end", end.context()+end.decision(), "")
		next := a.prompt("Go on.").context()
		wantText(t, next, "still there", "src/a.ts:3 (rule no-log")
		if harness == "cursor" {
			wantText(t, next, "Tell the user")
		} else {
			wantText(t, end.first("systemMessage", "notice"), "has not fixed src/a.ts:3")
		}
		wantNoText(t, string(a.stop()+a.prompt("And on.")), "src/a.ts")
		wantEqual(t, "recorded", w.verified(), `unfixed["no-log"]`)
	})
}

func TestAWarningOfARuleThatWasLiftedAndGivenAgainIsFollowedUp(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: warnsOfLog})
	a := w.agent("claude")
	a.command("allow no-log")
	w.must(conversation.In(w.store(), a.session, "").Add(conversation.Mark{Kind: conversation.Renewed, At: time.Now(), Subject: "no-log"}))
	a.did(badWrite)
	a.stop()
	wantEqual(t, "recorded", w.verified(), `unfixed["no-log"]`)
}

func TestWhatTheEndOfATurnRecords(t *testing.T) {
	t.Parallel()
	const old = "console.log(0)\n"
	for name, test := range map[string]struct {
		turn func(*agent)
		want string
	}{
		"mended beside an old one": {func(a *agent) { a.did(write("src/old.ts", old+"console.log(1)\n"), write("src/old.ts", "let b\n"+old)) }, `fixed["no-log"]`},
		"deleted":                  {func(a *agent) { a.did(badWrite); a.must(os.Remove(a.path("src/a.ts"))) }, `fixed["no-log"]`},
		"one of two files":         {func(a *agent) { a.did(badWrite, write("src/b.ts", old), goodWrite) }, `unfixed["no-log"]`},
		"a file put back":          {func(a *agent) { a.did(write("gen/a.ts", "b\n"), write("gen/a.ts", "a\n"), badWrite) }, `fixed["gen"] unfixed["no-log"]`},
		"a file left changed":      {func(a *agent) { a.did(write("gen/a.ts", "b\n")) }, `unfixed["gen"]`},
		"what a script wrote":      {func(a *agent) { a.script("echo 'console.log(1)' >> src/old.ts") }, `unfixed["no-log"]`},
		"and then took back":       {func(a *agent) { a.script("echo 'console.log(1)' >> src/old.ts"); a.did(write("src/old.ts", old)) }, `fixed["no-log"]`},
		"a call that never ran":    {func(a *agent) { a.begin(badWrite) }, ""},
		"a command":                {func(a *agent) { a.did(shell("npm i")) }, ""},
		"a rule that has gone":     {func(a *agent) { a.did(badWrite); a.write(files{rulesFile: cents}) }, ""},
	} {
		w := newWorld(t, files{rulesFile: warnsOfLog + warnsOfGen + warnsOfNpm, "src/old.ts": old, "gen/a.ts": "a\n"})
		a := w.agent("claude")
		test.turn(a)
		wantEqual(t, name+": the user is told", a.stop() != "", strings.Contains(test.want, "unfixed"))
		wantEqual(t, name, w.verified(), test.want)
	}
}
