package rulefile

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"worldmodel/internal/project"
	"worldmodel/internal/rules"
)

const noLog = "[[rule]]\nid = \"no-log\"\nmessage = \"Use the logger.\"\nforbid = \"console.log\"\npaths = [\"src/**\"]\n"

// world is a project outside git and a home folder.
type world struct {
	testing.TB
	project project.Project
	vars    map[string]string
}

func newWorld(tb testing.TB) *world {
	home := tb.TempDir()
	w := &world{TB: tb, vars: map[string]string{"HOME": home, "USERPROFILE": home}}
	w.enter(tb.TempDir())
	return w
}

func (w *world) env(name string) string { return w.vars[name] }

func (w *world) enter(root string) {
	w.must(os.MkdirAll(filepath.Join(root, ".world-model"), 0o700))
	w.project, _ = project.Find(root, w.env)
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(path, text string) {
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(text), 0o600))
}

func (w *world) text() string {
	data, err := os.ReadFile(w.project.RulesFile())
	w.must(err)
	return string(data)
}

func (w *world) load() Loaded { return Load(w.project, w.env) }

func (w *world) loadText(text string) Loaded {
	w.write(w.project.RulesFile(), text)
	return w.load()
}

// expect compares the rules, each as "id:level", and the start of each problem from its line on.
func (w *world) expect(loaded Loaded, want string, problems ...string) {
	w.Helper()
	var got []string
	for _, r := range loaded.Rules() {
		w.must(r.Validate())
		level := string(r.Level())
		if r.IsAdvice() {
			level = "advice"
		}
		got = append(got, r.ID+":"+level)
	}
	if strings.Join(got, " ") != want {
		w.Errorf("rules are %q, want %q", got, want)
	}
	found := loaded.Problems()
	if len(found) != len(problems) {
		w.Fatalf("problems are %q, want %q", found, problems)
	}
	for i, problem := range problems {
		line, words, _ := strings.Cut(problem, ": ")
		if fmt.Sprint(found[i].Line) != line || !strings.Contains(found[i].Text, words) {
			w.Errorf("problem is %q, want %q", found[i], problem)
		}
	}
}

func simple(id string) string {
	return fmt.Sprintf("[[rule]]\nid = %q\nmessage = \"m\"\nforbid = \"x\"\n", id)
}

func wide(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

// savedForms is one text in each way that an editor saves it.
func savedForms(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return map[string]string{
		"plain":           text,
		"BOM and CRLF":    "\ufeff" + crlf,
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"no last newline": strings.TrimSuffix(crlf, "\r\n"),
		"UTF-16LE":        wide("\ufeff"+crlf, binary.LittleEndian),
		"UTF-16BE":        wide("\ufeff"+text, binary.BigEndian),
		"unmarked UTF-16": wide(text, binary.LittleEndian),
		"Windows-1252":    strings.NewReplacer("é", "\xe9", "’", "\x92").Replace(text),
	}
}

const accented = "# Café\n[[rule]]\nid = \"a\"\nmessage = \"\"\"\nDon’t,\ncafé.\"\"\"\nforbid_command = \"npm\"\nenforce = \"warn\"\n"

func TestEveryWayToSaveAndSpellARuleReadsTheSame(t *testing.T) {
	forms := savedForms(accented)
	const keys = `ID = "a", Message = "Don’t,\ncafé.", forbid-command = ["npm"], ENFORCE = " Warn"`
	for _, header := range []string{"[[rules]]", "[[ Rule ]] # why", "[rule]", `[["rule"]]`, "\ufeff[[rule]]"} {
		forms[header] = "\n" + header + "\n" + strings.ReplaceAll(keys, ", ", "\n")
	}
	forms["inline"] = "rule = [\n  {" + keys + "},\n]\n"
	forms["fenced"] = strings.Replace(accented, "# Café", "```toml", 1) + "```\n"
	forms["camel case"] = strings.Replace(accented, "forbid_command", "forbidCommand", 1)
	want := []rules.Rule{{
		ID: "a", Message: "Don’t,\ncafé.", ForbidCommand: []string{"npm"}, Enforce: rules.Warn,
		Source: rules.Source{File: ".world-model/rules.toml", Line: 2},
	}}
	for name, text := range forms {
		if got := newWorld(t).loadText(text); !reflect.DeepEqual(got.Rules(), want) || len(got.Problems()) > 0 {
			t.Errorf("%s: got %+v, %q", name, got.Rules(), got.Problems())
		}
	}
}

func TestAFaultyRuleNeverBlocksMoreThanItsAuthorMeant(t *testing.T) {
	for _, c := range []struct{ lines, level, problem string }{
		{`path = "src/**"`, "advice", "5: did you mean paths?"},
		{`excpet = "a"`, "advice", "5: did you mean except?"},
		{`exclude = "a"`, "advice", "5: did you mean except?"},
		{`branches = "main"`, "advice", "5: upgrade world-model"},
		{"[rule.when]\nbranch = 'main'", "advice", `1: unknown key "when"`},
		{`enforce = "nudge"`, "advice", `5: use "block", "ask", "pushback" or "warn"`},
		{`enforce = false`, "advice", "5: not one string"},
		{`only = "old"`, "advice", `5: use "existing" or "new"`},
		{`paths = ["a", 1]`, "advice", "5: paths is not text"},
		{`paths = []`, "advice", "5: empty list"},
		{"paths = 'a'\nPaths = 'b'", "advice", "6: set twice"},
		{"\n# why\nForbid-Regex = '('", "advice", "7: forbid_regex"},
		{`forbid_regex = "\bx\b"`, "block", "5: use single quotes"},
		{`description = "d"`, "block", "5: put it in message"},
		{`bad = 1`, "block", "5: bad is not text"},
	} {
		t.Run(c.lines, func(t *testing.T) {
			w := newWorld(t)
			w.expect(w.loadText(simple("a")+c.lines+"\n"+noLog), "a:"+c.level+" no-log:block", c.problem)
		})
	}
}

func TestARuleWithoutAMessageIsStillEnforced(t *testing.T) {
	w := newWorld(t)
	loaded := w.loadText("[[rule]]\nid = 7\nforbid = 'x'\n[[rule]]\nid = 'empty'\n")
	w.expect(loaded, "7:block", "1: message is missing", "4: message is missing")
	if got := loaded.Rules()[0].Message; got != "forbid: x" {
		t.Errorf("message is %q", got)
	}
}

func TestRulesThatShareAnIDAllApply(t *testing.T) {
	w := newWorld(t)
	w.write(project.Env(w.env).UserRulesFile(), simple("a"))
	loaded := w.loadText(simple("a") + simple("a") + simple("a-2"))
	w.expect(loaded, "a:block a-3:block a-2:block a:block", "6: the rule on line 1")
	if got := loaded.Rules()[3].Source.String(); got != "~/.config/world-model/rules.toml:1" {
		t.Errorf("source is %s", got)
	}
	w.expect(Load(project.Project{}, w.env), "a:block")
}

func TestADerivedIDOutlivesOtherEdits(t *testing.T) {
	w := newWorld(t)
	const unnamed = "[[rule]]\nmessage = 'Be brief.'\n"
	id := w.loadText(unnamed).Rules()[0].ID
	all := w.loadText(noLog + unnamed + "forbid = 'x'\n" + unnamed + unnamed).Rules()
	if id != "r213c22e" || all[1].ID != id || all[2].ID == id || all[3].ID == all[2].ID {
		t.Errorf("%s became %+v", id, all)
	}
}

func TestASyntaxErrorIsNamedAndCostsOneRule(t *testing.T) {
	for line, problem := range map[string]string{
		`id = oops`:             "7: no quotes",
		`id = “x”`:              "7: typographic quotes",
		`id = "x”`:              "7: typographic quotes",
		"id =\u00a0'x'":         "7: no-break",
		`id: x`:                 "7: not a colon",
		`id = "x`:               "7: not closed",
		`id = """x`:             "7: not closed",
		`id = '''x`:             "7: not closed",
		`paths = ["a",`:         "7: not closed",
		`paths = ["a"`:          "7: not closed",
		`id =`:                  "7: not valid TOML",
		`forbid_regex = "\d"`:   "7: use single quotes",
		"id = 'a'\nid = 'b'":    "8: set twice",
		"i\x00d\x00":            "7: NUL",
		"a.b.c.d.e.f = 1":       "7: nested",
		"=======":               "7: merge-conflict",
		"paths = [[[[[[[[[[[[[": "7: nested",
	} {
		t.Run(line, func(t *testing.T) {
			w := newWorld(t)
			const long = "[[rule]]\nid = 'b'\nmessage = \"\"\"\nm\"\"\"\n"
			w.expect(w.loadText(noLog+"[[rule]]\n"+line+"\n"+simple("a")+long), "no-log:block a:block b:advice", problem)
		})
	}
}

func TestWhatIsNoRuleIsNamed(t *testing.T) {
	w := newWorld(t)
	text := "'$schema' = 'x'\nforbid = 'x'\nrules = ['a']\n[[rul]]\nid = 'a'\n" + noLog
	w.expect(w.loadText(text), "no-log:block", "2: belongs to no rule", "3: not a list of rules", `4: the table "rul"`)
}

func TestARuleInsideAStringIsText(t *testing.T) {
	w := newWorld(t)
	quoting := "[[rule]]\nid = 'q'\nmessage = '''\n" + simple("inner") + simple("inner2") + "'''\n"
	w.expect(w.loadText(quoting), "q:advice")
	w.expect(w.loadText(quoting+"[[rule]\n"), "q:advice", "13: not valid TOML")
}

func TestBothSidesOfAMergeConflictApply(t *testing.T) {
	w := newWorld(t)
	text := noLog + "<<<<<<< HEAD\n" + simple("ours") + "||||||| base\n" + simple("base") + "=======\n" + simple("theirs") + ">>>>>>> topic\n"
	w.expect(w.loadText(text), "no-log:block ours:block theirs:block", "6: finish the merge")
}

func TestABrokenFileKeepsItsLastGoodRules(t *testing.T) {
	w := newWorld(t)
	w.loadText(simple("a") + simple("b"))
	broken := simple("a") + "enforce = 'warn'\n" + simple("b") + "oops\n" + simple("c")
	for range 2 {
		w.expect(w.loadText(broken), "a:warn c:block b:block", "10: not valid TOML")
	}
	w.expect(w.loadText(strings.Repeat("#", maxFileSize+1)), "a:block b:block", "0: larger than 8 MiB")

	moved := filepath.Join(t.TempDir(), "renamed")
	w.must(os.Rename(w.project.Root, moved))
	w.enter(moved)
	w.expect(w.loadText("[[rule"), "a:block b:block", "1: not valid TOML")

	w.must(os.Remove(w.project.RulesFile()))
	w.expect(w.load(), "")
	w.expect(w.loadText("[[rule"), "", "1: not valid TOML")
}

func TestTheUsersBrokenFileKeepsItsLastGoodRules(t *testing.T) {
	w := newWorld(t)
	path := project.Env(w.env).UserRulesFile()
	w.write(path, noLog)
	w.load()
	w.write(path, noLog+"paths = 1")
	w.expect(w.load(), "no-log:block", "6: set twice")
}

func TestWorktreesAndProjectsInOneStoreKeepTheirOwnLastGoodRules(t *testing.T) {
	w := newWorld(t)
	w.vars["WORLD_MODEL_DB_PATH"] = filepath.Join(t.TempDir(), "store")
	var places []project.Project
	for range 2 {
		w.enter(t.TempDir())
		linked := w.project
		linked.Worktree = "topic"
		places = append(places, w.project, linked)
	}
	for i := range places {
		w.project = places[i]
		w.loadText(simple(fmt.Sprint(i)))
	}
	for i := range places {
		w.project = places[i]
		w.expect(w.loadText("[[rule"), fmt.Sprint(i, ":block"), "1: not valid TOML")
	}
}

func TestTheLastGoodCopyIsWrittenOnlyWhenItChanges(t *testing.T) {
	w := newWorld(t)
	w.load()
	inHome, _ := os.ReadDir(w.vars["HOME"])
	if _, err := os.Stat(string(w.project.Store)); err == nil || len(inHome) > 0 {
		t.Error("something was written with no rules file")
	}
	w.loadText(noLog)
	path, past := projectLastGood(w.project).path, time.Unix(1e9, 0)
	w.must(os.Chtimes(path, past, past))
	w.load()
	if info, err := os.Stat(path); err != nil || !info.ModTime().Equal(past) {
		t.Errorf("the copy was written again (%v)", err)
	}
}

func TestADamagedStoreDoesNotFailTheLoad(t *testing.T) {
	w := newWorld(t)
	w.write(projectLastGood(w.project).path, "damaged")
	w.expect(w.loadText(noLog+"[[rule"), "no-log:block", "6: not valid TOML")
	w.must(os.RemoveAll(string(w.project.Store)))
	w.write(string(w.project.Store), "a file where the folder belongs")
	w.expect(w.loadText(noLog), "no-log:block")
}

func (w *world) linkRulesTo(target string) {
	if err := os.Symlink(target, w.project.RulesFile()); err != nil {
		w.Skip("no links here:", err)
	}
}

func TestALinkedPrivateFileIsNeitherQuotedNorCopied(t *testing.T) {
	for _, text := range []string{"hunter = hunter\n", "[hunter]\ntoken = 'hunter'\n", "hunter:x:0\nhunter hunter\n"} {
		w := newWorld(t)
		private := filepath.Join(t.TempDir(), "private")
		w.write(private, text)
		w.linkRulesTo(private)
		loaded := w.load()
		w.expect(loaded, "", "1: does not look like a rules file")
		if _, err := os.Stat(string(w.project.Store)); err == nil || strings.Contains(fmt.Sprint(loaded.Problems()), "hunter") {
			t.Errorf("%q was quoted or copied", text)
		}
	}
}

func TestALinkToNoRegularFileIsNamed(t *testing.T) {
	for target, problem := range map[string]string{t.TempDir(): "0: not a regular file", "gone": "0: link to nothing", "rules.toml": "0: cannot be read"} {
		w := newWorld(t)
		w.linkRulesTo(target)
		w.expect(w.load(), "", problem)
	}
}

func manyRules(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "[[rule]]\nid = \"r%d\"\nmessage = \"Call the new function, not number %[1]d.\"\nforbid = \"old%[1]d(\"\n\n", i)
	}
	return text.String()
}

func TestRulesAndProblemsPastTheLimitsAreCounted(t *testing.T) {
	w := newWorld(t)
	loaded := w.loadText(manyRules(maxRules + 1))
	if got := loaded.Problems(); len(loaded.Rules()) != maxRules || len(got) != 1 || got[0].Line != 5*maxRules+1 {
		t.Errorf("%d rules, problems %q", len(loaded.Rules()), got)
	}
	got := w.loadText(strings.Repeat(simple("a"), 151)).Problems()
	if len(got) != maxProblems+1 || !strings.HasPrefix(got[maxProblems].Text, "50 more") {
		t.Errorf("%d problems, the last %q", len(got), got[len(got)-1])
	}
}

func TestARuleWithVeryManyUnknownKeysIsReportedInBrief(t *testing.T) {
	text := noLog
	for i := range 50 {
		text += fmt.Sprintf("z%d = 1\n", i)
	}
	if loaded := newWorld(t).loadText(text); len(loaded.Problems()) != maxFaults || !loaded.Rules()[0].IsAdvice() {
		t.Errorf("got %+v", loaded)
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, count := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			w := newWorld(b)
			w.loadText(manyRules(count))
			for b.Loop() {
				w.load()
			}
		})
	}
}
