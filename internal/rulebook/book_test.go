package rulebook

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"worldmodel/internal/action"
	"worldmodel/internal/config"
	"worldmodel/internal/rules"
)

func sampleBook() []byte {
	all := []rules.Rule{
		{ID: "a", Forbid: []string{"console.log"}, ForbidRegex: []string{`log\(\d`}, ForbidImport: []string{"left-pad"}, Paths: []string{"src/**"}},
		{ID: "b", Enforce: rules.Ask, ForbidCommand: []string{"git push --force"}, UnlessVia: []string{"make"}},
		{ID: "c", ForbidWrite: []string{"*.ts"}, ForbidRead: []string{".env"}, Except: []string{"~/x"}, Only: "new"},
		{ID: "d", Require: []string{"use strict"}, Containing: []string{"import"}, Paths: []string{"*.{ts,js}"}},
		{ID: "e", Before: []string{"git push"}, RunFirst: []string{"make test"}, Source: rules.Source{File: "AGENTS.md", Line: 3}},
		{ID: "f", Message: "Only advice."},
	}
	return Encode(all, config.Default(), true, []string{"a problem"}, map[string]bool{"/a": true, "/b": false})
}

// A snapshot's checksum stops chance damage. This is for the bytes that pass it: they may give wrong answers, but no panic.
func FuzzAnyBookIsRefusedOrUsable(f *testing.F) {
	root := f.TempDir()
	act := action.Action{
		Changes: []action.Change{
			{Path: filepath.Join(root, "src", "a.ts"), After: "import 'left-pad'\nconsole.log(1)\n"},
			{Path: filepath.Join(root, "old"), Existed: true, Deleted: true, Tree: true},
		},
		Reads:    []string{filepath.Join(root, ".env")},
		Commands: []action.Command{{Dir: root, Args: []string{"git", "push", "--force"}}},
	}
	f.Add(sampleBook())
	f.Add(Encode(nil, config.Config{}, false, nil, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		book, err := decode(data)
		if err != nil {
			return
		}
		for source := range book.Sources {
			if len(source) >= len(data) {
				t.Fatalf("the source %q is not from the book", source)
			}
		}
		var all []rules.Rule
		for i := range book.Rules.Len() {
			all = append(all, book.Rules.Rule(i))
		}
		for _, v := range book.Rules.Check(act, rules.Scope{Root: root, Home: root, History: &rules.History{}}) {
			if v.Rule.IsAdvice() || !slices.ContainsFunc(all, func(r rules.Rule) bool { return r.ID == v.Rule.ID }) {
				t.Fatalf("%+v is not a check of the book", v.Rule)
			}
		}
	})
}

func FuzzABookGivesBackWhatItWasGiven(f *testing.F) {
	f.Add("no-log", "Use the logger.", "console.log", "src/**", 3, 2000)
	f.Fuzz(func(t *testing.T, id, message, pattern, path string, line, tokens int) {
		rule := rules.Rule{
			ID: id, Message: message, Forbid: []string{pattern}, Paths: []string{path},
			Source: rules.Source{File: "rules.toml", Line: line},
		}
		if rule.Validate() != nil {
			return
		}
		settings := config.Config{BriefTokens: tokens, EscalateAfter: line, HeadlessAsk: message}
		book, err := decode(Encode([]rules.Rule{rule}, settings, true, nil, nil))
		if err != nil || !book.Lints || !reflect.DeepEqual(book.Config, settings) || book.Rules.Len() != 1 {
			t.Fatalf("got %+v, %v", book, err)
		}
		if got := book.Rules.Rule(0); !reflect.DeepEqual(got, rule) {
			t.Fatalf("%+v became %+v", rule, got)
		}
	})
}
