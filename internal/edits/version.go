package edits

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/handiwork"
	"worldmodel/internal/source"
)

// version is one text of a file, taken apart.
type version struct {
	*source.File
	statements []statement // but for the imports
	imports    []imported
	modules    map[string]string // by the name that an import gives them
	locals     map[string]bool   // the names that stand alone somewhere, uncalled or declared
}

type imported struct {
	source.Import
	names []string
	text  string // as an example
}

const (
	declaring   = "def function func fn fun class struct void"
	importWords = "import from as type const let var require default export"
	// maxImports bounds the work on a file that is all imports.
	maxImports = 300
)

func parse(name, text string, l *language) version {
	v := version{File: source.NewFile(name, text), modules: map[string]string{}, locals: map[string]bool{}}
	imports := v.Imports()
	imports = imports[:min(len(imports), maxImports)]
	for _, s := range statementsOf(v.File) {
		isImport := false
		for ; len(imports) > 0 && imports[0].At < s.end; imports = imports[1:] {
			isImport = true
			v.addImport(imports[0], s, l)
		}
		if isImport {
			continue
		}
		v.statements = append(v.statements, s)
		for i, t := range s.tokens {
			if t.isName && (!t.called || i > 0 && source.Listed(declaring, s.tokens[i-1].text)) {
				v.locals[t.text] = true
			}
		}
	}
	return v
}

func (v *version) addImport(found source.Import, s statement, l *language) {
	one := imported{Import: found, text: v.Text[s.start:s.end]}
	line := lineAt(v.Text, found.At)
	switch l.name {
	case "javascript":
		if open := strings.LastIndexByte(v.Text[:s.start], '{'); v.Text[s.start] == '}' && open >= 0 { // a list of names on several lines
			one.text = v.Text[strings.LastIndexByte(v.Text[:open], '\n')+1 : s.end]
		}
		names, _, _ := strings.Cut(strings.ReplaceAll(one.text, "'", `"`), `"`)
		one.names = slices.DeleteFunc(slices.Collect(handiwork.Words(names)), func(word string) bool { return source.Listed(importWords, word) })
	case "go":
		alias, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "import"), `"`)
		one.text, one.names = "import "+strings.TrimSpace(alias+` "`+found.Module+`"`), strings.Fields(strings.Trim(alias, "( "))
		if folder, last := path.Split(found.Module); len(one.names) == 0 && len(last) == 2 && last[0] == 'v' {
			one.names = []string{path.Base(folder)}
		} else if len(one.names) == 0 {
			one.names = []string{head(last)}
		}
	default:
		_, name := split(found.Module)
		if l.name == "python" && strings.HasPrefix(one.text, "import") {
			name = head(found.Module)
		}
		if words := strings.Fields(line[found.At-strings.LastIndexByte(v.Text[:found.At], '\n')-1:]); len(words) > 2 && words[1] == "as" {
			name = head(words[2])
		}
		one.names = []string{name}
	}
	for _, name := range one.names {
		v.modules[name] = found.Module
	}
	delete(v.modules, "")
	v.imports = append(v.imports, one)
}

func (v version) text(s statement) string { return v.Text[s.start:s.end] }

// uses reports whether any of the statements has one of the names.
func uses(statements []statement, names []string) bool {
	return slices.ContainsFunc(statements, func(s statement) bool {
		return slices.ContainsFunc(s.tokens, func(t token) bool { return head(t.text) != "" && slices.Contains(names, head(t.text)) })
	})
}
