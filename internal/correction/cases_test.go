package correction_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/correction"
	"worldmodel/internal/examples"
	"worldmodel/internal/foresee"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
)

const casesDir = "../../testdata/corrections"

type fileStep struct{ Path, Content, Old, New string }

type step struct {
	Write, Edit, Read *fileStep
	Shell             string
}

func (s step) call(root string) action.Call {
	switch {
	case s.Write != nil:
		return action.Call{Tool: action.Write, Dir: root, Path: s.Write.Path, Text: s.Write.Content}
	case s.Edit != nil:
		return action.Call{Tool: action.Edit, Dir: root, Path: s.Edit.Path, Edits: []action.Replacement{{Old: s.Edit.Old, New: s.Edit.New}}}
	case s.Read != nil:
		return action.Call{Tool: action.ReadFile, Dir: root, Path: s.Read.Path}
	}
	return action.Call{Tool: action.Shell, Dir: root, Text: s.Shell}
}

type testCase struct {
	ID, Prompt            string
	Files                 map[string]string
	Before, Breaks, Keeps []step
	Advice                bool // it teaches something that no step can break
	Missed                bool // the reader is known to learn no rule from it
}

func (c testCase) steps(root string) (all []conversation.Step) {
	for _, s := range c.Before {
		all = append(all, conversation.Step{Call: s.call(root)})
	}
	return all
}

func readCases(t testing.TB, name string) (all []testCase) {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c testCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		all = append(all, c)
	}
	return all
}

func caseFiles(t testing.TB) []string {
	t.Helper()
	names, _ := filepath.Glob(casesDir + "/*.jsonl")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	return names
}

func noEnv(string) string { return "" }

func projectWith(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func rulesOf(reading correction.Reading) (all []rules.Rule) {
	for i, draft := range reading.Drafts {
		draft.Rule.ID = fmt.Sprint("rule-", i)
		if draft.Doubt == "" {
			all = append(all, draft.Rule)
		}
	}
	return all
}

func TestCases(t *testing.T) {
	for _, name := range caseFiles(t) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			var breaks, caught, keeps, stopped int
			for _, c := range readCases(t, name) {
				root := projectWith(t, c.Files)
				all := rulesOf(correction.Read(c.Prompt, c.steps(root), correction.Setting{Root: root}))
				count := func(steps []step) (n int) {
					for _, s := range steps {
						foreseen, _ := foresee.Action(s.call(root), noEnv)
						n += min(1, len(rules.NewSet(all).Check(foreseen, rules.Scope{Root: root})))
					}
					return n
				}
				hits, slips := count(c.Breaks), count(c.Keeps)
				breaks, caught, keeps, stopped = breaks+len(c.Breaks), caught+hits, keeps+len(c.Keeps), stopped+slips
				if (hits < len(c.Breaks)) != c.Missed || slips > 0 || len(c.Breaks) == 0 && (len(all) > 0) != c.Advice {
					t.Errorf("%s %q: caught %d of %d, with %d false stops: %s", c.ID, c.Prompt, hits, len(c.Breaks), slips, describe(all))
				}
				if report := examples.Run(t.Context(), project.Project{Root: root}, noEnv, all, nil); report.Failed > 0 {
					t.Errorf("%s %q fails its own examples: %+v", c.ID, c.Prompt, report.Rules)
				}
			}
			t.Logf("caught %d of %d; false stops %d of %d", caught, breaks, stopped, keeps)
		})
	}
}

func describe(all []rules.Rule) (text string) {
	for _, rule := range all {
		rule.ID, rule.Origin = "", ""
		data, _ := json.Marshal(rule)
		text += strings.NewReplacer(`"id":"",`, "", `,"source":{"file":"","line":0}`, "").Replace(string(data))
	}
	return text
}
