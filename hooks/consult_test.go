package hooks_test

import (
	"strings"
	"testing"

	"worldmodel/internal/sysfile"
)

const unreadable = "Never let yarn anywhere near this repo."

// keylessModel is never called, since its key is missing.
var keylessModel = files{"../home/.config/world-model/config.toml": "[[model]]\napi = 'openai'\nurl = 'http://127.0.0.1:0'\nname = 'm'\nkey_env = 'UNSET'\n"}

func TestWhatTheGrammarCannotReadIsKeptOnlyForAModel(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.with("ANTHROPIC_API_KEY=dummy", "OPENAI_API_KEY=dummy").agent("claude").prompt(unreadable)
	wantEqual(t, "something is kept with no model", sysfile.Exists(w.store().Model()), false)

	w.write(keylessModel)
	a := w.agent("claude")
	for _, text := range []string{"Add a cart.", "Never run `make deploy`.", "Fix the cart. " + unreadable} {
		a.prompt(text)
	}
	wantEqual(t, "the queue", w.cli("consult", "--dry-run"), `{"words":"`+unreadable+`"}`+"\n")
	a.prompt("Actually, you can use yarn from now on.")
	wantEqual(t, "the change of mind is noted", sysfile.Exists(w.store().Model()+"/allowed"), true)
}

func TestTheUserHearsOnceThatTheModelFailed(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, keylessModel)
		a := w.agent(harness)
		a.says(unreadable)
		w.cli("hook-service", "consult")
		var told string
		for range 2 {
			told += string(a.send(a.pick("session-start.startup", "session-start.startup", "session-start", "session-start.startup"), nil) + a.prompt("Go on."))
		}
		wantEqual(t, "notices", strings.Count(told, "stays queued"), 1)
	})
}
