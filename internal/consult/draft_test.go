package consult

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
)

type world struct {
	*testing.T
	project.Project
	home string
}

func newWorld(t *testing.T) world {
	root := t.TempDir()
	return world{t, project.Project{Root: root, Store: project.Store(filepath.Join(root, ".world-model/store"))}, t.TempDir()}
}

func (w world) env(name string) string { return map[string]string{"HOME": w.home}[name] }

func (w world) steps(calls ...action.Call) (steps []conversation.Step) {
	for _, call := range calls {
		call.Dir = w.Root
		steps = append(steps, conversation.Step{Call: call})
	}
	return steps
}

func ran(line string) action.Call { return action.Call{Tool: action.Shell, Text: line} }

func wrote(path, text string) action.Call {
	return action.Call{Tool: action.Write, Path: path, Text: text}
}

func ban(kind, pattern, bad, good string) proposal {
	return proposal{Kind: kind, Patterns: []string{pattern}, Bad: []string{bad}, Good: []string{good}}
}

func TestOnlyAGroundedDraftThatStopsWhatTheAgentDidActs(t *testing.T) {
	const words = "knock it off with yarn, pnpm is our thing"
	yarn, log := ban("forbid_command", "yarn", "yarn", "pnpm i"), ban("forbid", "console.log", "console.log(1)", "log(1)")
	inTests := log
	inTests.Paths = []string{"tests/**"}
	patch := action.Call{Tool: action.Patch, Text: "*** Begin Patch\n*** Update File: a.ts\n@@\n-let a\n+console.log(a)\n*** End Patch\n"}
	moved := action.Call{Tool: action.Edit, Path: "a.ts", Edits: []action.Replacement{{Old: "console.log(a)\nlet b", New: "let b\nconsole.log(a)"}}}
	for name, c := range map[string]struct {
		words    string
		did      action.Call
		proposal proposal
		kind     learn.Kind
		want     string // the first bad example if it acts, or else part of the reason
	}{
		"a command":          {words, ran("cd web && yarn add zod"), yarn, learn.Learned, "cd web && yarn add zod"},
		"no step of a kind":  {words, wrote("a.ts", "1"), yarn, learn.Learned, "yarn"},
		"no spaces":          {"别再碰yarn了", ran("yarn"), yarn, learn.Learned, "yarn"},
		"code in a patch":    {"enough console log", patch, log, learn.Learned, "console.log(a)\n"},
		"a long file":        {"enough console log", wrote("a.ts", strings.Repeat("let a\n", 200)+"console.log(2)\n"), log, learn.Learned, "console.log(2)"},
		"an import":          {"ugh, moment", wrote("a.ts", "import m from 'moment'"), ban("forbid_import", "moment", "require('moment')", "import 'dayjs'"), learn.Learned, "import m from 'moment'"},
		"a file":             {"hands off gen", wrote("gen/a.ts", ""), ban("forbid_write", "gen/**", "gen/b", "src/b"), learn.Learned, "gen/a.ts"},
		"a read":             {"eyes off notes", action.Call{Tool: action.ReadFile, Path: "notes/a"}, ban("forbid_read", "notes/", "notes/b", "b"), learn.Learned, "notes/a"},
		"the wrong way":      {words, ran("yarn add zod"), ban("forbid_command", "pnpm", "pnpm i", "yarn"), learn.Queued, "would not have stopped"},
		"the wrong place":    {"enough console log", patch, inTests, learn.Queued, "would not have stopped"},
		"code only moved":    {"enough console log", moved, log, learn.Queued, "would not have stopped"},
		"part of a word":     {words, ran("npm i"), ban("forbid_command", "npm", "npm i", "pnpm i"), learn.Queued, "do not name `npm`"},
		"only pointed at":    {"ugh, not that", ran("yarn"), yarn, learn.Queued, "do not name"},
		"every file":         {"**stop** that", wrote("a.ts", ""), ban("forbid_write", "**", "a.ts", ""), learn.Queued, "do not name"},
		"too wide":           {"cut out the git stash", ran("git stash"), ban("forbid_command", "git", "git stash", "ls"), learn.Queued, "may be wider"},
		"no good example":    {words, ran("yarn"), ban("forbid_command", "yarn", "yarn", " "), learn.Queued, "still allowed"},
		"a failing example":  {words, ran("yarn"), ban("forbid_command", "yarn", "yarn", "yarn test"), learn.Queued, "`yarn test` fails"},
		"no bad example":     {words, ran("yarn"), ban("forbid_command", "yarn", "", "pnpm i"), learn.Refused, "no bad example"},
		"no pattern":         {words, ran("yarn"), proposal{Kind: "forbid", Bad: []string{"x"}}, learn.Refused, "forbids nothing"},
		"out of the project": {words, ran("yarn"), ban("forbid_write", "../yarn", "a", "b"), learn.Refused, "not sound"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			it := item{Words: c.words, Deeds: deedsOf(w.steps(c.did), w.Project, w.env), Evidence: learned.Evidence{At: time.Now()}}
			outcomes, err := it.teach(t.Context(), []proposal{c.proposal}, w.Project, w.env)
			if err != nil || len(outcomes) != 1 || outcomes[0].Kind != c.kind {
				t.Fatalf("got %+v, %v", outcomes, err)
			}
			got := outcomes[0]
			if c.kind != learn.Learned && !strings.Contains(got.Why, c.want) ||
				c.kind == learn.Learned && (got.Rule.Bad[0] != c.want || got.Rule.Origin != rules.Model || got.Rule.Message != c.words || got.Rule.Level() != rules.Pushback) {
				t.Errorf("got %+v, want %q", got, c.want)
			}
		})
	}
}

func TestOldWordsAndAdviceWaitForReview(t *testing.T) {
	w := newWorld(t)
	yarn := ban("forbid_command", "yarn", "yarn", "pnpm i")
	old := item{Words: "no more yarn", Evidence: learned.Evidence{At: time.Now().Add(-2 * staleAfter)}}
	if draft, _ := old.draft(yarn, w.Project, w.env); !strings.Contains(draft.Doubt, "a day old") {
		t.Errorf("got %+v", draft)
	}
	advice := rules.Rule{ID: "a", Message: "Yarn is history.", Origin: rules.Prose, Paths: []string{"web/**"}, Source: rules.Source{File: "web/AGENTS.md", Line: 3}}
	items := unreadAdvice([]rules.Rule{advice, advice, {ID: "written", Message: "Be brief."}, {ID: "read", Origin: rules.Prose}}, []string{"read"})
	if len(items) != 1 {
		t.Fatalf("got %+v", items)
	}
	if draft, _ := items[0].draft(yarn, w.Project, w.env); !strings.Contains(draft.Doubt, "web/AGENTS.md:3") || !slices.Equal(draft.Rule.Paths, advice.Paths) {
		t.Errorf("got %+v", draft)
	}
}

const (
	soundRule   = `{"kind": "forbid_command", "patterns": ["yarn"], "paths": [], "except": [], "bad": ["yarn"], "good": ["pnpm i"]}`
	soundAnswer = `{"rules": [` + soundRule + `]}`
)

func TestAnAnswerIsTakenWholeOrNotAtAll(t *testing.T) {
	for _, text := range []string{soundAnswer, "```json\n" + soundAnswer + "\n```\n", "<think>{}</think>\n" + soundAnswer} {
		if got, err := parseAnswer(text); err != nil || len(got) != 1 || got[0].Patterns[0] != "yarn" {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	with := func(old, text string) string { return strings.Replace(soundAnswer, old, text, 1) }
	many, _ := json.Marshal(slices.Repeat([]string{"a"}, maxList+1))
	for _, text := range []string{
		"", "null", "{}", `{"rules": null}`, "Sure! " + soundAnswer, soundAnswer + soundAnswer, soundAnswer[:40],
		with(`"kind"`, `"enforce": "block", "kind"`), with("forbid_command", "require"), with(`["yarn"]`, `"yarn"`), with(`"bad": ["yarn"], `, ""),
		with("yarn", `ya\u001brn`), with(`["yarn"]`, string(many)), with(soundRule, strings.Repeat(soundRule+",", maxProposals)+soundRule),
	} {
		if got, err := parseAnswer(text); !errors.Is(err, errUnusable) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(soundAnswer)
	f.Add("```\n" + strings.Replace(soundAnswer, "forbid_command", "forbid_write", 1) + "```")
	f.Add(`{"rules": [{"kind": "x"}], "rules": []}`)
	f.Fuzz(func(t *testing.T, text string) {
		proposals, _ := parseAnswer(text)
		for _, from := range proposals {
			it := item{Words: "well", Deeds: []deed{{Changed: "a.ts", New: "yarn\n"}}, Evidence: learned.Evidence{At: time.Now()}}
			draft, fault := it.draft(from, project.Project{Root: "/app"}, func(string) string { return "" })
			if fault == "" && (draft.Rule.Message != it.Words || len(draft.Rule.Bad) == 0 || draft.Doubt == "" && !strings.Contains(strings.ToLower(from.Patterns[0]), "well")) {
				t.Errorf("got %+v", draft)
			}
		}
	})
}
