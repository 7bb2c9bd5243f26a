package prose

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"worldmodel/internal/action"
	"worldmodel/internal/foresee"
	"worldmodel/internal/rules"
)

// proseCase is an instruction file, with calls that break it and calls that keep to it.
type proseCase struct {
	ID, Markdown  string
	Files         map[string]string
	Breaks, Keeps []step
	Missed        []int // the breaks that the reader is known to let through
}

type step struct {
	Shell             string
	Write, Edit, Read *struct{ Path, Content, Old, New string }
}

func (s step) call(dir string) action.Call {
	switch {
	case s.Write != nil:
		return action.Call{Tool: action.Write, Dir: dir, Path: s.Write.Path, Text: s.Write.Content}
	case s.Edit != nil:
		return action.Call{Tool: action.Edit, Dir: dir, Path: s.Edit.Path, Edits: []action.Replacement{{Old: s.Edit.Old, New: s.Edit.New}}}
	case s.Read != nil:
		return action.Call{Tool: action.ReadFile, Dir: dir, Path: s.Read.Path}
	}
	return action.Call{Tool: action.Shell, Dir: dir, Text: s.Shell}
}

func factsOf(root string) Facts {
	return Facts{Exists: func(path string) (isDir, ok bool) {
		info, err := os.Stat(filepath.Join(root, path))
		return err == nil && info.IsDir(), err == nil
	}}
}

func validRules(t *testing.T, statements []Statement) []rules.Rule {
	t.Helper()
	var all []rules.Rule
	for _, s := range statements {
		for _, r := range s.Rules {
			r.ID, r.Message, r.Origin = "r"+strconv.Itoa(len(all)), "message", rules.Prose
			if err := r.Validate(); err != nil || r.IsAdvice() {
				t.Fatalf("%q gives the rule %+v: %v", s.Text, r, err)
			}
			all = append(all, r)
		}
	}
	return all
}

// stops sets up a case's project, and returns a judge of its steps.
func (c proseCase) stops(t *testing.T) (judge func(step) bool, statements []Statement) {
	root := t.TempDir()
	for name, text := range c.Files {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	statements = read(t, []byte(c.Markdown), factsOf(root))
	set, err := rules.Load(rules.Compile(validRules(t, statements)))
	if err != nil {
		t.Fatal(err)
	}
	return func(s step) bool {
		foreseen, err := foresee.Action(s.call(root), func(string) string { return "" })
		if err != nil {
			t.Fatalf("%s: %v", c.ID, err)
		}
		return len(set.Check(foreseen, rules.Scope{Root: root})) > 0
	}, statements
}

func caseFiles(t testing.TB) []string {
	files, _ := filepath.Glob("../../testdata/prose/*.jsonl")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	return files
}

func readCases(t testing.TB, file string) []proseCase {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var cases []proseCase
	for line := range strings.Lines(string(text)) {
		var c proseCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestCases(t *testing.T) {
	for _, file := range caseFiles(t) {
		t.Run(filepath.Base(file), func(t *testing.T) { scoreCases(t, file) })
	}
}

func scoreCases(t *testing.T, file string) {
	var caught, breaks, stopped, keeps int
	for _, c := range readCases(t, file) {
		stops, statements := c.stops(t)
		report := func(what string, s step) {
			call := s.call("")
			t.Errorf("%s: %s %s %.60q\n%q\n%s", c.ID, what, call.Path, call.Text, c.Markdown, describe(statements))
		}
		for i, s := range c.Breaks {
			breaks++
			if stops(s) {
				caught++
			} else if !slices.Contains(c.Missed, i) {
				report("missed", s)
			}
		}
		for _, s := range c.Keeps {
			if keeps++; stops(s) {
				stopped++
				report("FALSE STOP", s)
			}
		}
	}
	t.Logf("caught %d of %d; false stops %d of %d", caught, breaks, stopped, keeps)
}

// describe prints each statement with its rules as JSON, or why it has none.
func describe(statements []Statement) string {
	var out strings.Builder
	for _, s := range statements {
		out.WriteString(strconv.Itoa(s.Line) + " " + s.Text + " => " + s.Why)
		for _, r := range s.Rules {
			text, _ := json.Marshal(r)
			out.WriteString(strings.NewReplacer(`"id":"","message":"",`, "", `,"source":{"file":"","line":0}`, "", `"`, "").Replace(string(text)))
		}
		out.WriteByte('\n')
	}
	return out.String()
}
