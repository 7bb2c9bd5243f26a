package foresee_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"worldmodel/internal/action"
	"worldmodel/internal/foresee"
	"worldmodel/internal/overlay"
	"worldmodel/internal/patch"
)

func workspace(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.txt":         "one\ntwo\nthree\nfour\n",
		"b.txt":         "one\ntwo\nthat settles it\n",
		"unended":       "a\nb",
		"crlf":          "one\r\ntwo\r\n",
		".env":          "A=1\n",
		"src/a.ts":      "// a+b(c)?{  \nconsole.log(a)\nexport {}\n",
		"src/deep/c.ts": "let c\n",
	} {
		put(t, dir, name, text)
	}
	return dir
}

func put(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// see foresees a call whose folder is also the home folder.
func see(call action.Call) (action.Action, error) {
	return foresee.Action(call, func(name string) string {
		if name == "HOME" || name == "USERPROFILE" {
			return call.Dir
		}
		return ""
	})
}

func mustForesee(t *testing.T, call action.Call) action.Action {
	t.Helper()
	act, err := see(call)
	if err != nil {
		t.Fatalf("%q: %v", call.Text, err)
	}
	return act
}

// brief makes paths relative, and shows what is unknown as a question mark.
func brief(dir string, lines []string) string {
	return strings.NewReplacer(filepath.ToSlash(dir)+"/", "", filepath.ToSlash(dir), ".", action.Unknown, "?").
		Replace(filepath.ToSlash(strings.Join(lines, "; ")))
}

func changes(dir string, act action.Action) string {
	var lines []string
	for _, c := range act.Changes {
		line := c.Path
		if c.Tree {
			line += "/"
		}
		if c.From != "" {
			line += " from " + c.From
		}
		switch {
		case c.Deleted:
			line += " deleted"
		case c.Opaque:
			line += " opaque"
		case c.Partial:
			line += fmt.Sprintf(" partly [%s] to [%s]", c.Before, c.After)
		default:
			line += fmt.Sprintf(" [%s] to [%s]", c.Before, c.After)
		}
		lines = append(lines, strings.TrimSpace(line+" "+c.Syntax))
	}
	return brief(dir, lines)
}

type edits = []action.Replacement

func TestEditToolsGiveTheTextBeforeAndAfter(t *testing.T) {
	dir := workspace(t)
	put(t, dir, "quotes", "say \u201chi\u201d  \nbye\n")
	put(t, dir, "binary", "a\x00b")
	put(t, dir, "large", strings.Repeat("x", overlay.MaxFileSize+1))
	edit := func(path string, list edits) action.Call {
		return action.Call{Tool: action.Edit, Path: path, Edits: list}
	}
	for _, test := range []struct {
		call action.Call
		want string
	}{
		{action.Call{Tool: action.Write, Path: "./src/../n", Text: "x"}, "n [] to [x]"},
		{action.Call{Tool: action.Write, Path: "~/.env", Text: "x"}, ".env [A=1\n] to [x]"},
		{action.Call{Tool: action.Write, Path: "large", Text: "x"}, "large opaque"},
		{action.Call{Tool: action.Write, Path: "src", Text: "x"}, ""},
		{action.Call{Tool: action.Write, Text: "x"}, ""},
		{action.Call{Tool: action.Delete, Path: "src"}, "src/ deleted"},
		{action.Call{Tool: action.Delete, Path: "none"}, ""},
		{edit("n", edits{{New: "x"}}), "n [] to [x]"},
		{edit("crlf", edits{{Old: "o", New: "0", All: true}}), "crlf [one\r\ntwo\r\n] to [0ne\r\ntw0\r\n]"},
		{edit("crlf", edits{{Old: "one\ntwo", New: "1\n2"}}), "crlf [one\r\ntwo\r\n] to [1\r\n2\r\n]"},
		{edit("unended", edits{{Old: "a", New: "b"}, {Old: "b", New: "c"}}), "unended [a\nb] to [b\nc]"},
		{edit("unended", edits{{Old: "a", New: "x"}, {Old: "x", New: "y"}}), "unended [a\nb] to [y\nb]"},
		{edit("quotes", edits{{Old: "\"hi\"\nbye", New: "no"}}), "quotes [say \u201chi\u201d  \nbye\n] to [say no\n]"},
		{edit("unended", edits{{Old: "z", New: "y"}}), "unended partly [z] to [y]"},
		{edit("binary", edits{{Old: "a", New: "y"}}), "binary partly [a] to [y]"},
		{edit("large", edits{{Old: "x", New: "y"}}), "large partly [x] to [y]"},
		{action.Call{Tool: action.Shell, Text: "echo a >> large; echo b >> large"}, "large partly [\n] to [a\n\nb\n]"},
	} {
		test.call.Dir = dir
		if got := changes(dir, mustForesee(t, test.call)); got != test.want {
			t.Errorf("%+v\n got %q\nwant %q", test.call, got, test.want)
		}
	}
}

func TestReadToolsReportOnlyWhatExists(t *testing.T) {
	dir := workspace(t)
	for _, test := range []struct {
		tool       action.Tool
		path, want string
	}{{action.ReadFile, ".env", ".env"}, {action.ReadFile, "none", ""}, {action.Search, "src", "src"}, {action.Search, "", "."}} {
		if got := brief(dir, mustForesee(t, action.Call{Tool: test.tool, Dir: dir, Path: test.path}).Reads); got != test.want {
			t.Errorf("%q: got %q, want %q", test.path, got, test.want)
		}
	}
}

func TestNotebooksShowTheirCode(t *testing.T) {
	const book = `{"cells": [{"id": "m", "cell_type": "markdown", "source": "text"},
		{"id": "c", "cell_type": "code", "source": ["a\n", "b"]}], "metadata": {"kernelspec": {"language": "R"}}}`
	dir := t.TempDir()
	put(t, dir, "n.ipynb", book)
	for cell, want := range map[action.Cell]string{
		{ID: "c"}:                               "[a\nb\n] to [x\n]",
		{ID: "cell-1", Mode: "replace"}:         "[a\nb\n] to [x\n]",
		{ID: "m"}:                               "[a\nb\n] to [a\nb\n]",
		{ID: "m", Type: "code"}:                 "[a\nb\n] to [x\na\nb\n]",
		{ID: "c", Type: "code", Mode: "insert"}: "[a\nb\n] to [a\nb\nx\n]",
		{Type: "code", Mode: "insert"}:          "[a\nb\n] to [x\na\nb\n]",
		{ID: "c", Mode: "delete"}:               "[a\nb\n] to []",
		{ID: "none"}:                            "partly [] to [x\n]",
	} {
		act := mustForesee(t, action.Call{Tool: action.EditNotebook, Dir: dir, Path: "n.ipynb", Text: "x", Cell: cell})
		if got := changes(dir, act); got != "n.ipynb "+want+" cell.r" {
			t.Errorf("%+v: got %q, want %q", cell, got, want)
		}
	}
	act := mustForesee(t, action.Call{Tool: action.Write, Dir: dir, Path: "n.ipynb", Text: strings.Replace(book, `"b"`, `"c"`, 1)})
	if got := changes(dir, act); got != "n.ipynb [a\nb\n] to [a\nc\n] cell.r" {
		t.Errorf("a whole notebook: got %q", got)
	}
}

func TestCodexPatchesApplyAsInCodex(t *testing.T) {
	dir := workspace(t)
	put(t, dir, "twice", "f\n x\ng\n x\n")
	put(t, dir, "dash", "a \u2014 b\n")
	for body, want := range map[string]string{
		"*** Add File: n\n+x\n+\n*** Delete File: a.txt":                   "n [] to [x\n\n]; a.txt deleted",
		"*** Add File: .env\n+x":                                           ".env [A=1\n] to [x\n]",
		"*** Update File: twice\n@@ g\n- x\n+ y":                           "twice [f\n x\ng\n x\n] to [f\n x\ng\n y\n]",
		"*** Update File: twice\n@@\n- x\n+ y\n*** End of File":            "twice [f\n x\ng\n x\n] to [f\n x\ng\n y\n]",
		"*** Update File: twice\n-x\n+1\n@@\n g\n+2\n":                     "twice [f\n x\ng\n x\n] to [f\n1\ng\n2\n x\n]",
		"  *** Update File: unended  \n@@\n+c":                             "unended [a\nb] to [a\nb\nc\n]",
		"*** Update File: dash\n@@\n-a - b\n+c":                            "dash [a \u2014 b\n] to [c\n]",
		"*** Update File: crlf\r\n@@\r\n one\r\n-two\r\n+2\r":              "crlf [one\r\ntwo\r\n] to [one\r\n2\r\n]",
		"*** Update File: .env\n*** Move to: src/e\n@@\n A=1\n+B=2":        "src/e from .env [A=1\n] to [A=1\nB=2\n]; .env deleted",
		"*** Update File: .env\n@@\n elsewhere\n-a\n+b":                    ".env partly [elsewhere\na\n] to [elsewhere\nb\n]",
		"*** Add File: n\n+*** Delete File: a.txt\n*** Update File: n\n+y": "n [] to [*** Delete File: a.txt\ny\n]",
	} {
		text := "*** Begin Patch\n" + body + "\n*** End Patch"
		for _, call := range []action.Call{
			{Tool: action.Patch, Dir: dir, Text: text},
			{Tool: action.Patch, Dir: dir, Text: "<<'EOF'\n" + text + "\nEOF\n"},
			{Tool: action.Shell, Dir: dir, Text: "apply_patch <<'EOF'\n" + text + "\nEOF\n"},
			{Tool: action.Shell, Dir: dir, Text: "apply_patch '" + text + "'"},
		} {
			if got := changes(dir, mustForesee(t, call)); got != want {
				t.Errorf("%q\n got %q\nwant %q", call.Text, got, want)
			}
		}
	}
	act, err := see(action.Call{Tool: action.Patch, Dir: dir, Text: "*** Begin Patch\n*** Add File: n\nno plus\n*** End Patch"})
	if !errors.Is(err, foresee.ErrSyntax) || len(act.Changes) > 0 {
		t.Errorf("a malformed patch gave %v, %v", act, err)
	}
}

func TestAPatchPastTheLimitGivesItsPaths(t *testing.T) {
	dir := workspace(t)
	text := "*** Begin Patch\n*** Add File: n\n" + strings.Repeat("+xxxxxxx\n", patch.MaxSize/8) + "*** Delete File: a.txt\n*** End Patch"
	act, err := see(action.Call{Tool: action.Patch, Dir: dir, Text: text})
	if got := changes(dir, act); got != "n opaque; a.txt deleted" || !errors.Is(err, foresee.ErrLimit) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestANotebookIsInItsKernelsLanguage(t *testing.T) {
	for metadata, want := range map[string]string{
		`{}`: "cell.py", `{"language_info": {"name": "C#"}}`: "cell.cs", `{"kernelspec": {"language": "typescript"}}`: "cell.ts",
		`{"language_info": {"name": "x", "file_extension": ".jl"}}`: "cell.jl",
	} {
		call := action.Call{Tool: action.Write, Dir: t.TempDir(), Path: "n.ipynb", Text: `{"cells": [], "metadata": ` + metadata + "}"}
		if got := mustForesee(t, call).Changes[0].Syntax; got != want {
			t.Errorf("%s: got %q, want %q", metadata, got, want)
		}
	}
}
