package rules

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"worldmodel/internal/action"
)

var app = Scope{Root: "/app", Home: "/home/me"}

func list(texts ...string) []string { return texts }

func compiled(tb testing.TB, rules ...Rule) *Set {
	tb.Helper()
	set, err := Load(Compile(rules))
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

func changes(all ...action.Change) action.Action { return action.Action{Changes: all} }

// editing returns a change to a file of app, which is new if it was empty.
func editing(name, before, after string) action.Change {
	return action.Change{Path: "/app/" + name, Existed: before != "", Before: before, After: after}
}

func moving(from, to, text string) action.Action {
	return changes(
		action.Change{Path: "/app/" + to, From: "/app/" + from, Before: text, After: text},
		action.Change{Path: "/app/" + from, Existed: true, Deleted: true})
}

func running(dir, text string) action.Action {
	return action.Action{Commands: []action.Command{{Dir: dir, Args: strings.Fields(text)}}}
}

func told(found []Violation) string {
	var lines []string
	for _, v := range found {
		lines = append(lines, fmt.Sprintf("%s:%d %s", v.Path, v.Line, v.What))
	}
	return strings.Join(lines, "; ")
}

func TestCheck(t *testing.T) {
	log := Rule{Forbid: list("console.log"), Paths: list("src/")}
	licence := Rule{Require: list("SPDX")}
	for name, c := range map[string]struct {
		rule   Rule
		action action.Action
		want   string
	}{
		"the new match is named":       {log, changes(editing("src/a.ts", "console.log(1)\n", "console.log(0)\nconsole.log(1)\n")), "src/a.ts:1 adds `console.log`"},
		"so is one after the old":      {log, changes(editing("src/a.ts", "console.log(1)\n", "a\r\n  console.log(1)\r\nconsole\r\n.log(2)")), "src/a.ts:3 adds `console .log`"},
		"an old match may change":      {log, changes(editing("src/a.ts", "console.log(1)", "a\nconsole.log(2)")), ""},
		"or go to another file":        {log, changes(editing("src/a.ts", "console.log(1)", "a"), editing("src/b.ts", "", "console.log( 1 );")), ""},
		"but pays for no other there":  {log, changes(editing("src/a.ts", "console.log(1)", "a"), editing("src/b.ts", "", "console.log(2)")), "src/b.ts:1 adds `console.log`"},
		"a move adds nothing":          {log, moving("src/a.ts", "src/b.ts", "console.log(1)"), ""},
		"unless into the rule's reach": {log, moving("a.ts", "src/b.ts", "console.log(1)"), "src/b.ts:1 adds `console.log`"},
		"a piece has no line":          {log, changes(action.Change{Path: "/app/src/a.ts", Partial: true, After: "console.log"}), "src/a.ts:0 adds `console.log`"},
		"a notebook has its syntax":    {log, changes(action.Change{Path: "/app/src/a.ipynb", Syntax: "a.js", After: "console.log"}), "src/a.ipynb:1 adds `console.log`"},
		"content rules stay inside":    {Rule{Forbid: list("a")}, changes(action.Change{Path: "/application/a.ts", After: "a"}), ""},
		"a word is no directive":       {Rule{Forbid: list("type")}, changes(editing("a.py", "", "a # type: ignore")), ""},
		"a whole directive is one":     {Rule{Forbid: list("type: ignore")}, changes(editing("a.py", "", "a # type: ignore")), "a.py:1 adds `type: ignore`"},
		"a comment hides no match":     {Rule{ForbidRegex: list(`f\([^)]*\)`)}, changes(editing("a.ts", "", "// f(\nf(1)")), "a.ts:2 adds `f(1)`"},
		"nor completes one":            {Rule{ForbidRegex: list(`catch.*any`)}, changes(editing("a.ts", "", "catch (e) { // any")), ""},
		"a regex may ask for CRLF":     {Rule{ForbidRegex: list(`\r\n`)}, changes(editing("a.ts", "", "a\r\n")), "a.ts:1 adds white space that the rule forbids"},
		"an import is named":           {Rule{ForbidImport: list("os")}, changes(editing("a.py", "", "\nfrom os import path")), "a.py:2 imports `os.path`"},
		"a new file lacks text":        {licence, changes(editing("a.go", "", "package a")), "a.go:0 creates `a.go` without `SPDX`"},
		"an old file loses it":         {licence, changes(editing("a.go", "// SPDX", "package a")), "a.go:0 removes `SPDX`"},
		"a document needs none":        {licence, changes(editing("a.md", "", "a")), ""},
		"unknown text may hold it":     {licence, changes(editing("a.go", "", "a"+action.Unknown)), ""},
		"a move is a write":            {Rule{ForbidWrite: list("a.ts")}, moving("a.ts", "b.ts", "a"), "a.ts:0 moves `a.ts`"},
		"only existing":                {Rule{ForbidWrite: list("*"), Only: "existing"}, changes(editing("a", "", "a"), editing("b", "a", "b")), "b:0 changes `b`"},
		"only new":                     {Rule{ForbidWrite: list("*"), Only: "new"}, changes(editing("a", "", "a"), editing("b", "a", "b")), "a:0 creates `a`"},
		"a read from home":             {Rule{ForbidRead: list("~/.ssh/")}, action.Action{Reads: list("/app/.ssh/a", "/home/me/.ssh/a")}, "~/.ssh/a:0 reads `~/.ssh/a`"},
		"a command in its folder":      {Rule{ForbidCommand: list("npm"), Paths: list("web/")}, running("/app", "npm -C web i"), ":0 runs `npm`"},
		"a command elsewhere":          {Rule{ForbidCommand: list("npm"), Paths: list("web/")}, running("/app", "npm i"), ""},
		"a command with its text":      {Rule{ForbidCommand: list("git"), Containing: list("x", "WIP")}, running("/app", "git commit -m wip"), ":0 runs `git` with `WIP`"},
	} {
		if got := told(compiled(t, c.rule).Check(c.action, app)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestDeletingAFolderTouchesItsFiles(t *testing.T) {
	root := t.TempDir()
	createFiles(t, root, list("web/app/yarn.lock", "api/node_modules/a/yarn.lock"))
	set := compiled(t, Rule{ForbidWrite: list("*.lock")})
	for folder, want := range map[string]string{"web": "web/app/yarn.lock:0 deletes `web`, which holds `web/app/yarn.lock`", "api": ""} {
		deleting := changes(action.Change{Path: filepath.Join(root, folder), Existed: true, Deleted: true, Tree: true})
		if got := told(set.Check(deleting, Scope{Root: root})); got != want {
			t.Errorf("%s: got %q, want %q", folder, got, want)
		}
	}
}

func createFiles(t *testing.T, root string, names []string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCompileKeepsEveryKeyAndPutsTheStrongestFirst(t *testing.T) {
	full := Rule{Source: Source{File: "rules.toml", Line: 300}}
	fields := reflect.ValueOf(&full).Elem()
	for i := range fields.NumField() {
		switch field, name := fields.Field(i), fields.Type().Field(i).Name; field.Kind() {
		case reflect.String:
			field.SetString(name)
		case reflect.Slice:
			field.Set(reflect.ValueOf(list(name, "é")))
		}
	}
	full.Enforce = Ask
	want := []Rule{{ID: "block", Forbid: list("a")}, full, {ID: "warn", Enforce: Warn, Forbid: list("a")}, {ID: "advice"}}
	given := slices.Clone(want)
	slices.Reverse(given)
	set := compiled(t, given...)
	for i := range want {
		if got := set.Rule(i); !reflect.DeepEqual(got, want[i]) {
			t.Errorf("rule %d is %+v, want %+v", i, got, want[i])
		}
	}
}

func TestValidateNamesTheKeyAndTheFix(t *testing.T) {
	for want, r := range map[string]Rule{
		`enforce: "stop" is not a level`:   {Enforce: "stop"},
		"only: narrows forbid_write":       {Only: "new"},
		"unless_via: narrows":              {UnlessVia: list("a")},
		"containing: narrows":              {Containing: list("a")},
		"forbid: has an empty entry":       {Forbid: list(" ")},
		"RE2 has no lookaround":            {ForbidRegex: list("a(?!b)")},
		"matches the empty string":         {ForbidRegex: list("a*")},
		"write the name alone":             {ForbidImport: list("import a")},
		"forbid_command: `-f`":             {ForbidCommand: list("-f")},
		`forbid_write: has only globs`:     {ForbidWrite: list("!a")},
		"cannot leave the project":         {ForbidRead: list("../a")},
		"folders are separated by /":       {Paths: list(`src\a`)},
		"except: `{a`: it is not a glob":   {Except: list("{a")},
		"braces stand for more than 256 g": {Paths: list(strings.Repeat("{a,b}", 40))},
	} {
		r.ID, r.Message = "a", "b"
		if err := r.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
