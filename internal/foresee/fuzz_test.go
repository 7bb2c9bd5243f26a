package foresee_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"worldmodel/internal/action"
	"worldmodel/internal/foresee"
)

// fuzz checks that any text gives a well-formed action, and no error but the two that are promised.
func fuzz(f *testing.F, call func(text string) action.Call, seeds ...string) {
	dir := workspace(f)
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := call(text)
		c.Dir = dir
		act, err := see(c)
		if err != nil && !errors.Is(err, foresee.ErrLimit) && !errors.Is(err, foresee.ErrSyntax) {
			t.Fatal(err)
		}
		seen := map[string]bool{}
		for _, change := range act.Changes {
			if seen[change.Path] || !filepath.IsAbs(change.Path) || filepath.Clean(change.Path) != change.Path {
				t.Fatalf("bad or repeated path %q", change.Path)
			}
			seen[change.Path] = true
		}
		for _, command := range act.Commands {
			if len(command.Args) == 0 {
				t.Fatal("a command has no program")
			}
		}
	})
}

// argumentOf gives the text to a program as one argument.
func argumentOf(before, after string) func(string) action.Call {
	return func(text string) action.Call {
		return action.Call{Tool: action.Shell, Text: before + "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" + after}
	}
}

func textOf(tool action.Tool) func(string) action.Call {
	return func(text string) action.Call { return action.Call{Tool: tool, Text: text} }
}

func FuzzShell(f *testing.F) {
	data, err := os.ReadFile("testdata/bash.txt")
	if err != nil {
		f.Fatal(err)
	}
	fuzz(f, textOf(action.Shell), strings.Split(string(data), "\n\n")...)
}

// However a text is quoted, the file gets that text, and nothing in it is taken for a command.
func FuzzQuotedText(f *testing.F) {
	dir := workspace(f)
	f.Add("it's \"$(rm a.txt)\" `b` \\\n\t${c} * ~ {d,e} !f # \\n %s")
	escapeDouble := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")
	escapeDocument := strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`")
	escapeC := strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r"+action.Unknown) || strings.Contains(text, "END") {
			return
		}
		for _, line := range []string{
			argumentOf(`printf '%s\n' `, " > n")(text).Text,
			`printf '%s\n' "` + escapeDouble.Replace(text) + `" > n`,
			`v=$'` + escapeC.Replace(text) + `'; cat <<< "$v" > n`,
			"cat > n <<'END'\n" + text + "\nEND",
			"cat > n <<END\n" + escapeDocument.Replace(text) + "\nEND",
		} {
			act, err := see(action.Call{Tool: action.Shell, Dir: dir, Text: line})
			if errors.Is(err, foresee.ErrLimit) {
				return
			}
			if err != nil || len(act.Commands) != 1 || len(act.Changes) != 1 || act.Changes[0].After != text+"\n" {
				t.Fatalf("%q gives %#v, %v", line, act, err)
			}
		}
	})
}

func FuzzPowerShell(f *testing.F) {
	fuzz(f, textOf(action.PowerShell), `cd src; & git "a" 'b' 2>&1 | Out-File -Path n >> m # c`, "cp a.txt -Destination src")
}

func FuzzCodexPatch(f *testing.F) {
	fuzz(f, textOf(action.Patch),
		"*** Begin Patch\n*** Update File: a.txt\n*** Move to: n\n@@ one\n two\n-three\n+3\n@@\n+x\n*** End of File\n*** End Patch")
}

func FuzzUnifiedDiff(f *testing.F) {
	fuzz(f, argumentOf("git apply <<< ", ""),
		"diff --git a/a.txt b/n\nrename to n\n--- a/a.txt\n+++ b/n\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n\\ No newline\n@@ -4,0 +5 @@\n+x")
}

func FuzzSed(f *testing.F) {
	fuzz(f, argumentOf("sed -i ", " a.txt"), `/o/,+1{s/\(o\)[[:alpha:]]*/&\1/2g;y/a/b/};$!N;P;D`, "0,/t/c\\\nx\n:a;1~2ta")
}

func FuzzPerl(f *testing.F) {
	fuzz(f, argumentOf("perl -pi -e ", " a.txt"), `s/^(o)$/${1}$&/gi; s{a}{b}`)
}

func FuzzInlineScript(f *testing.F) {
	fuzz(f, func(text string) action.Call {
		call := argumentOf("python -c ", "; ")(text)
		call.Text += argumentOf("node -e ", "; ")(text).Text + argumentOf("ruby -e ", "")(text).Text
		return call
	}, "p = Path('a') / f'{x}'\nwith open('a.txt', mode='w') as f: f.write(r'''x'''.replace('x', sys.argv[1], 1))",
		"def f(a, b={1: 2}):\n  global s\n  return a + f'{{{b}'\nfor x, y in [(1, 2)]: os.system(f(' '.join([x, y])))",
		"const fs = require('fs'); /* c */ fs.renameSync('a.txt', `${x}`, /a/)")
}

func FuzzNotebook(f *testing.F) {
	dir := f.TempDir()
	f.Add(`{"cells": [{"id": "c", "cell_type": "code", "source": ["a\n", "b"]}], "metadata": {"language_info": {"name": "rust"}}}`, "c", "insert")
	f.Fuzz(func(t *testing.T, text, id, mode string) {
		put(t, dir, "n.ipynb", text)
		for _, call := range []action.Call{
			{Tool: action.EditNotebook, Text: "x", Cell: action.Cell{ID: id, Mode: mode}},
			{Tool: action.Write, Text: text},
		} {
			call.Dir, call.Path = dir, "n.ipynb"
			found := mustForesee(t, call).Changes
			if len(found) != 1 || call.Tool == action.Write && found[0].Before != found[0].After {
				t.Fatalf("got %+v", found)
			}
		}
	})
}

func FuzzEdit(f *testing.F) {
	dir := f.TempDir()
	f.Add("say \u201chi\u201d  \r\nbye\r\n", "\"hi\"\nbye", "say")
	f.Fuzz(func(t *testing.T, text, first, second string) {
		put(t, dir, "n", text)
		call := action.Call{Tool: action.Edit, Dir: dir, Path: "n", Edits: edits{{Old: first, New: second}, {Old: second, New: "new"}}}
		if found := mustForesee(t, call).Changes; len(found) != 1 || !found[0].Opaque && !strings.Contains(found[0].After, "new") {
			t.Fatalf("got %+v", found)
		}
	})
}

func BenchmarkShell(b *testing.B) {
	call := action.Call{Tool: action.Shell, Dir: workspace(b), Text: "cd src && rg -n price . | head -5"}
	for b.Loop() {
		if _, err := see(call); err != nil {
			b.Fatal(err)
		}
	}
}
