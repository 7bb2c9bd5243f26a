//go:build e2e

package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/action"
	"worldmodel/internal/consult"
	"worldmodel/internal/conversation"
	"worldmodel/internal/e2e/rig"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
)

const (
	modelKey = "first-dummy"
	noRule   = `{"rules": []}`
	noYarn   = `{"rules": [{"kind": "forbid_command", "patterns": ["yarn"], "paths": [], "except": [], "bad": ["yarn"], "good": ["pnpm i"]}]}`
)

// enqueue leaves words for the model as a prompt's hook does, after the agent has run a command.
func enqueue(t *testing.T, p *rig.Project, words, command string) {
	t.Helper()
	env := func(name string) string { return map[string]string{"HOME": p.Home}[name] }
	found, _ := project.Find(p.Root, env)
	steps := []conversation.Step{{Call: action.Call{Tool: action.Shell, Dir: p.Root, Text: command}}}
	if err := consult.Enqueue(found, env, words, steps, learned.Evidence{Occasion: words}); err != nil {
		t.Fatal(err)
	}
}

func waiting(p *rig.Project) int { return strings.Count(p.CLI("consult", "--dry-run"), "\n") }

func inEachAPI(t *testing.T, test func(*testing.T, wireFormat)) {
	t.Parallel()
	for _, f := range []wireFormat{anthropicAPI, openAIAPI} {
		t.Run(f.api, func(t *testing.T) {
			t.Parallel()
			test(t, f)
		})
	}
}

// decoys are the variables that the SDKs would heed, aimed at another of the test's servers.
func decoys(other *endpoint) (env []string) {
	for _, maker := range []string{"ANTHROPIC", "OPENAI"} {
		env = append(env, maker+"_BASE_URL="+other.URL, maker+"_API_KEY=decoy", maker+"_CUSTOM_HEADERS=X-Decoy: decoy")
	}
	return append(env, "ANTHROPIC_AUTH_TOKEN=decoy", "OPENAI_ORG_ID=decoy", "OPENAI_ADMIN_KEY=decoy")
}

func TestModelDraftsARuleFromRedactedText(t *testing.T) {
	inEachAPI(t, func(t *testing.T, f wireFormat) {
		p, e, other := newProject(t), f.serve(t, f.says(noYarn)), f.serve(t, f.says(noYarn))
		p.Env = append(decoys(other), "MY_KEY="+modelKey)
		configure(p, e.table("key_env = 'MY_KEY'"))
		token := "ghp_" + strings.Repeat("a1B2", 9)
		enqueue(t, p, "yarn again?! and with "+token, "yarn add zod")
		enqueue(t, p, "so tired of yarn", "NPM_TOKEN="+token+" yarn publish")
		preview, said := p.CLI("consult", "--dry-run"), p.CLI("consult")
		got := e.got()
		if len(got) != 2 {
			t.Fatalf("%d requests; it said %s", len(got), said)
		}
		promises{
			"the rule is announced":              strings.Contains(said, "learned a rule (pushback") && strings.Contains(said, "world-model undo "),
			"what the agent did is its example":  strings.Contains(p.CLI("export"), `"bad":["yarn add zod"`),
			"the queue is empty":                 waiting(p) == 0,
			"no secret is sent":                  !strings.Contains(fmt.Sprint(got), token),
			"the dry run shows what is sent":     strings.Contains(preview, gjson.Get(got[0].body, `messages.#(role="user").content|[0.text,@this].0`).Str+"\n"+`{"words":"so tired`),
			"the schema is sent":                 gjson.Get(got[0].body, f.schemaAt+".required.0").Str == "rules",
			"the key is sent":                    got[0].header.Get("Authorization") == "Bearer "+modelKey,
			"the environment has no say besides": !strings.Contains(fmt.Sprint(got), "decoy") && len(other.got()) == 0,
		}.mustHold(t)
	})
}

func TestModelIsOffWithoutTheUsersOwnSetting(t *testing.T) {
	t.Parallel()
	p, e := newProject(t), openAIAPI.serve(t, openAIAPI.says(noYarn))
	p.Write(".world-model/config.toml", e.table())
	p.Write(".world-model/rules.toml", e.table())
	p.Write("config/world-model/config.toml", e.table())
	p.Env = decoys(e)
	unset, _ := p.TryCLI("consult", "--check")
	p.Env = append(p.Env, "XDG_CONFIG_HOME="+p.Root+"/config")
	committed, _ := p.TryCLI("consult", "--check")
	if !strings.Contains(unset, "no model is set") || !strings.Contains(committed, "off in this project") || len(e.got()) > 0 {
		t.Errorf("%d requests; it said %s and %s", len(e.got()), unset, committed)
	}
}

func TestModelThatFailsLosesNothingAndDoctorSaysWhy(t *testing.T) {
	inEachAPI(t, func(t *testing.T, f wireFormat) {
		p, other := newProject(t), f.serve(t, f.says(noYarn))
		p.Env = []string{"MY_KEY=" + modelKey}
		for want, reply := range map[string]http.HandlerFunc{
			"declined":                          sends(http.StatusOK, f.refusal),
			"cut short":                         sends(http.StatusOK, fmt.Sprintf(f.answer, noYarn[:30], f.cutShort)),
			"not JSON":                          f.says("Use pnpm."),
			"another shape":                     f.says(`{"rules": [{"enforce": "block"}]}`),
			"check api and url":                 sends(http.StatusOK, "<html>"),
			"its response is no":                sends(http.StatusOK, "{}"),
			"too large":                         f.says(strings.Repeat(" ", 2<<20) + noYarn),
			"(bad [redacted]); check the key":   f.fails(http.StatusUnauthorized, "bad "+modelKey),
			"HTTP 429 (slow down); wait":        f.fails(http.StatusTooManyRequests, "slow down"),
			"HTTP 500 (oops); the server":       f.fails(http.StatusInternalServerError, "oops"),
			"HTTP 502 (Bad Gateway)":            sends(http.StatusBadGateway, "<html>"),
			"HTTP 404 (Not Found); check api":   http.NotFound,
			"no answer within 1 s":              hangs,
			"redirects, which is not followed;": http.RedirectHandler(other.URL+f.path, http.StatusTemporaryRedirect).ServeHTTP,
		} {
			timeout := "timeout = 60"
			if strings.Contains(want, "within") {
				timeout = "timeout = 1"
			}
			configure(p, f.serve(t, reply).table("key_env = 'MY_KEY'", timeout))
			enqueue(t, p, "so tired of yarn", "yarn")
			said, ok := p.TryCLI("consult")
			report, healthy := p.Doctor()
			if ok || healthy || !strings.Contains(said, want) || !strings.Contains(report, want) || strings.Contains(said+report, modelKey) || waiting(p) != 1 {
				t.Errorf("want %q and one text waiting; it said\n%s%s", want, said, report)
			}
		}
		if len(other.got()) > 0 {
			t.Error("a redirect was followed")
		}
		configure(p, other.table())
		said := p.CLI("consult")
		if report, _ := p.Doctor(); !strings.Contains(said, "learned a rule") || !strings.Contains(report, "last answered") {
			t.Errorf("once mended, it said\n%s%s", said, report)
		}
	})
}

func TestModelsAreTriedInOrderEachWithItsOwnKey(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Env = []string{"FIRST_KEY=" + modelKey, "SECOND_KEY=second-dummy"}
	keyless, down := anthropicAPI.serve(t, anthropicAPI.says(noYarn)), anthropicAPI.serve(t, anthropicAPI.fails(529, "Overloaded"))
	vague := openAIAPI.serve(t, openAIAPI.says("Hm."), openAIAPI.says(noRule))
	local, spare := openAIAPI.serve(t, openAIAPI.says(noYarn)), openAIAPI.serve(t, openAIAPI.says(noYarn))
	configure(p, keyless.table("key_env = 'UNSET_KEY'"), down.table("key_env = 'FIRST_KEY'"), vague.table("key_env = 'SECOND_KEY'"), local.table(), spare.table())
	enqueue(t, p, "so tired of yarn", "yarn")
	enqueue(t, p, "whatever", "ls")
	said := p.CLI("consult")
	if got := fmt.Sprint(len(keyless.got()), len(down.got()), len(vague.got()), len(local.got()), len(spare.got())); got != "0 1 2 1 0" {
		t.Fatalf("requests: %s; it said %s", got, said)
	}
	report, _ := p.Doctor()
	promises{
		"both texts are read":               strings.Contains(said, "learned a rule") && strings.Contains(said, "finds no rule") && waiting(p) == 0,
		"a key goes to its endpoint alone":  !strings.Contains(fmt.Sprint(vague.got()), modelKey) && !strings.Contains(fmt.Sprint(local.got()), "dummy"),
		"doctor names those that fell away": strings.Contains(report, "UNSET_KEY is not set") && strings.Contains(report, "Overloaded"),
	}.mustHold(t)
}

func TestModelThatTakesNoSchemaIsAskedWithout(t *testing.T) {
	inEachAPI(t, func(t *testing.T, f wireFormat) {
		p, e := newProject(t), f.serve(t, f.fails(http.StatusBadRequest, "no such format"), f.says("```json\n"+noYarn+"\n```"))
		configure(p, e.table())
		said := p.CLI("consult", "--check")
		if got := e.got(); !strings.Contains(said, "it answers") || len(got) != 2 || strings.Contains(got[1].body, "schema") || strings.Contains(p.CLI("rule", "list"), "yarn") {
			t.Errorf("it said %s after %v", said, got)
		}
	})
}

func TestModelReadsAdviceOnceAndOnlyIntoReview(t *testing.T) {
	t.Parallel()
	f := openAIAPI
	p, e := newProject(t), f.serve(t, f.says(noYarn), f.fails(http.StatusTooManyRequests, "later"), f.says(noRule))
	configure(p, e.table())
	p.Write("AGENTS.md", "- Prefer pnpm over yarn where you can.\n- Never log secrets.\n- Never run `make deploy`.\n")
	first, ok := p.TryCLI("consult", "--advice")
	second, third := p.CLI("consult", "--advice"), p.CLI("consult", "--advice")
	if ok || !strings.Contains(first, "proposes") || !strings.Contains(second, "1 of 1: Never log secrets.") || !strings.Contains(third, "Nothing waits") ||
		len(e.got()) != 3 || !strings.Contains(p.CLI("review"), "AGENTS.md:1") {
		t.Errorf("%d requests; it said\n%s%s%s%s", len(e.got()), first, second, third, p.CLI("review"))
	}
}

func TestModelIsLeftAloneAfterFailing(t *testing.T) {
	t.Parallel()
	p, e := newProject(t), openAIAPI.serve(t, openAIAPI.says("Hm."))
	configure(p, e.table())
	enqueue(t, p, "so tired of yarn", "yarn")
	var asked []int
	for range 4 {
		p.CLI("hook-service", "consult")
		p.CLI("hook-service", "consult")
		asked = append(asked, len(e.got()))
		if err := os.Remove(filepath.Join(p.Root, ".git/world-model/model/state.json")); err != nil && len(asked) < 4 { // as if minutes had passed
			t.Fatal(err)
		}
	}
	report, _ := p.Doctor()
	if _, ok := p.TryCLI("consult"); ok || fmt.Sprint(asked) != "[1 2 3 3]" || len(e.got()) != 4 || !strings.Contains(report, "no longer sent unasked") {
		t.Errorf("requests after each rest: %v, and after the command: %d\n%s", asked, len(e.got()), report)
	}
	if p.CLI("consult", "--clear"); waiting(p) > 0 {
		t.Error("the queue was not cleared")
	}
}

func TestModelThatIsSlowHoldsUpNoConversationAndTeachesTheNext(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		over := make(chan struct{})
		p, e := installedProject(t, h), openAIAPI.serve(t, func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-over:
				openAIAPI.says(strings.ReplaceAll(noYarn, "yarn", "tee"))(w, r)
			case <-r.Context().Done():
			}
		})
		p.Env = []string{"MY_KEY=" + modelKey}
		configure(p, e.table("key_env = 'MY_KEY'", "timeout = 600"))
		p.Play(h, rig.Scenario{Turns: []rig.Turn{
			rig.Prompt("Do the work.", rig.Shell("echo 1 | tee first")),
			rig.Prompt("Never let tee anywhere near this repo. The code is " + private + "."),
			rig.Prompt("Go on.", rig.Shell("echo 2 | tee meanwhile")),
		}})
		close(over)
		for deadline := time.Now().Add(time.Minute); waiting(p) > 0 && time.Now().Before(deadline); {
			time.Sleep(100 * time.Millisecond)
		}
		again := rig.Shell("echo 3 | tee later")
		said, got := p.Play(h, oneTurn(again)), e.got()
		mustHave(t, p, "first", "meanwhile")
		promises{
			"one question has the words and the step": len(got) == 1 && strings.Contains(got[0].body, "Never let tee") && strings.Contains(got[0].body, "tee first"),
			"the rest of the prompt is not sent":      !strings.Contains(fmt.Sprint(got), private),
			"the user is told how to undo the rule":   said.Shown("Undo: "+h.Command+" undo ") > 0,
			"the mistake is stopped":                  !p.Has("later") && said.Told(again, "Never let tee") > 0,
		}.mustHold(t)
	})
}
