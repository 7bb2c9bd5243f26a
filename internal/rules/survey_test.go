package rules

import (
	"math/rand/v2"
	"strings"
	"testing"

	"worldmodel/internal/action"
)

func TestSurveysOfAFileDifferWhenCheckWouldStopTheChange(t *testing.T) {
	set, err := Load(Compile([]Rule{
		{ID: "log", Forbid: []string{"console.log"}}, {ID: "var", ForbidRegex: []string{`\bvar\s`}}, {ID: "fs", ForbidImport: []string{"fs"}},
	}))
	if err != nil {
		t.Fatal(err)
	}
	lines := []string{"console.log(1)", "  console.log(2);", "// console.log(3)", "var a", "let b = 'var '", "import fs from 'fs'", "f()"}
	dice, scope := rand.New(rand.NewPCG(1, 2)), Scope{Root: "/app"}
	draw := func() (string, []Finding) {
		var text strings.Builder
		for range dice.IntN(8) {
			text.WriteString(lines[dice.IntN(len(lines))] + "\n")
		}
		found, _ := set.Survey("/app/a.ts", text.String(), scope)
		return text.String(), found
	}
	broken := func(found []Violation) (ids string) {
		for _, v := range found {
			ids += v.Rule.ID + " "
		}
		return ids
	}
	for range 1000 {
		before, old := draw()
		after, found := draw()
		revision := Revision{After: found}
		for _, f := range old {
			revision.Before = append(revision.Before, f.Trace)
		}
		change := action.Change{Path: "/app/a.ts", Existed: true, Before: before, After: after}
		if got, want := broken(Added([]Revision{revision})), broken(set.Check(action.Action{Changes: []action.Change{change}}, scope)); got != want {
			t.Fatalf("from %q to %q: got %q, want %q", before, after, got, want)
		}
	}
}

func TestOrderIsJudgedOnlyInAConversation(t *testing.T) {
	set, err := Load(Compile([]Rule{{ID: "tests", Before: []string{"git commit"}, RunFirst: []string{"make test"}}}))
	if err != nil {
		t.Fatal(err)
	}
	commit := action.Action{Commands: []action.Command{{Dir: "/app", Args: []string{"git", "commit"}}}}
	outside, within := set.Check(commit, Scope{Root: "/app"}), set.Check(commit, Scope{Root: "/app", History: &History{}})
	if len(outside) != 0 || len(within) != 1 {
		t.Errorf("outside a conversation: %v; in a new one: %v", outside, within)
	}
}
