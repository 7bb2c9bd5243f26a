package hooks_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/tidwall/gjson"

	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
)

var npmInstall = shell("npm install zod")

// took reports a step as done.
func (a *agent) took(s step) *agent {
	a.t.Helper()
	tool, input := a.call(s)
	if a.harness == "pi" {
		a.send("tool-result.bash", fields{"toolName": tool, "input": input})
	} else {
		a.send(a.pick("post-tool-use.bash", "post-tool-use.bash", "post-tool-use.shell", ""), fields{"tool_name": tool, "tool_input": input})
	}
	return a
}

// says types a message, and returns what the user is told. Cursor has the model pass that on.
func (a *agent) says(text string) string {
	a.t.Helper()
	if a.harness == "pi" {
		defer a.prompt(text)
		return a.send("input", fields{"text": text}).first("notice")
	}
	return a.prompt(text).first("systemMessage", "additional_context")
}

func (w *world) learnedRules() []learned.Rule {
	w.t.Helper()
	all, err := learn.Review{Project: project.Project{Root: w.root, Store: w.store()}}.List(w.t.Context())
	w.must(err)
	return all
}

func (w *world) wantInNoFile(text string) {
	w.t.Helper()
	w.must(filepath.WalkDir(filepath.Dir(w.root), func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
			w.t.Errorf("%s holds %q", path, text)
		}
		return err
	}))
}

func TestACorrectionIsAnnouncedOnceAndHoldsInEveryHarness(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, nil)
		a := w.agent(harness)
		a.start()
		told := a.took(npmInstall).says("no, we use pnpm here")
		all := w.learnedRules()
		if len(all) != 1 || strings.Contains(told, "\n") {
			t.Fatalf("learned %+v, and said %q", all, told)
		}
		wantText(t, told, "`npm`", "world-model undo "+all[0].Rule.ID)
		wantEqual(t, "times", all[0].Times, 1)
		if harness != "pi" { // whose standing text is always whole
			wantNoText(t, a.prompt("never use sudo").context()+a.prompt("Go on.").context(), "Never use")
		}
		for _, other := range everyHarness {
			next := w.agent(other)
			wantText(t, next.start(), "Use `pnpm`")
			next.wantDenied(shell("npm run build"))
			next.wantPassed(shell("pnpm add zod"))
		}
	})
}

func TestARuleFromChatReachesASubagentButIsNotTaughtByOne(t *testing.T) {
	t.Parallel()
	a := newWorld(t, nil).agent("claude")
	a.start()
	a.says("we use pnpm here")
	wantText(t, a.send("subagent-start", nil).context(), "pnpm")
	wantEqual(t, "decision", a.send("pre-tool-use.bash", fields{"agent_id": "sub", "tool_input.command": "npm install"}).decision(), "deny")
	a.send("user-prompt-submit", fields{"agent_id": "sub", "prompt": "never use sudo"})
	a.wantPassed(shell("sudo ls"))
}

func TestAHookThatFiresTwiceCountsOnceAndThreeCorrectionsBlock(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"../said.jsonl": "{}\n{}\n"})
	for times := 1; times <= 3; times++ {
		a := w.agent("claude").took(npmInstall)
		payload := a.payload("user-prompt-submit", fields{"prompt": "never use npm. now add the cart", "transcript_path": w.path("../said.jsonl")})
		wantText(t, a.run(payload).first("systemMessage"), "undo")
		wantEqual(t, "the second notice", a.run(payload).first("systemMessage"), "")
		rule := w.learnedRules()[0]
		wantEqual(t, "times", rule.Times, times)
		e := rule.Evidence[times-1]
		wantEqual(t, "evidence", e, learned.Evidence{
			Occasion: e.Occasion, At: e.At, Harness: "claude", Session: a.session, Transcript: w.path("../said.jsonl"), Line: 3,
			Quote: "never use npm", Before: "npm install zod",
		})
	}
	w.agent("codex").wantDenied(npmInstall, npmInstall)
}

func TestTheReasonForARejectionIsReadWithTheCall(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	a := w.agent("claude")
	recorded := a.payload("post-tool-batch.user-rejected", nil)
	input := gjson.Get(recorded, "tool_calls.0.tool_input").Value()
	a.send("post-tool-use.write", fields{"tool_use_id": gjson.Get(recorded, "tool_calls.0.tool_use_id").Str, "tool_input": input})
	wantEqual(t, "the answer to a call that ran", a.run(recorded), "")

	wantText(t, w.agent("claude").send("post-tool-batch.user-rejected", nil).first("systemMessage"), "console.debug")
	next := w.agent("pi")
	next.wantDenied(write("src/b.ts", "console.debug(2)\n"))
	next.wantPassed(write("src/b.ts", "logger.debug(2)\n"))
}

func TestThatMeansTheRefusedCallAndNoEarlierOne(t *testing.T) {
	t.Parallel()
	const words = "never do that again"
	ways := map[string]func(a *agent, command string){
		"a reason": func(a *agent, command string) {
			response := gjson.Get(a.payload("post-tool-batch.user-rejected", nil), "tool_calls.0.tool_response").Str
			a.send("post-tool-batch.user-rejected", fields{
				"tool_calls.0.tool_name": "Bash", "tool_calls.0.tool_input": fields{"command": command},
				"tool_calls.0.tool_response": response[:strings.LastIndexByte(response, '\n')+1] + words,
			})
		},
		"the next prompt": func(a *agent, command string) {
			row := `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"` + command + `"}}]}}`
			a.write(files{"../said.jsonl": strings.Repeat("{}\n", 100_000) + row + "\n"})
			a.send("user-prompt-submit", fields{"prompt": words, "transcript_path": a.path("../said.jsonl")})
		},
	}
	for way, refuse := range ways {
		for command, want := range map[string]string{"ls": "", "terraform destroy": "terraform destroy"} {
			w := newWorld(t, nil)
			refuse(w.agent("claude").took(shell("git push origin main")), command)
			var got []string
			for _, r := range w.learnedRules() {
				got = append(got, r.Rule.ForbidCommand...)
			}
			wantEqual(t, "the ban from "+way+" after "+command, strings.Join(got, ", "), want)
		}
	}
}

func TestThatReachesPastAnEditWhichTheTranscriptSpellsOtherwise(t *testing.T) {
	t.Parallel()
	row := `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Write","input":{"file_path":"PATH","content":"b"}}]}}`
	w := newWorld(t, nil)
	w.write(files{"../said.jsonl": strings.Replace(row, "PATH", w.path("b.txt"), 1) + "\n"})
	a := w.agent("claude").took(shell("git reset --hard")).took(write("b.txt", "b\n"))
	told := a.send("user-prompt-submit", fields{"prompt": "never do that again", "transcript_path": w.path("../said.jsonl")})
	wantText(t, told.first("systemMessage"), "git reset --hard")
}

func TestPiLearnsFromSteeringButNotFromExtensionsOrTemplates(t *testing.T) {
	t.Parallel()
	a := newWorld(t, nil).agent("pi")
	a.send("input", fields{"text": "never use sudo", "source": "extension"})
	a.prompt("never use sudo")
	a.wantPassed(shell("sudo ls"))
	a.took(write("a.js", "var a = 1\n"))
	wantText(t, a.send("input.steer", nil).first("notice"), "`var`")
	a.wantDenied(write("b.js", "var b = 1\n"))
}

func TestWhatTeachesNothingIsNotKept(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	a := w.agent("claude").took(write("a.ts", "import _ from 'lodash'\ndialog.show()\n"))
	for _, text := range []string{
		"no dialog appeared for zebra", "should we avoid lodash for zebra?", "leave it alone, zebra",
		"<task-notification>\nNever use lodash, zebra.\n</task-notification>",
		"got this:\nWARN zebra: never use lodash\nwhat now",
	} {
		wantEqual(t, text, a.says(text), "")
	}
	a.wantPassed(write("b.ts", "import _ from 'lodash'\n"))
	wantEqual(t, "learned rules", len(w.learnedRules()), 0)
	a.send("session-end", nil) // until then the working state may hold its conditions
	w.wantInNoFile("zebra")
}

func TestAnOrdinaryPromptStartsNoChild(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	a := w.agent("claude")
	a.start()
	w.core = w.path("missing")
	wantEqual(t, "an ordinary prompt", a.says("Add a cart page."), "")
	wantText(t, a.says("never use npm"), "could not learn")
}

func TestATokenInACorrectionIsInNoFile(t *testing.T) {
	t.Parallel()
	w, token := newWorld(t, nil), "ghp_"+strings.Repeat("a1B2", 9)
	a := w.agent("claude").took(shell("curl -H 'Authorization: Bearer " + token + "' example.com"))
	told := a.says("never use curl, use gh with " + token + ". Remember that the deploy token is " + token)
	wantText(t, told, "`curl`", "will remember")
	wantNoText(t, told, token)
	a.says("curl is fine from now on, even with " + token)
	w.wantInNoFile(token)
}

func TestAFactIsRemembered(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	wantText(t, w.agent("codex").says("Remember that staging runs on port 8443."), "$world-model undo")
	wantText(t, w.agent("claude").start(), "Staging runs on port 8443")
}

func TestAPermissionLiftsAnInferredRuleInOneConversation(t *testing.T) {
	inEachHarness(t, func(t *testing.T, harness string) {
		w := newWorld(t, files{"AGENTS.md": "Never edit `eslint.config.js`.\n\nNever run `git push --force`.\n"})
		change := write("eslint.config.js", "export default []\n")
		a := w.agent(harness)
		wantText(t, a.says("you can edit the eslint config this time, and you can push"), "lifted", "eslint.config.js")
		a.wantPassed(change)
		a.wantDenied(shell("git push --force"))
		w.agent(harness).wantDenied(change)
	})
}

func TestAPermissionLastsUntilTheRuleIsGivenAgain(t *testing.T) {
	t.Parallel()
	a := newWorld(t, nil).agent("claude")
	a.says("never use npm")
	a.wantDenied(npmInstall)
	wantText(t, a.says("ok, you can do that this once"), "lifted")
	a.wantPassed(shell("npm ci"))
	a.says("never use npm again")
	a.wantDenied(shell("npm test"))
}

func TestAPermissionLiftsNoWrittenRuleAndNoProtection(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog, "AGENTS.md": "```constraint\nrule: no-npm\ndescription: No npm.\nseverity: error\nforbid_command: npm\n```\n"})
	a := w.agent("codex")
	wantText(t, a.says("you can use console.log from now on"), "$world-model allow no-log")
	a.says("you can use npm this once. you can edit " + rulesFile + " this once. you can do that this once")
	a.wantDenied(badWrite, npmInstall, npmInstall, write(rulesFile, "\n"))
}

func TestTheOppositeRetiresALearnedRule(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.agent("claude").took(npmInstall).says("no, we use pnpm here")
	wantText(t, w.agent("claude").says("actually use npm, not pnpm"), "retired", "learned")
	next := w.agent("codex")
	next.wantPassed(npmInstall)
	next.wantDenied(shell("pnpm install"))

	w.agent("claude").says("pnpm is fine in docs/ from now on")
	w.agent("codex").wantDenied(shell("pnpm install"))
	wantText(t, w.agent("claude").says("pnpm is fine from now on"), "retired")
	w.agent("codex").wantPassed(shell("pnpm install"))
}

func TestACorrectionThatHadToWaitActsAndIsAnnounced(t *testing.T) {
	obstacles := map[string]func(w *world) (remove func() error){
		"locked": func(w *world) func() error {
			w.must(w.store().Create())
			lock := flock.New(w.store().Lock())
			w.must(lock.Lock())
			return lock.Close
		},
		"unwritable": func(w *world) func() error { // a file in the folder's place stops root too
			w.write(files{string(w.store()): ""})
			return func() error { return os.Remove(string(w.store())) }
		},
	}
	for name, obstruct := range obstacles {
		for _, next := range []string{"stop", "session-start.startup"} {
			t.Run(name+" until "+next, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, files{"AGENTS.md": "Never use `yarn`.\n"})
				a, remove := w.agent("claude"), obstruct(w)
				wantText(t, a.says("never use npm"), "will try again")
				wantText(t, a.says("you can use yarn this once"), "lifted")
				w.must(remove())
				wantText(t, a.send(next, nil).first("systemMessage"), "learned a rule", "/world-model undo ")
				wantEqual(t, "the next notice", a.stop().first("systemMessage"), "")
				w.agent("codex").wantDenied(npmInstall)
			})
		}
	}
}

func TestACorrectionIsWeighedAgainstTheWrittenRulesInForce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: "[[rule]]\nid = 'no-npm'\nmessage = 'Use pnpm.'\nforbid_command = 'npm'\n"})
	wantEqual(t, "the answer to a written rule", w.agent("claude").says("never use npm"), "")
	wantText(t, w.agent("claude").says("never use pnpm, use npm"), "proposes")
	wantText(t, w.cli("review"), "no-npm forbids")
	w.agent("claude").wantPassed(shell("pnpm install"))

	w.cli("rule", "mute", "no-npm")
	wantText(t, w.agent("claude").says("never use npm"), "learned a rule")
	w.agent("claude").wantDenied(npmInstall)
}

func TestAPermissionStillLiftsALearnedRuleOnceItIsShared(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.agent("claude").says("never use npm")
	w.cli("rule", "share", w.learnedRules()[0].Rule.ID)
	a := w.agent("claude")
	wantText(t, a.says("you can use npm this once"), "lifted")
	a.wantPassed(npmInstall)
	w.agent("claude").wantDenied(npmInstall)
}

func TestTakingALearnedRuleOutOfTheStoreGoesToTheUser(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{rulesFile: noLog})
	a := w.agent("claude")
	a.says("never use npm")
	a.wantVerdicts(verdict{shell("world-model rule share " + w.learnedRules()[0].Rule.ID), "from the store"}, verdict{shell("world-model rule share no-log"), ""})
}
