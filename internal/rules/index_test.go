package rules

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"worldmodel/internal/action"
)

// randomCode draws on few words, so that rules and texts often meet.
func randomCode(dice *rand.Rand, words int) string {
	var text strings.Builder
	for range 1 + dice.IntN(words) {
		text.WriteString(pick(dice, "a", "log", "Log", "DROP", "drop", "é", "É", "\u212A", "k", ".", "?.", "(", "==", "'", `"`, "//", "# ", "TODO", "@ts-ignore",
			"import os\n", "from os import path\n", "require('node:fs')", "import '../b/c'", "use a_b;"))
		text.WriteString(pick(dice, "", " ", " ", "\n", "\r\n"))
	}
	return text.String()
}

func randomRule(dice *rand.Rand) Rule {
	r := Rule{ID: strconv.Itoa(dice.Int()), Message: "No.", In: pick(dice, "", "anywhere")}
	for range 1 + dice.IntN(2) {
		switch dice.IntN(7) {
		case 0:
			r.Forbid = append(r.Forbid, randomCode(dice, 2))
		case 1:
			part := func() string {
				return pick(dice, "log", "(?i:drop)", "(?i:ék)", "(?i:k)", `\s*`, "a?", `(TODO|\.)`, `\w`, `\r?\n`, "(Log){0,2}", "(a|)")
			}
			r.ForbidRegex = append(r.ForbidRegex, part()+part())
		case 2:
			r.ForbidImport = append(r.ForbidImport, pick(dice, "os", "os.path", "fs", "node:fs", "b/c", "b/*", "a-b"))
		case 3:
			r.ForbidCommand = append(r.ForbidCommand, pick(dice, "git push -f", "docker compose", "docker-compose up", "pip3", "a.sh", "jest"))
		case 4:
			r.ForbidWrite = append(r.ForbidWrite, pick(dice, "", "", "!", "~/")+randomGlob(dice))
		case 5:
			r.ForbidRead = append(r.ForbidRead, pick(dice, randomGlob(dice), "{É,b}*"))
		case 6:
			r.Require = append(r.Require, randomCode(dice, 1))
		}
	}
	if dice.IntN(3) == 0 {
		r.Paths = list(pick(dice, "", "!") + randomGlob(dice))
	}
	return r
}

func randomAction(dice *rand.Rand, root string) action.Action {
	path := func() string {
		return root + pick(dice, "/", "/a/", "/b/a/", "/É/") + pick(dice, "a.go", "ab.ts", "b.py", "a.sql", "a.rs", "b.md", "c d")
	}
	switch dice.IntN(6) {
	case 0:
		return running(root, pick(dice, "/bin/git push --force", "docker-compose up", "Docker compose up", "pip3.12 list", "bash a.sh", "pnpm jest"))
	case 1:
		return action.Action{Reads: list(path())}
	case 2:
		return changes(action.Change{Path: root + pick(dice, "", "/a", "/b"), Existed: true, Deleted: true, Tree: true})
	}
	before := pick(dice, "", randomCode(dice, 4))
	return changes(action.Change{Path: path(), Existed: before != "", Before: before, After: pick(dice, "", "\uFEFF") + randomCode(dice, 12)})
}

func TestIndexHidesNoViolation(t *testing.T) {
	dice, root, verbs := rand.New(rand.NewPCG(3, 4)), t.TempDir(), map[string]int{}
	createFiles(t, root, globbedFiles())
	scope := Scope{Root: root, Home: root + "/a"}
	for range 400 {
		var rules []Rule
		for count := 1 + dice.IntN(20); len(rules) < count; {
			if r := randomRule(dice); r.Validate() == nil {
				rules = append(rules, r)
			}
		}
		set := compiled(t, rules...)
		for range 25 {
			a := randomAction(dice, root)
			every := newChecker(a, scope)
			for _, r := range rules {
				every.check(r)
			}
			if got, want := told(set.Check(a, scope)), told(every.found); got != want {
				t.Fatalf("rules %+v\naction %+v\nthe index gives %q\nevery rule gives %q", rules, a, got, want)
			}
			for _, v := range every.found {
				verbs[strings.Fields(v.What)[0]]++
			}
		}
	}
	for _, verb := range list("adds", "imports", "runs", "reads", "creates", "changes", "deletes", "removes") {
		if verbs[verb] < 100 {
			t.Errorf("only %d violations say %q, which shows too little", verbs[verb], verb)
		}
	}
}

func TestLoadRefusesBytesThatAreCutShortOrOfAnotherVersion(t *testing.T) {
	whole := Compile([]Rule{{ID: "a", Forbid: list("b")}})
	for size := range len(whole) {
		if _, err := Load(whole[:size]); err == nil {
			t.Errorf("loaded %d of %d bytes", size, len(whole))
		}
	}
	whole[0]++
	if _, err := Load(whole); err == nil {
		t.Error("loaded another version")
	}
}

// FuzzDamagedSet overwrites part of a compiled set. It may then give wrong answers, but never a panic or advice as a violation.
func FuzzDamagedSet(f *testing.F) {
	dice, root := rand.New(rand.NewPCG(5, 6)), f.TempDir()
	var rules []Rule
	var a action.Action
	for range 12 {
		more := randomAction(dice, root)
		rules = append(rules, randomRule(dice))
		a = action.Action{Changes: append(a.Changes, more.Changes...), Reads: append(a.Reads, more.Reads...), Commands: append(a.Commands, more.Commands...)}
	}
	whole := Compile(rules)
	for at := 0; at < len(whole); at += 16 {
		f.Add(uint(at), []byte{0xFF, 0, 0x80})
	}
	f.Fuzz(func(t *testing.T, at uint, damage []byte) {
		damaged := slices.Clone(whole)
		copy(damaged[at%uint(len(whole)):], damage)
		set, err := Load(damaged)
		if err != nil {
			return
		}
		for i := range set.Len() {
			set.Rule(i)
		}
		for _, v := range set.Check(a, Scope{Root: root}) {
			if v.Rule.IsAdvice() {
				t.Fatalf("advice is broken: %+v", v)
			}
		}
	})
}

// FuzzContent checks that leaving a text as it is breaks no rule, and that the index hides nothing.
func FuzzContent(f *testing.F) {
	f.Add("a.ts", "console.log", "console?.log(`${a}`) // TODO")
	f.Add("a.py", `(^|\W)print\(.*`, "# print(\nprint(1)\r\n")
	f.Add("a.sql", `split(" ")`, "SPLIT(' ')")
	f.Add("a.rs", "a::b", "use a::{b, c};")
	f.Fuzz(func(t *testing.T, name, pattern, text string) {
		for _, r := range []Rule{{Forbid: list(pattern)}, {ForbidRegex: list(pattern)}, {ForbidImport: list(pattern)}, {Require: list(pattern)}} {
			if r.ID, r.Message = "a", "b"; r.Validate() != nil {
				continue
			}
			set, creating := compiled(t, r), changes(editing(name, "", text))
			direct := newChecker(creating, app)
			direct.check(r)
			if got, want := told(set.Check(creating, app)), told(direct.found); got != want {
				t.Fatalf("%+v: the index gives %q, the rule gives %q", r, got, want)
			}
			if got := told(set.Check(changes(editing(name, text, text)), app)); got != "" {
				t.Fatalf("%+v: an unchanged text %s", r, got)
			}
		}
	})
}
