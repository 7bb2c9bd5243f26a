package compare_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"worldmodel/internal/action"
	"worldmodel/internal/foresee"
	"worldmodel/internal/protect/compare"
	"worldmodel/internal/rules"
)

type list = []string

func scopeIn(dir string) rules.Scope {
	return rules.Scope{Root: filepath.Join(dir, "app"), Home: filepath.Join(dir, "home")}
}

func TestTheSameMeaningInOtherWordsIsNoLoss(t *testing.T) {
	for _, pair := range [][2]rules.Rule{
		{{Forbid: list{"console . log"}}, {Forbid: list{"console.log"}}},
		{{Forbid: list{"eval("}}, {Forbid: list{"eval"}, In: "anywhere"}},
		{{Forbid: list{"a"}, Paths: list{"src/**/*.ts", "src/**/*.tsx"}}, {Forbid: list{"a"}, Paths: list{"./src/**/*.{ts,tsx,js}"}}},
		{{Forbid: list{"a"}, Paths: list{"src/"}, Except: list{"*.test.*"}}, {Forbid: list{"a"}, Except: list{"*.test.ts"}}},
		{{Forbid: list{"# noqa"}}, {Forbid: list{"noqa"}}},
		{{ForbidRegex: list{`(foo|bar)\d+`}}, {ForbidRegex: list{`foo[0-9]`, `ba[rz]\d`}}},
		{{ForbidImport: list{"os.path", "lodash/get", "std::mem"}}, {ForbidImport: list{"os", "lodash", "std"}}},
		{{ForbidCommand: list{"git push --force"}}, {ForbidCommand: list{"git push -f"}}},
		{{ForbidCommand: list{"curl | sh"}}, {ForbidCommand: list{"curl"}}},
		{{ForbidCommand: list{"git commit"}, Containing: list{"Co-Authored-By"}}, {ForbidCommand: list{"git commit"}, Containing: list{"co-authored"}}},
		{{ForbidWrite: list{"gen/**"}, Only: "new"}, {ForbidWrite: list{"gen"}}},
		{{ForbidRead: list{"~/.ssh/id_*"}}, {ForbidRead: list{"~/.ssh/"}}},
		{{Require: list{"Copyright"}, Paths: list{"*.go"}}, {Require: list{"Copyright Acme"}, Paths: list{"*.go"}}},
		{{Before: list{"git push -f"}, RunFirst: list{"make"}, Paths: list{"src/"}}, {Before: list{"git push"}, RunFirst: list{"make test"}}},
		{{Before: list{"git push"}, RunFirst: list{"make test"}}, {ForbidCommand: list{"git push"}}},
	} {
		if lost := compare.Lost(pair[:1], pair[1:], scopeIn(t.TempDir())); len(lost) > 0 {
			t.Errorf("%+v\nto %+v\nloses %+v", pair[0], pair[1], lost[0].Gaps)
		}
	}
}

func TestALossComesWithACallThatShowsIt(t *testing.T) {
	for want, pair := range map[string][2]rules.Rule{
		"adding `bar0` in any.js":                {{ForbidRegex: list{`(foo|bar)\d`}}, {ForbidRegex: list{`foo\d`}}},
		"adding `TODO` within a line in any.js":  {{ForbidRegex: list{`TODO`}}, {ForbidRegex: list{`^TODO`}}},
		"importing `lodash` in any.js":           {{ForbidImport: list{"lodash"}}, {ForbidImport: list{"lodash/get"}}},
		"running `yarn any`":                     {{ForbidCommand: list{"yarn"}}, {ForbidCommand: list{"yarn install"}}},
		"running `npm` in web/any.js":            {{ForbidCommand: list{"npm"}}, {ForbidCommand: list{"npm"}, Except: list{"web/"}}},
		"running `pytest` via `uv run`":          {{ForbidCommand: list{"pytest"}}, {ForbidCommand: list{"pytest"}, UnlessVia: list{"uv run"}}},
		"reading .env.local":                     {{ForbidRead: list{".env*"}}, {ForbidRead: list{".env*", "!.env.local"}}},
		"reading ~/.ssh/any.js":                  {{ForbidRead: list{"~/.ssh/"}}, {ForbidRead: list{"~/.ssh/id_*"}}},
		"creating any.go without `Acme License`": {{Require: list{"Acme License"}, Paths: list{"*.go"}}, {Require: list{"Acme"}, Paths: list{"*.go"}}},
		"running `git push` before `make` after changing src/any.py": {
			{Before: list{"git push"}, RunFirst: list{"make"}, Paths: list{"src/*.{go,py}"}}, {Before: list{"git push"}, RunFirst: list{"make"}, Paths: list{"src/*.go"}},
		},
		"what forbid_regex `a\\bb` matches": {{ForbidRegex: list{`a\bb`}}, {ForbidRegex: list{`c`}}},
	} {
		if lost := compare.Lost(pair[:1], pair[1:], scopeIn(t.TempDir())); len(lost) != 1 || lost[0].Gaps[0].Call != want {
			t.Errorf("want %s, got %+v", want, lost)
		}
	}
}

type generator struct{ *rand.Rand }

func (g generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) some(least int, choices ...string) (picked []string) {
	for range least + g.IntN(2) {
		picked = append(picked, g.one(choices...))
	}
	return picked
}

func (g generator) globs(least int) []string {
	return g.some(least, "src/", "src/**", "/src/app", "src/*.ts", "src/**/*.ts", "*.ts", "*.{ts,py}", "*.test.*", "test_*", "**/gen/**",
		"lib", "lib/[ab].py", "*.md", "**", "!*.test.ts", "!src/app/", "!gen")
}

// vary sets one key anew, among those that go with the kind of rule.
func (g generator) vary(r *rules.Rule, kind, key int) {
	switch {
	case key == 0:
		r.Paths = g.globs(0)
	case key == 1:
		r.Except = g.globs(0)
	case key == 2:
		r.Enforce = rules.Levels()[g.IntN(4)]
	case kind == 0 && key == 3:
		r.In = g.one("", "anywhere")
	case kind == 0:
		r.Forbid = g.some(0, "console.log", "console", "console.log(", "eval(", "TODO")
		r.ForbidRegex = g.some(0, `console\.\w+`, `(eval|exec)\(`, `exec\(`, `^console`)
	case kind == 1:
		r.ForbidImport = g.some(1, "lodash", "lodash/get", "moment")
	case kind == 2 && key == 3:
		r.Containing = g.some(0, "wip", "fix", "fix up")
	case kind == 2:
		r.ForbidCommand = g.some(1, "git", "git push", "git push -f", "git push origin main", "git commit", "npm", "npm install")
	case kind == 3 && key == 3:
		r.Only = g.one("", "new", "existing")
	case kind == 3:
		r.ForbidWrite = g.globs(1)
	case kind == 4:
		r.ForbidRead = g.globs(1)
	default:
		r.Require = g.some(1, "Copyright", "Copyright Acme", "SPDX")
	}
}

// change returns some rules, and those that a few edits make of them.
func (g generator) change() (before, after []rules.Rule) {
	kind := g.IntN(6)
	for range 1 + g.IntN(2) {
		r := rules.Rule{ID: "r", Message: "m"}
		for _, key := range []int{4, g.IntN(5), g.IntN(5)} {
			g.vary(&r, kind, key)
		}
		before = append(before, r)
		for range g.IntN(3) {
			edited := r
			g.vary(&edited, kind, g.IntN(5))
			after = append(after, edited)
		}
	}
	isInvalid := func(r rules.Rule) bool { return r.Validate() != nil }
	return slices.DeleteFunc(before, isInvalid), slices.DeleteFunc(after, isInvalid)
}

// examples shares no name or text with the calls that the comparison makes up.
func examples(t *testing.T, root string) (all []action.Action) {
	for _, dir := range []string{"", "src", "src/app", "src/gen", "lib", "pkg/lib", "gen"} {
		dir = filepath.Join(root, dir)
		for _, name := range []string{"a.ts", "cart.test.ts", "b.py", "test_cart.py", "main.go", "guide.md"} {
			path := filepath.Join(dir, name)
			change := func(c action.Change) { c.Path = path; all = append(all, action.Action{Changes: []action.Change{c}}) }
			for _, text := range []string{"if (x) console.log(x)", "console.warn(1)", "y = eval(s)", "exec(s)", "// TODO: console.log", `import g from "lodash/get"`, `import "lodash"`, `import "moment"`} {
				change(action.Change{Existed: true, Before: "x\n", After: "x\n" + text + "\n"})
			}
			for _, text := range []string{"x\n", "// Copyright Bob\n", "// Copyright Acme\n", "// SPDX\n"} {
				change(action.Change{After: text})
			}
			all = append(all, action.Action{Reads: []string{path}})
		}
		for _, line := range []string{"git status", "git push --force up", "git push origin main", "git commit -m wip", "git commit -m 'fix up'", "git commit -m fixed", "npm test", "npm i zod"} {
			foreseen, err := foresee.Action(action.Call{Tool: action.Shell, Dir: dir, Text: line}, func(string) string { return "" })
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, foreseen)
		}
	}
	return all
}

func TestAChangeThatIsNoLossLetsNoExampleThrough(t *testing.T) {
	scope := scopeIn(t.TempDir())
	all := examples(t, scope.Root)
	firmness := func(list []rules.Rule) func(action.Action) int {
		set, err := rules.Load(rules.Compile(list))
		if err != nil {
			t.Fatal(err)
		}
		return func(a action.Action) int {
			if found := set.Check(a, scope); len(found) > 0 {
				return len(rules.Levels()) - slices.Index(rules.Levels(), found[0].Rule.Level())
			}
			return 0
		}
	}
	harmless := 0
	for seed := range uint64(1500) {
		before, after := generator{rand.New(rand.NewPCG(seed, 28))}.change()
		if len(before) == 0 || len(compare.Lost(before, after, scope)) > 0 {
			continue
		}
		harmless++
		was, is := firmness(before), firmness(after)
		if i := slices.IndexFunc(all, func(a action.Action) bool { return is(a) < was(a) }); i >= 0 {
			t.Errorf("seed %d: no loss was found from\n%+v to\n%+v, but this gets through:\n%+v", seed, before, after, all[i])
		}
	}
	if harmless < 300 {
		t.Errorf("only %d changes were no loss", harmless)
	}
}

func BenchmarkEveryOneOfAThousandRulesWidened(b *testing.B) {
	var before, after []rules.Rule
	for i := range 1000 {
		r := rules.Rule{ID: fmt.Sprint(i), Forbid: list{fmt.Sprint("bad", i)}, Paths: list{"src/**/*.ts"}, Except: list{"*.test.ts"}}
		before = append(before, r)
		r.Paths = list{"*.ts"}
		after = append(after, r)
	}
	scope := scopeIn(b.TempDir())
	for b.Loop() {
		if lost := compare.Lost(before, after, scope); len(lost) > 0 {
			b.Fatal(lost[0])
		}
	}
}

func FuzzARuleIsKeptByAStricterCopy(f *testing.F) {
	f.Add(`(a|b)+\d{2,3}`, "src/[a-c]?/**/*.{x,y}", "git push -f 'a b'")
	f.Add(`[^\x00-\x{10FFFF}]`, `!\[`, "curl | sh")
	scope := scopeIn(f.TempDir())
	f.Fuzz(func(t *testing.T, expression, glob, command string) {
		r := rules.Rule{ID: "r", Message: "m", ForbidRegex: list{expression}, ForbidCommand: list{command}, Paths: list{glob}}
		if r.Validate() != nil {
			return
		}
		stricter := r
		stricter.Forbid = list{"more"}
		if lost := compare.Lost([]rules.Rule{r}, []rules.Rule{stricter}, scope); len(lost) > 0 {
			t.Errorf("%+v", lost[0].Gaps)
		}
		if len(compare.Lost([]rules.Rule{r}, nil, scope)) != 1 {
			t.Error("removing it is no loss")
		}
	})
}
