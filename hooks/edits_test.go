package hooks_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var threeFiles = []string{"src/a.ts", "src/b.ts", "src/c.ts"}

const (
	agentsCode = "export function load(id) {\n  console.log('loading', id)\n}\n"
	usersCode  = "export function load(id) {\n  logger.debug('loading', id)\n}\n"
)

func inThreeFiles(text string) files {
	all := files{}
	for _, name := range threeFiles {
		all[name] = text
	}
	return all
}

// leaves writes the three files in one turn.
func (a *agent) leaves(text string) *agent {
	a.t.Helper()
	for _, name := range threeFiles {
		a.did(write(name, text))
	}
	a.stop()
	return a
}

// wantTaught wants one rule that acts, or else not even a proposal.
func (w *world) wantTaught(taught bool) {
	w.t.Helper()
	counts := gjson.Get(w.cli("stats", "--json"), "learned_rules.[active,proposed]").Raw
	wantEqual(w.t, "active and proposed rules", counts, map[bool]string{true: "[1,0]", false: "[0,0]"}[taught])
}

func TestEditsInThreeTurnsTeachARuleForEveryHarness(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, nil)
		var told reply
		for _, name := range threeFiles {
			w.agent("codex").wantPassed(badWrite)
			a := w.agent(harness)
			a.did(write(name, agentsCode))
			a.stop()
			w.write(files{name: usersCode})
			told = a.prompt("Go on.")
		}
		wantText(t, string(told), "world-model learned a rule (pushback)", "console.log", "world-model undo ")
		wantText(t, w.agent("codex").try(badWrite).reason(), "Use logger.debug, not console.log.", "the user's edits")
		w.agent("claude").wantPassed(write("src/a.test.ts", agentsCode), write("scripts/a.ts", agentsCode), write("src/a.js", agentsCode))
	})
}

func TestEditsAreSeenByTheNextConversation(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	a := w.agent("codex").leaves(agentsCode)
	w.agent("claude").send("session-start.startup", nil) // nothing has changed yet
	w.write(inThreeFiles("\ufeff" + strings.ReplaceAll(usersCode, "\n", "\r\n")))
	a.send("session-end", nil)
	started := w.agent("claude").send("session-start.startup", nil)
	wantText(t, started.first("systemMessage"), "learned a rule")
	wantText(t, started.context(), "Use logger.debug")
}

func TestOnlyTheAgentsLinesCountHoweverItWroteThem(t *testing.T) {
	t.Parallel()
	const plain = "export function load(id) {\n  trace('loading', id)\n}\n"
	ways := map[string]func(w *world, name, old, text string) (*agent, step){
		"an edit within a line": func(w *world, name, old, text string) (*agent, step) { return w.agent("claude"), edit(name, old, text) },
		"a write over the file": func(w *world, name, old, text string) (*agent, step) {
			return w.agent("claude"), write(name, strings.Replace(w.read(name), old, text, 1))
		},
		"a patch": func(w *world, name, old, text string) (*agent, step) { return w.agent("codex"), edit(name, old, text) },
		"sed": func(w *world, name, old, text string) (*agent, step) {
			return w.agent("pi"), shell("sed -i 's/" + old + "/" + text + "/' " + name)
		},
	}
	for way, change := range ways {
		for _, c := range []struct{ had, old, text string }{{plain, "trace", "console.log"}, {strings.Replace(agentsCode, "loading", "busy", 1), "busy", "loading"}} {
			t.Run(way+" adds "+c.text, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, inThreeFiles(c.had))
				for _, name := range threeFiles {
					a, s := change(w, name, c.old, c.text)
					call := a.begin(s)
					w.write(files{name: agentsCode})
					call.end()
					a.stop()
				}
				w.write(inThreeFiles(usersCode))
				w.agent("claude").prompt("Go on.")
				w.wantTaught(c.had == plain)
			})
		}
	}
}

func TestTheEndOfALongPatchIsTheAgentsToo(t *testing.T) {
	t.Parallel()
	w, long := newWorld(t, nil), strings.Repeat("// A line of the licence.\n", 400)
	a := w.agent("codex").leaves(long + agentsCode)
	w.write(inThreeFiles(long + usersCode))
	a.prompt("Go on.")
	w.wantTaught(true)
}

func TestWhatGitChangesTeachesNothing(t *testing.T) {
	t.Parallel()
	const byHand = "sed -i.bak s/console.log/logger.debug/ src/*.ts && rm src/*.bak"
	for script, taught := range map[string]bool{
		byHand: true,
		byHand + " && git commit -qam Log && git commit -q --amend -m Logs": true,
		"git switch -qc topic && " + byHand + " && git add -A":              true,

		"git checkout -q other":           false,
		"git merge -q other":              false,
		"git merge -q --squash other":     false,
		"git pull -q . other":             false,
		"git rebase -q other":             false,
		"git reset -q --hard other":       false,
		"git cherry-pick other":           false,
		"git cherry-pick -n other":        false,
		"git checkout -q other -- src":    false,
		"git restore --source other src":  false,
		"git stash apply -q":              false,
		"git stash pop -q":                false,
		"git diff HEAD other | git apply": false,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, nil)
			a := w.agent("claude")
			for _, name := range threeFiles {
				a.did(write(name, agentsCode))
			}
			w.commit()
			if !taught {
				w.write(inThreeFiles(usersCode))
				w.git("stash", "-q")
			}
			if strings.Contains(script, "other") {
				wantEqual(t, "exit status", w.sh("git switch -qc other && git stash pop -q && git commit -qam Other && git switch -q -"), 0)
			}
			a.stop()
			wantEqual(t, "exit status", w.sh(script), 0)
			wantEqual(t, "the file", w.read("src/a.ts"), usersCode)
			a.prompt("Go on.")
			w.wantTaught(taught)
		})
	}
}

func TestWhatAgentsChangeTeachesNothing(t *testing.T) {
	t.Parallel()
	rewrites := func(b *agent) {
		for _, name := range threeFiles {
			b.did(write(name, usersCode))
		}
	}
	runsScript := func(b *agent) {
		b.did(shell("node codemod.js"))
		b.write(inThreeFiles(usersCode))
	}
	for name, meanwhile := range map[string]func(a, b *agent){
		"its own next turn":           func(a, _ *agent) { rewrites(a) },
		"another's edits":             func(_, b *agent) { rewrites(b) },
		"another's script":            func(_, b *agent) { runsScript(b) },
		"a conversation that is over": func(_, b *agent) { runsScript(b); b.send("session-end", nil) },
		"during a pause":              func(a, b *agent) { a.cli("pause"); runsScript(b); a.cli("resume") },
		"where we are disabled":       func(a, _ *agent) { rewrites(a.with("WORLD_MODEL_DISABLE=1").agent("codex")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, nil)
			a := w.agent("claude").leaves(agentsCode)
			meanwhile(a, w.agent("codex"))
			a.prompt("Go on.")
			w.wantTaught(false)
		})
	}
}

func TestWhatAScriptWroteIsNotTheAgents(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	a := w.agent("claude")
	a.did(shell("npx scaffold"))
	w.write(inThreeFiles(agentsCode))
	a.stop()
	w.write(inThreeFiles(usersCode))
	a.prompt("Go on.")
	w.wantTaught(false)
}

func TestTheUsersOwnUseElsewhereMakesItAProposal(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.skew = 0
	a := w.agent("claude").leaves(agentsCode)
	w.write(inThreeFiles(usersCode))
	w.write(files{"src/mine.ts": "console.log('mine')\n"})
	wantText(t, string(a.prompt("Go on.")), "proposes the rule")
	a.wantPassed(badWrite)
}

func TestEditsTeachOutsideGit(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: ""})
	w.must(os.RemoveAll(w.path(".git")))
	a := w.agent("claude").leaves("import moment from 'moment'\nmoment(day)\n")
	w.write(inThreeFiles("import dayjs from 'dayjs'\ndayjs(day)\n"))
	a.prompt("Go on.")
	w.wantTaught(true)
}

func TestAnUndoneRuleIsNotTaughtAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	for round := range 2 {
		a := w.agent("claude").leaves(agentsCode)
		w.write(inThreeFiles(usersCode))
		if a.prompt("Go on."); round == 0 {
			w.cli("undo")
		}
	}
	w.wantTaught(false)
}

// holding returns the store's files that have a text in them.
func (w *world) holding(text string) (names string) {
	w.must(filepath.WalkDir(string(w.store()), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(w.read(path), text) {
			names += filepath.Ext(path)
		}
		return err
	}))
	return names
}

func TestTheCopyOfAFileIsRedactedAndGoesAtTheNextPrompt(t *testing.T) {
	t.Parallel()
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	withSecret := func(code string) string { return "const older = 1\n" + strings.Replace(code, "loading", secret, 1) }
	w := newWorld(t, inThreeFiles("const older = 1\n"))
	a := w.agent("claude").leaves(withSecret(agentsCode))
	a.send("session-end", nil)
	wantEqual(t, "copies", w.holding("const older"), ".handiwork")
	wantEqual(t, "files with the secret", w.holding(secret), "")
	w.write(inThreeFiles(withSecret(usersCode)))
	w.agent("claude").prompt("Go on.")
	w.wantTaught(true)
	wantEqual(t, "copies", w.holding("const older"), "")
	wantEqual(t, "files with the secret", w.holding(secret), "")
	wantNoText(t, w.cli("export"), secret)
}

func TestAPromptAfterNoEditOrOnlyFormattingStartsNoChild(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	a := w.agent("claude").leaves(agentsCode)
	w.write(files{"src/a.ts": strings.ReplaceAll(agentsCode, "'", `"`)})
	w.core = w.path("no such program")
	wantEqual(t, "the reply", a.prompt("Go on."), "")
	wantNoText(t, w.holding("loading"), ".handiwork")
}
