package rules

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// globbedFiles has folders three deep, and each name as a file's and as a folder's.
func globbedFiles() []string {
	var names []string
	for _, folder := range list("", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/", "a.go/") {
		for _, name := range list("a", "b", "ab", "a.go", ".b.go", "c d") {
			names = append(names, folder+name)
		}
	}
	all := slices.Clone(names)
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(all, func(other string) bool { return strings.HasPrefix(other, name+"/") })
	})
}

func randomGlob(dice *rand.Rand) string {
	parts := make([]string, 1+dice.IntN(3))
	for i := range parts {
		parts[i] = pick(dice, "a", "a", "b", "*", "**", "*.go", "a*", "?", "[ab]", "[!a]", "[a-c]*", ".*", "c d", `c\ d`)
	}
	return pick(dice, "", "", "/") + strings.Join(parts, "/") + pick(dice, "", "", "/")
}

func pick(dice *rand.Rand, choices ...string) string { return choices[dice.IntN(len(choices))] }

func TestGlobsCoverWhatGitIgnores(t *testing.T) {
	root, files, dice := t.TempDir(), globbedFiles(), rand.New(rand.NewPCG(1, 2))
	createFiles(t, root, files)
	git := func(args ...string) []string {
		run := exec.Command("git", args...)
		run.Dir, run.Env, run.Stdin = root, list("HOME="+root, "GIT_CONFIG_NOSYSTEM=1"), strings.NewReader(strings.Join(files, "\n"))
		out, err := run.Output()
		if err != nil && run.ProcessState.ExitCode() != 1 { // 1 means that nothing is ignored
			t.Fatal(err)
		}
		return strings.Split(string(out), "\n")
	}
	git("init", "--quiet")
	lists := [][]string{list("*b.go", "!/.b.go"), list("a/*", "!a/b"), list("c*", "!a/c d", "/a/c*")}
	for range 300 {
		lists = append(lists, list(randomGlob(dice)))
	}
	for _, texts := range lists {
		if err := os.WriteFile(filepath.Join(root, ".gitignore"), []byte(strings.Join(texts, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		ignored, parsed := git("check-ignore", "--stdin"), parseGlobs(texts, false)
		for _, file := range files {
			if got := parsed.cover(place{fromRoot: file}); got != slices.Contains(ignored, file) {
				t.Errorf("%q covers %s: %t, unlike git", texts, file, got)
				break
			}
		}
	}
}

func TestGlobsBeyondGitignore(t *testing.T) {
	for _, c := range []struct {
		globs          []string
		covered, other string
	}{
		{list("{src/a,*.{ts,go}}"), "b/c.go", "b/src/a"},
		{list("./a"), "a/b", "b/a"},
		{list("app/[id]/"), "app/[id]/a", "app/id/a"},
		{list("gen/", "!gen/ours.go"), "gen/a.go", "gen/ours.go"},
		{list("*.go", "!old/"), "a.go", "old/a.go"},
		{list("!docs/"), "a", "docs/a"},
	} {
		if parsed := parseGlobs(c.globs, false); !parsed.cover(place{fromRoot: c.covered}) || parsed.cover(place{fromRoot: c.other}) {
			t.Errorf("%q should cover %s and not %s", c.globs, c.covered, c.other)
		}
	}
}

func TestCaseCountsOnlyWhereTheFileSystemSaysSo(t *testing.T) {
	for _, anyCase := range []bool{false, true} {
		if got := parseGlobs(list("Gen/"), anyCase).cover(disk{app, anyCase}.place("/app/GEN/a", false)); got != anyCase {
			t.Errorf("anyCase %t: covered %t", anyCase, got)
		}
	}
}

// FuzzGlob checks the promise that the index rests on: a covered path holds the glob's literal.
func FuzzGlob(f *testing.F) {
	for _, text := range list("src/**/*.{ts,tsx}", "!/a/", "[a-z]?", `\[id]`, "**/É*") {
		f.Add(text, "src/É/a.ts")
	}
	f.Fuzz(func(t *testing.T, text, path string) {
		if validateGlob(text) != nil || !utf8.ValidString(text) || len(text)+len(path) > 200 {
			return
		}
		for _, g := range parseGlobs(list(text), false) {
			if g.covers(place{fromRoot: path, fromHome: path}) && !strings.Contains(strings.ToLower(path), g.literal()) {
				t.Fatalf("%q covers %q, which lacks %q", text, path, g.literal())
			}
		}
	})
}
