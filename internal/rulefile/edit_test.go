package rulefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/BurntSushi/toml"

	"worldmodel/internal/rules"
)

var awkward = rules.Rule{
	ID: "new", Message: "Say \"é\", Ã© or 日本 😀,\n[[rule]]\n# not '''this'''.",
	ForbidRegex: []string{`\bold\(`, `it's \d`}, Paths: []string{"*.{a,b}"}, Enforce: rules.Ask,
}

func (w *world) add(r rules.Rule) (rules.Rule, error) {
	stored, _, err := OfProject(w.project).Add(r)
	return stored, err
}

func TestAddThenRemoveRestoresTheFile(t *testing.T) {
	forms := savedForms(accented)
	for _, text := range []string{
		"", "\n", "# only words", noLog + "\n\n", noLog + "# last words\n", noLog + "  ", "rule = []\n",
		"rule = [{message = 'm'}]\n", "[rule]\nmessage = 'm'\n", "[[Rules]]\nmessage = 'm'\n", noLog + "forbid_regex = '('\n",
	} {
		forms[text] = text
	}
	for name, before := range forms {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write(w.project.RulesFile(), before)
			stored, err := w.add(awkward)
			w.must(err)
			all := w.load().Rules()
			if got := all[len(all)-1]; !reflect.DeepEqual(got, stored) || !sameRule(got, awkward) {
				t.Errorf("added %+v, loaded %+v", stored, got)
			}
			text, _ := decode([]byte(w.text()))
			if crlf := strings.Count(text, "\r\n"); !strings.HasPrefix(w.text(), before) || crlf > 0 && crlf != strings.Count(text, "\n") {
				t.Errorf("the file became %q", w.text())
			}
			_, err = toml.Decode(standard(text), new(map[string]any))
			w.must(err)
			_, err = OfProject(w.project).Remove("new")
			if w.must(err); w.text() != before {
				t.Errorf("the file became %q", w.text())
			}
		})
	}
}

func TestRemoveKeepsCommentsAndNeighbours(t *testing.T) {
	a, b := simple("a"), simple("b")
	const quoting = "[[rule]]\nid = 'q'\nmessage = \"\"\"\n[[rule]]\nid = 'x'\n# text\n\"\"\"\n"
	const inline, other = "{id = 'x', message = '}'}", "{id = 'a', message = 'm'}"
	for before, want := range map[string]string{
		a + "\n" + simple("x") + "\n" + b:                       a + "\n" + b,
		a + "\n" + simple("x") + "# about b\n" + b:              a + "\n# about b\n" + b,
		"# about x\n" + simple("x") + "\n" + b:                  "# about x\n\n" + b,
		quoting + simple("x"):                                   quoting,
		strings.Replace(quoting, "'q'", "'x'", 1) + a:           a,
		"rule = [" + inline + ", " + other + "]":                "rule = [" + other + "]",
		"rule = [" + other + ", " + inline + "]":                "rule = [" + other + ", ]",
		"rule = [\n  " + inline + ",\n  " + other + ",\n]\n":    "rule = [\n  " + other + ",\n]\n",
		"rule = [\n  " + inline + ", # why\n  " + other + "\n]": "rule = [\n  # why\n  " + other + "\n]",

		"[[rule]] # 1\r\n  # 2\r\nid = 'x'\r\npaths = [ # 3\r\n'#a',\r\n]\r\nmessage = 'm' # 4\r\n# 5\r\n": "# 1\r\n  # 2\r\n# 3\r\n# 4\r\n# 5\r\n",
	} {
		w := newWorld(t)
		w.write(w.project.RulesFile(), before)
		if _, err := OfProject(w.project).Remove("x"); err != nil || w.text() != want {
			t.Errorf("%q became %q (%v), want %q", before, w.text(), err, want)
		}
	}
}

func TestARefusedEditLeavesTheFileAlone(t *testing.T) {
	for _, c := range []struct {
		text string
		rule rules.Rule
		want string
	}{
		{noLog + "oops\n", awkward, "rules.toml:6:"},
		{savedForms(noLog)["UTF-16LE"] + "\n", awkward, "damaged UTF-16"},
		{noLog, rules.Rule{ID: "no-log", Message: "m"}, "rules.toml:1 already has the id"},
		{noLog, rules.Rule{Message: " "}, "no message"},
		{noLog, rules.Rule{Message: "\xff"}, "not UTF-8"},
		{noLog, rules.Rule{Message: "m", ID: "a\nb"}, "id is not one line"},
		{noLog, rules.Rule{Message: "m", ForbidRegex: []string{"("}}, "forbid_regex"},
		{noLog, rules.Rule{Message: "m", Enforce: "never"}, `use "block"`},
		{noLog + strings.Repeat("#", maxFileSize-len(noLog)), awkward, "would pass 8 MiB"},
	} {
		w := newWorld(t)
		w.write(w.project.RulesFile(), c.text)
		if _, err := w.add(c.rule); err == nil || !strings.Contains(err.Error(), c.want) || w.text() != c.text {
			t.Errorf("got %v, want %q and no change", err, c.want)
		}
	}
}

func TestAReadOnlyFileIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	w.write(w.project.RulesFile(), noLog)
	w.must(os.Chmod(w.project.RulesFile(), 0o400))
	if _, err := OfProject(w.project).Remove("no-log"); err == nil || w.text() != noLog {
		t.Errorf("got %v and %q", err, w.text())
	}
}

func TestAddFollowsALinkOutOfTheProjectOnlyToRules(t *testing.T) {
	w := newWorld(t)
	outside := filepath.Join(t.TempDir(), "profile")
	w.write(outside, "# not ours\n")
	w.linkRulesTo(outside)
	if _, err := w.add(awkward); err == nil || w.text() != "# not ours\n" {
		t.Errorf("got %v and %q", err, w.text())
	}
	w.write(outside, noLog)
	_, err := w.add(awkward)
	w.must(err)
	_, err = os.Readlink(w.project.RulesFile())
	w.must(err)
	w.expect(w.load(), "no-log:block new:ask")
}

func TestRemoveNamesAMissingRule(t *testing.T) {
	w := newWorld(t)
	for range 2 {
		if _, err := OfProject(w.project).Remove("x"); !errors.Is(err, ErrNoRule) {
			t.Errorf("got %v", err)
		}
		w.write(w.project.RulesFile(), noLog)
	}
}

func TestFiftyParallelAddsLeaveFiftyRules(t *testing.T) {
	w := newWorld(t)
	var group sync.WaitGroup
	for i := range 50 {
		group.Go(func() {
			if _, err := w.add(rules.Rule{Message: "One message.", Forbid: []string{fmt.Sprint("old", i)}}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if loaded := w.load(); len(loaded.Rules()) != 50 || len(loaded.Problems()) > 0 {
		t.Errorf("%d rules, problems %q", len(loaded.Rules()), loaded.Problems())
	}
}

// FuzzParse holds the outline to the TOML library's reading of the whole text, and edits to their promise.
func FuzzParse(f *testing.F) {
	for _, text := range savedForms(accented) {
		f.Add([]byte(text))
	}
	f.Add([]byte(noLog + "[rule.a]\nb = '''\n[[rule]]\n'''\n<<<<<<< a\n=======\n>>>>>>> b\n"))
	f.Add([]byte("rule = [ # c\n{id = 'a', paths = [\"\\\"\"]},\n{message = 'm',\n'b'.c = {}}]\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, _ := decode(data)
		doc := parse(text, "f")
		for _, r := range doc.rules() {
			if err := r.Validate(); err != nil {
				t.Fatal(err)
			}
		}
		if slices.ContainsFunc(outline(text, false), func(b *block) bool { return b.excessAt > 0 }) {
			return
		}
		var whole map[string]any
		if decodeTOML(standard(text), &whole) != nil || strings.Contains(text, "\r\r") {
			return
		}
		if len(doc.syntax) > 0 {
			t.Fatalf("sound TOML is refused: %q", doc.syntax)
		}
		if tables, ok := whole["rule"].([]map[string]any); ok && len(whole) == 1 && len(tables) != len(doc.entries) {
			t.Fatalf("%d rules, want %d", len(doc.entries), len(tables))
		}
		longer, _ := appended(text, awkward, doc)
		after := parse(longer, "f").entries
		if len(after) != len(doc.entries)+1 || !sameRule(after[len(after)-1].rule, awkward) {
			t.Fatalf("adding gave %q", longer)
		}
		if restored := without(longer, after[len(after)-1].block); restored != text {
			t.Fatalf("removing gave %q", restored)
		}
	})
}
