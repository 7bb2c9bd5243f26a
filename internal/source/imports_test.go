package source

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

func modulesOf(name, text string) string {
	var modules []string
	for _, imported := range NewFile(name, text).Imports() {
		modules = append(modules, imported.Module)
	}
	return strings.Join(modules, " ")
}

var importing = []struct{ name, text, modules string }{
	{"a.ts", "import a from 'b'; import 'c'; export * from \"d\"; require('e'); import(`f`)", "b c d e f"},
	{"a.ts", "// import 'a'\n\"import 'b'\"; Array.from('c'); require(d)", ""},
	{"a.py", "import a.b as c, \\\n d\nfrom e import (f, # g\n h as i)\nfrom .. import j", "a.b d e.f e.h ..j"},
	{"a.py", "yield from a\nb.import_module('c')\nfrom d import *", "c d."},
	{"a.go", "import (\n\t_ \"a\" // \"b\"\n\t. `c`\n)\nvar d = \"e\"", "a c"},
	{"a.rs", "use ::a::{b::*, c::{d as e, f}}; extern crate g; extern \"C\" {}", "a::b:: a::c::d a::c::f g"},
	{"A.java", "import static a.B.c;\nimport d.*;", "a.B.c d."},
	{"a.scala", "import a.{B => C, D}", "a.B a.D"},
	{"a.cs", "using A = B.C;\nusing (d) {}", "B.C"},
	{"a.c", "# include <a/b.h>\n#include \"c.h\"", "a/b.h c.h"},
	{"a.php", `<?php use A\{B, C}; require_once 'd.php';`, `A\B A\C d.php`},
	{"a.rb", "require 'a'\nrequire_relative 'b'", "a"},
	{"a.css", `@import url("a");`, "a"},
	{"a.md", "import a from 'b'", ""},
}

func TestImports(t *testing.T) {
	for _, c := range importing {
		if got := modulesOf(c.name, c.text); got != c.modules {
			t.Errorf("%s %q imports %q, want %q", c.name, c.text, got, c.modules)
		}
	}
}

func TestGoImportsAreThoseOfGoParser(t *testing.T) {
	for path, text := range goFiles(t) {
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		var want []string
		for _, imported := range file.Imports {
			want = append(want, strings.Trim(imported.Path.Value, "\"`"))
		}
		if got := modulesOf(path, text); got != strings.Join(want, " ") {
			t.Errorf("%s imports %q, want %q", path, got, want)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		name, module, imported string
		want                   bool
	}{
		{"a.ts", "lodash", "lodash/get", true},
		{"a.ts", "lodash", "lodash-es", false},
		{"a.ts", "lodash", "./lodash", false},
		{"a.ts", "lodash", "npm:lodash@4", true},
		{"a.ts", "node:fs", "fs/promises", true},
		{"a.ts", "@mui/*", "@mui/material", true},
		{"a.ts", "src/db", "../db/query", true},
		{"a.ts", "src/db", "../db.js", true},
		{"a.ts", "src/db", "./db", false},
		{"a.py", "os", "os.path", true},
		{"a.py", "os.path", "os", false},
		{"a.rs", "serde-json", "serde_json::json", true},
	} {
		if got := detect(c.name, "").Covers(Module(c.module), c.imported, "src/ui"); got != c.want {
			t.Errorf("%s: %q covers %q: %t, want %t", c.name, c.module, c.imported, got, c.want)
		}
	}
}

func FuzzImports(f *testing.F) {
	for _, c := range importing {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for i := range languages {
			file, last := File{Text: text, Language: &languages[i]}, 0
			for _, imported := range file.Imports() {
				if imported.At < last || imported.At > len(text) || imported.Module == "" {
					t.Fatalf("%s: %+v is empty, out of order or outside the text", languages[i].names, imported)
				}
				last = imported.At
				file.Language.Covers("a/b.c", imported.Module, "a")
			}
		}
	})
}
