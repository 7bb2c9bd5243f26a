package outline

import (
	"embed"
	"path"
	"strings"
	"sync"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/source"
	"worldmodel/internal/syntax"
)

// docs/development.md says what each capture in a query means.
//
//go:embed queries
var queries embed.FS

// Language is a row of the table below.
type Language struct {
	Name    string
	Grammar syntax.Grammar // "" for Solidity, which has a scanner of its own

	suffixes string
	queries  string // the files under queries/

	compiling sync.Once
	query     *syntax.Query
	err       error
}

var languages = [...]Language{
	{Name: "Python", Grammar: syntax.Python, suffixes: ".py .pyi .pyw", queries: "python"},
	{Name: "TypeScript", Grammar: syntax.TypeScript, suffixes: ".ts .mts .cts", queries: "ecmascript typescript"},
	{Name: "TypeScript", Grammar: syntax.TSX, suffixes: ".tsx", queries: "ecmascript typescript"},
	{Name: "JavaScript", Grammar: syntax.JavaScript, suffixes: ".js .jsx .mjs .cjs", queries: "ecmascript javascript"},
	{Name: "Go", Grammar: syntax.Go, suffixes: ".go", queries: "go"},
	{Name: "Rust", Grammar: syntax.Rust, suffixes: ".rs", queries: "rust"},
	{Name: "Java", Grammar: syntax.Java, suffixes: ".java", queries: "java"},
	{Name: "C", Grammar: syntax.C, suffixes: ".c .h", queries: "c"},
	{Name: "C++", Grammar: syntax.CPP, suffixes: ".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .ipp", queries: "c cpp"},
	{Name: "C#", Grammar: syntax.CSharp, suffixes: ".cs", queries: "csharp"},
	{Name: "Ruby", Grammar: syntax.Ruby, suffixes: ".rb .rake", queries: "ruby"},
	{Name: "Solidity", suffixes: ".sol"},
}

// LanguageOf goes by a file's name. It returns nil for a file that has no outline.
func LanguageOf(name string) *Language {
	suffix := strings.ToLower(path.Ext(name))
	for i := range languages {
		if suffix != "" && source.Listed(languages[i].suffixes, suffix) {
			return &languages[i]
		}
	}
	return nil
}

// Dialect is LanguageOf, but tells a header of C++ from one of C.
func Dialect(name, text string) *Language {
	if strings.EqualFold(path.Ext(name), ".h") && isCPP(text) {
		return LanguageOf(".cpp")
	}
	return LanguageOf(name)
}

// Read outlines a file. The first call for a language compiles its queries, which can take a large part of a second.
func (l *Language) Read(text string) (Outline, error) {
	found := newFindings(text)
	if l.Grammar == "" {
		found.scanSolidity()
		return found.outline(), nil
	}
	if l.compiling.Do(l.compile); l.err != nil {
		return Outline{}, l.err
	}
	code := []byte(text)
	blankTables(code)
	if l.Grammar == syntax.CPP {
		blankExportMacros(code)
	}
	broken, err := l.query.Run(code, found.add)
	result := found.outline()
	result.Broken = broken
	return result, err
}

func (l *Language) compile() {
	var patterns []byte
	for name := range strings.FieldsSeq(l.queries) {
		file, _ := queries.ReadFile("queries/" + name + ".scm") // a test reads every language
		patterns = append(patterns, file...)
	}
	l.query, l.err = syntax.Compile(l.Grammar, string(patterns))
}

// Version changes with any query. Raise its number when the same queries give another outline.
func Version() string {
	all := "1"
	files, _ := queries.ReadDir("queries") // it is built in
	for _, file := range files {
		patterns, _ := queries.ReadFile("queries/" + file.Name())
		all += string(patterns)
	}
	return fingerprint.Of(all)
}
