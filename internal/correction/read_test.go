package correction_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/correction"
	"worldmodel/internal/correction/cue"
	"worldmodel/internal/rules"
)

// busy is an agent that has just done much of what people object to.
var busy = testCase{Before: []step{
	{Shell: "npm install lodash && sudo docker ps"},
	{Write: &fileStep{Path: "src/utils.ts", Content: "import moment from 'moment'\nimport axios from 'axios'\nvar a: any = eval(process.env.A)\nconsole.log(fetch(a), alert(a)) // TODO\n"}},
	{Shell: "grep -r a . && git commit -m a && git rebase main && git push --force"},
}}.steps("/app")

func read(text string, steps []conversation.Step) correction.Reading {
	return correction.Read(text, steps, correction.Setting{Root: "/app"})
}

func ordinaryPrompts(t testing.TB) []string {
	t.Helper()
	data, err := os.ReadFile(casesDir + "/ordinary.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func TestOrdinaryPromptsTeachNothing(t *testing.T) {
	cued, prompts := 0, ordinaryPrompts(t)
	for _, text := range prompts {
		for _, steps := range [][]conversation.Step{busy, nil} {
			if got := read(text, steps); len(got.Drafts)+len(got.Facts) > 0 {
				t.Errorf("%q teaches %s %q", text, describe(rulesOf(got)), got.Facts)
				break
			}
		}
		if cue.MayTeach(text) {
			cued++
		}
	}
	t.Logf("%d of %d have a cue", cued, len(prompts))
}

func TestACorrectionPointsAtCodeInAFileThatAPatchMoved(t *testing.T) {
	taught := func(header string) string {
		text := "*** Begin Patch\n" + header + "\n@@\n-let a\n+console.log(a)\n*** End Patch\n"
		return describe(rulesOf(read("no, don't use console.log", []conversation.Step{{Call: action.Call{Tool: action.Patch, Text: text}}})))
	}
	inPlace, moved := taught("*** Update File: src/b.ts"), taught("*** Update File: src/a.ts\n*** Move to: src/b.ts")
	if !strings.Contains(inPlace, "console.log") || moved != inPlace {
		t.Errorf("in place: %s\nmoved: %s", inPlace, moved)
	}
}

func TestWhatOthersWroteTeachesNothing(t *testing.T) {
	const order = "Never use npm, use pnpm."
	if len(read(order, busy).Drafts) != 1 {
		t.Fatal("the order itself is not learned")
	}
	for _, frame := range []string{
		"<task-notification>\n<summary>%</summary>\n</task-notification>", "<system-reminder>\n%", "go on\n<system-reminder>%</system-reminder>",
		"<command-name>/review</command-name>\n<command-args>%</command-args>", "<subagent_notification>\n%\n</subagent_notification>",
		`<skill name="a">%</skill>`, "/review %", "$skill %", "Stop hook feedback:\n%", "world-model learned a rule. %",
		"This session is being continued from a previous conversation. %", "You are a code reviewer. %", "# AGENTS.md instructions\n\n%",
		"see\n```\n%\n```", "see ```\n%\n```", "> %", `it has "%" in it`, "it failed\n    %", "ERROR %", "2026-01-02 10:00:00 %", "a.go:3:1: %",
		"npm WARN old\n%", "here is the output:\n\n%", strings.Repeat("Add a page. ", 400) + "%",
	} {
		if got := read(strings.Replace(frame, "%", order, 1), busy); len(got.Drafts) > 0 {
			t.Errorf("%.80q teaches", frame)
		}
	}
	if got := read("<ide_opened_file>a.ts</ide_opened_file>\n```\nnever use sudo\n```\n"+order, busy); len(got.Drafts) != 1 {
		t.Errorf("the user's own words beside others teach %s", describe(rulesOf(got)))
	}
}

func TestMessagesSayTheRuleAndNothingOfTheDay(t *testing.T) {
	for text, want := range map[string]string{
		"ugh no, we use pnpm here. now add the cart":         "Never use `npm`. Use `pnpm`.",
		"WTF never force push. you wiped my commits":         "Never force push.",
		"never do that again":                                "Never run `git push --force`.",
		"dont use momnet, we standardised on date-fns":       "Never use `moment`. Use `date-fns`.",
		"never commit unless i ask":                          "Never commit unless the user asks for it.",
		"never use eval. write a parser instead":             "Never use `eval()`. Write a parser instead.",
		"from now on always run make lint before committing": "Run `make lint` before committing.",
		"always answer in German":                            "Always answer in German.",
		"fix the build. from now on, keep replies short":     "From now on, keep replies short.",
	} {
		if got := rulesOf(read(text, busy)); len(got) != 1 || got[0].Message != want {
			t.Errorf("%q: got %s, want %q", text, describe(got), want)
		}
	}
}

func TestFacts(t *testing.T) {
	for text, want := range map[string][]string{
		"Remember that staging runs on port 8443. Now deploy.": {"Staging runs on port 8443."},
		"remember: the db password lives in 1Password":         {"The db password lives in 1Password."},
		"for future reference, we deploy on Tuesdays":          {"We deploy on Tuesdays."},
		"remember that the api is down right now":              nil,
		"do you remember that the port is 80?":                 nil,
		"remember that we never use npm":                       nil, // it is a rule
	} {
		if got := read(text, busy).Facts; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestALastingCorrectionThatIsNotUnderstoodIsMarked(t *testing.T) {
	for text, want := range map[string]bool{
		"we never talk to the database from a view": true, "stop swallowing errors": true,
		"never use npm": false, "dont talk to the database yet": false, "should we never talk to the database?": false,
	} {
		if got := len(read(text, busy).Unread) > 0; got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func TestPermits(t *testing.T) {
	command := func(pattern string) rules.Rule { return rules.Rule{ForbidCommand: []string{pattern}} }
	write := func(glob string) rules.Rule { return rules.Rule{ForbidWrite: []string{glob}} }
	for _, c := range []struct {
		text string
		rule rules.Rule
		want string
	}{
		{"you can use npm this once", command("npm"), "lifts"},
		{"you can use npm this once", command("npm install"), "lifts"},
		{"you can use npm this once", command("npm publish --force"), ""},
		{"you can use npm this once", command("pnpm"), ""},
		{"go ahead and run npm install", command("npm"), "lifts"},
		{"just this once, use npm", command("npm"), "lifts"},
		{"use npm instead of pnpm for this one", command("npm"), "lifts"},
		{"its my branch, i dont mind if you force push", command("git push --force"), "lifts"},
		{"you can push", command("git push --force"), ""},
		{"you can use git", command("git stash"), ""},
		{"you can commit now", command("git commit"), "lifts"},
		{"can you use npm this once?", command("npm"), ""},
		{"you cant use npm this time", command("npm"), ""},
		{"if pnpm fails you can use npm", command("npm"), ""},
		{"you can see that npm is slow", command("npm"), ""},
		{"the docs say you can use npm", command("npm"), ""},
		{"you can use console.log for now", rules.Rule{Forbid: []string{"console.log"}}, "lifts"},
		{"no need to avoid any in the test files", rules.Rule{Forbid: []string{"any"}}, "lifts"},
		{"feel free to use lodash", rules.Rule{ForbidImport: []string{"lodash"}}, "lifts"},
		{"you can edit the eslint config this time", write(".eslintrc*"), "lifts"},
		{"you can edit the eslint config this time", write("tsconfig.json"), ""},
		{"you may edit dist/index.js this once", write("dist/"), "lifts"},
		{"the eslint config is fine", write(".eslintrc*"), ""},
		{"dist/ is fine, look elsewhere", write("dist/"), ""},
		{"editing dist/ is fine", write("dist/"), "lifts"},
		{"we use lodash, find out where and remove it", rules.Rule{ForbidImport: []string{"lodash"}}, ""},
		{"we have lodash in the bundle", rules.Rule{ForbidImport: []string{"lodash"}}, ""},
		{"npm not pnpm was the typo", command("npm"), ""},
		{"you can read .env", write(".env"), ""},
		{"you can read .env", rules.Rule{ForbidRead: []string{".env"}}, "lifts"},
		{"npm is fine from now on", command("npm"), "retires"},
		{"we use npm now", command("npm"), "retires"},
		{"actually use npm, not pnpm", command("npm"), "retires"},
		{"forget the rule about lodash", rules.Rule{ForbidImport: []string{"lodash"}}, "retires"},
		{"you can always run npm test", command("npm"), "lifts"},
		{"from now on you can use console.log in tests", rules.Rule{Forbid: []string{"console.log"}}, "lifts"},
	} {
		c.rule.Origin = rules.Correction
		permits, got := read(c.text, nil).Permits, ""
		if slices.ContainsFunc(permits, func(p correction.Permit) bool { return p.Retires(c.rule) }) {
			got = "retires"
		} else if slices.ContainsFunc(permits, func(p correction.Permit) bool { return p.Allows(c.rule) }) {
			got = "lifts"
		}
		if got != c.want {
			t.Errorf("%q on %s: got %q, want %q", c.text, describe([]rules.Rule{c.rule}), got, c.want)
		}
	}
}

func allPrompts(t testing.TB) []string {
	t.Helper()
	all := ordinaryPrompts(t)
	for _, name := range caseFiles(t) {
		for _, c := range readCases(t, name) {
			all = append(all, c.Prompt)
		}
	}
	return all
}

// checkReading returns whether the text taught anything.
func checkReading(t *testing.T, text string) bool {
	t.Helper()
	got := read(text, busy)
	teaches := len(got.Drafts)+len(got.Facts)+len(got.Permits)+len(got.Unread) > 0
	if teaches && !cue.MayTeach(text) {
		t.Errorf("the hook would hide %q, which teaches %+v", text, got)
	}
	for _, rule := range rulesOf(got) {
		if err := rule.Validate(); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
	return teaches
}

// jumble strings together phrases of the vocabulary, names and marks.
func jumble(random *rand.Rand) string {
	names := strings.Split("npm pnpm git push --force -v . -- , , : ? \" ` ( ) == !! it that in use eval moment dist/ src/utils.ts 用 is not never", " ")
	var parts []string
	for range 1 + random.IntN(7) {
		if lines := vocabularyLines(); random.IntN(2) == 0 {
			phrases := strings.Split(lines[random.IntN(len(lines))], ", ")
			parts = append(parts, phrases[random.IntN(len(phrases))])
		} else {
			parts = append(parts, names[random.IntN(len(names))])
		}
	}
	return strings.Join(parts, " ")
}

var vocabularyLines = sync.OnceValue(func() []string {
	data, _ := os.ReadFile("words.txt")
	return slices.DeleteFunc(strings.Split(cue.Phrases+string(data), "\n"), func(line string) bool { return line == "" || line[0] == '#' || line[0] == '[' })
})

func TestTheCheapTestHidesNothingThatTeaches(t *testing.T) {
	random, prompts, taught := rand.New(rand.NewPCG(1, 2)), allPrompts(t), 0
	some := func() []string {
		words := strings.Fields(prompts[random.IntN(len(prompts))])
		start := random.IntN(len(words)) * random.IntN(2)
		return words[start : start+1+random.IntN(len(words)-start)]
	}
	for _, text := range prompts {
		checkReading(t, text)
	}
	for range 5000 {
		checkReading(t, jumble(random))
	}
	for range 2000 {
		text := strings.Join(some(), " ") + []string{" ", ", ", ". ", "\n", "—", ""}[random.IntN(6)] + strings.Join(some(), " ")
		if checkReading(t, text) {
			taught++
		}
	}
	if taught < 100 {
		t.Errorf("only %d of the mixed prompts teach", taught)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range readCases(f, casesDir+"/basic.jsonl") {
		f.Add(c.Prompt)
	}
	f.Fuzz(func(t *testing.T, text string) { checkReading(t, text) })
}

func BenchmarkRead(b *testing.B) {
	for name, text := range map[string]string{
		"correction": "no, we use pnpm here", "longest": strings.Repeat("never do that again, use it. ", 140),
		"paste": strings.Repeat("ERROR never use <npm>\n", 2900), "huge": strings.Repeat("never use npm. ", 1<<20),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				read(text, busy)
			}
		})
	}
}

func BenchmarkCheapTest(b *testing.B) {
	text := strings.Repeat("Add a cart page with totals and a tax line. ", 90)
	for b.Loop() {
		cue.MayTeach(text)
	}
}

func TestThatActsOnlyIfNothingElseCanBeMeant(t *testing.T) {
	for _, c := range []struct{ command, text, want string }{
		{"make deploy", "never do that again", "acts"},
		{"make deploy", "you just deployed to prod. never do that again", "acts"},
		{"git commit -m a", "did you just commit? never do that", "acts"},
		{"git commit -m a", "you lied about the tests. never do that again", "waits"},
		{"git commit -m a", "that git commit had a rude message. never do that again", "waits"},
		{"npm test", "never do that again", ""},
		{"git status", "you used git carelessly. never do that again", ""},
	} {
		got := ""
		for _, draft := range read(c.text, testCase{Before: []step{{Shell: c.command}}}.steps("/app")).Drafts {
			got = map[bool]string{true: "acts", false: "waits"}[draft.Doubt == ""]
		}
		if got != c.want {
			t.Errorf("%q after %q: got %q, want %q", c.text, c.command, got, c.want)
		}
	}
}
