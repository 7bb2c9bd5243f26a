package source

import (
	"fmt"
	"go/build"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// codeOf returns the text with what is not code, quotes apart, left out.
func codeOf(name, text string) string {
	var code []byte
	f := NewFile(name, text)
	for at := range len(text) {
		if class := f.Class(at); class == Code || class == OpenQuote || class == CloseQuote {
			code = append(code, text[at])
		}
	}
	return string(code)
}

var lexed = []struct{ name, text, code string }{
	{"a.ts", "a // b\nc /* d */ e", "a \nc  e"},
	{"a.ts", `f("a\"b", 'c\\')`, `f("", '')`},
	{"a.ts", "`a${b + `c${d}`}e`", "`b + `d``"},
	{"a.ts", "a = 'open\nb", "a = '\nb"},
	{"a.ts", "a / b / c", "a / b / c"},
	{"a.ts", "f(a) / b / c", "f(a) / b / c"},
	{"a.ts", "x = /[/']/g; y", "x = //g; y"},
	{"a.ts", "if (f(a)) /'/.test(b)", "if (f(a)) //.test(b)"},
	{"a.tsx", "x = <p a='b'>it's {c}</p>; d", "x = <p a=''>{c}</p>; d"},
	{"a.tsx", "x = <T,>(a: T) => a < b", "x = <T,>(a: T) => a < b"},
	{"A.PY", "'''a\n'b'''; c # d", "''''''; c "},
	{"a.py", `f"a{b!r:>5}{{c}}" "{d}"`, `f"b!r" ""`},
	{"a.rs", `f::<'a>('"', r#"a"b"#) /* /* */ c */`, `f::<'a>('', r#""#) `},
	{"a.cc", "1'000 R\"x()\")x\" // a \\\nb\nc", "1'000 R\"x()x\" \nc"},
	{"a.c", "#error don't\na", "\na"},
	{"a.cs", `@"a\" + $"{b}c"`, `@"" + $"b"`},
	{"a.kt", `"a${b}" """\"""`, `"b" """"""`},
	{"a.swift", `"a\(b)" #"\(c)"#`, `"b" #""#`},
	{"a.rb", "a <<~B\n c #{d}\nB\ne", "a <<~Bd\ne"},
	{"a.rb", "a <<B\nc", "a <<B\nc"},
	{"a.rb", "a.b /'/, c / d\n__END__\ne", "a.b //, c / d\n"},
	{"a.php", "a<?php b; // c ?>d<?php e", "<?php b; ?><?php e"},
	{"a.sh", "a $# b#c \\' # d", "a $# b#c \\' "},
	{"a.sh", `"${a:-"b's"} $(c)" d`, `"c" d`},
	{"a.sh", "cat <<A <<'B'\n$(c)\nA\n$(d)\nB\ne", "cat <<A <<'B'c\ne"},
	{"a.sql", "'it''s' a -- b", "'' a "},
	{"a.lua", "--[=[ ]] ]=] a [[b]]", " a [[]]"},
	{"a.scss", "url(http://a) // b", "url(http://a) "},
	{"a.vue", `<p a="b" @c="d">e {{ f }}</p><!-- g -->`, `<p a="" @c="d">{{ f </p>`},
	{"a.html", "<script>/a/ // b\n</script>", "<script>// \n</script>"},
	{"a.yml", "a: b c\nrun: d e # f\ng: |\n  h\ni: j", "a: \nrun: d e \ng: |\ni: j"},
	{"a.json", `{"a": 1}`, `{"": 1}`},
	{"Dockerfile.dev", "RUN a # b", "RUN a "},
	{"tool", "#!/usr/bin/env -S python3.12 -u\na # b", "\na "},
	{"a.md", "a `b`", ""},
	{"a.unknown", "a", ""},
}

func TestCodeIsToldFromCommentsAndStrings(t *testing.T) {
	for _, c := range lexed {
		if got := codeOf(c.name, c.text); got != c.code {
			t.Errorf("%s %q: the code is %q, want %q", c.name, c.text, got, c.code)
		}
	}
}

// scannedClasses gives each byte the class Code, String or Comment, as go/scanner sees it.
func scannedClasses(text []byte) []Class {
	classes, file := make([]Class, len(text)), token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)
	kinds := map[token.Token]Class{token.COMMENT: Comment, token.STRING: String, token.CHAR: String}
	for pos, kind, literal := s.Scan(); kind != token.EOF; pos, kind, literal = s.Scan() {
		if class, ok := kinds[kind]; ok {
			for i := range len(literal) {
				classes[file.Offset(pos)+i] = class
			}
		}
	}
	return classes
}

func TestGoIsLexedAsGoScannerDoes(t *testing.T) {
	plain := [...]Class{OpenQuote: String, String: String, CloseQuote: String, OpenComment: Comment, Comment: Comment}
	for path, text := range goFiles(t) {
		f := NewFile(path, text)
		for at, want := range scannedClasses([]byte(text)) {
			if got := plain[f.Class(at)]; got != want {
				t.Errorf("%s:%d: class %d, want %d", path, 1+strings.Count(text[:at], "\n"), got, want)
				break
			}
		}
	}
}

// goFiles returns the texts of this module's files, and of the standard library's packages that read Go.
func goFiles(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, top := range []string{"..", filepath.Join(build.Default.GOROOT, "src", "go")} {
		_ = filepath.WalkDir(top, func(path string, _ fs.DirEntry, _ error) error { // Go may be installed without its source
			if strings.HasSuffix(path, ".go") && !strings.Contains(path, "testdata") {
				text, _ := os.ReadFile(path)
				files[path] = strings.ReplaceAll(string(text), "\r", "")
			}
			return nil
		})
	}
	if len(files) < 100 {
		t.Fatalf("found only %d Go files", len(files))
	}
	return files
}

func FuzzLexer(f *testing.F) {
	for _, c := range lexed {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for i := range languages {
			file := File{Text: text, Language: &languages[i]}
			for at := range len(text) {
				if file.Class(at) == OpenComment && text[at] == '\n' {
					t.Fatalf("%s: a line end opens a comment at %d", languages[i].names, at)
				}
			}
		}
	})
}

// BenchmarkWorstCases repeats text that invites rescanning or recursion. A linear lexer has one rate at both sizes.
func BenchmarkWorstCases(b *testing.B) {
	for _, c := range []struct{ name, unit string }{
		{"plain.ts", "const a = f('b', c / 2) // d\n"},
		{"templates.ts", "`${"},
		{"slashes.ts", "(/["},
		{"comments.ts", "/**/ /"},
		{"imports.ts", `import("`},
		{"elements.tsx", "(<a>"},
		{"attributes.tsx", "(<a b={"},
		{"formats.py", `f"{`},
		{"imports.py", "from a import (b, "},
		{"trees.rs", "use a::{"},
		{"hashes.rs", "#"},
		{"heredocs.rb", "a <<B\n#{"},
		{"parameters.sh", `"${`},
		{"comments.php", "<? // ?>"},
		{"scripts.html", "<script>(<a>)</script>"},
		{"holes.vue", "{{a}}"},
		{"blocks.yml", "run: |\n a <<B\n"},
	} {
		for _, size := range []int{256 << 10, 2 << 20} {
			text := strings.Repeat(c.unit, size/len(c.unit))
			b.Run(fmt.Sprintf("%s/%dKiB", c.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					f := NewFile(c.name, text)
					f.Class(0)
					f.Imports()
				}
			})
		}
	}
}
