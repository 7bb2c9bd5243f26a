package source

import "strings"

const (
	maxModule    = 256 // bytes; a longer name is no module
	maxTreeDepth = 16  // of braces in one import
)

// Import is one module that a file imports.
type Import struct {
	Module    string // as written; `from a import b` gives a.b
	At        int    // the offset of its name
	Statement int    // the same for all the imports of one statement
}

// importStyle is how a language writes its imports.
type importStyle struct {
	quoted    string // the keywords that a quoted module follows
	paths     string // the keywords that grammar reads on from
	grammar   grammar
	separator string // between a module and one below it
}

type grammar uint8

const (
	treeGrammar grammar = iota // a.b.{c, d as e}
	pythonGrammar
	goGrammar
	includeGrammar
)

// importReader moves through the code of a file, and never back.
type importReader struct {
	*File
	at, statement int
	withinLine    bool // a new line ends the statement
	found         []Import
}

// Imports returns the imports of the file in their order.
func (f *File) Imports() []Import {
	style, r := f.Language.imports, importReader{File: f}
	for style.separator != "" && r.at < len(f.Text) {
		start := r.at
		r.at = WordEnd(f.Text, start)
		if r.at == start {
			r.at++
			continue
		}
		r.statement, r.withinLine = start, false
		switch word := f.Text[start:r.at]; {
		case len(word) < len("use") || f.Class(start) != Code:
		case Listed(style.quoted, word):
			r.afterQuotedKeyword(word)
		case Listed(style.paths, word) && byteAt(f.Text, start-1) != '.':
			r.afterPathKeyword(word)
		}
	}
	return r.found
}

func (r *importReader) afterQuotedKeyword(keyword string) {
	isMethod := byteAt(r.Text, r.statement-1) == '.' && byteAt(r.Text, r.statement-2) != '.'
	if isMethod && keyword != "import_module" {
		return
	}
	r.take("url")
	if keyword != "from" {
		r.take("(")
	}
	r.quotedModule()
}

func (r *importReader) afterPathKeyword(keyword string) {
	switch r.Language.imports.grammar {
	case pythonGrammar:
		r.python(keyword)
	case goGrammar:
		r.goImports()
	case includeGrammar:
		r.include()
	case treeGrammar:
		if keyword != "extern" || r.take("crate") {
			r.trees()
		}
	}
}

func (r *importReader) add(module string, at int) {
	if module != "" && len(module) <= maxModule {
		r.found = append(r.found, Import{Module: module, At: at, Statement: r.statement})
	}
}

// skip passes white space and comments.
func (r *importReader) skip() {
	for ; r.at < len(r.Text); r.at++ {
		switch c := r.Text[r.at]; {
		case c == '\\' && byteAt(r.Text, r.at+1) == '\n':
			r.at++
		case c == '\n' && r.withinLine, !IsSpace(c) && !r.InComment(r.at):
			return
		}
	}
}

// take passes a token if it comes next.
func (r *importReader) take(token string) bool {
	r.skip()
	end := r.at + len(token)
	if !strings.HasPrefix(r.Text[r.at:], token) || AfterWord(r.Text, end) && WordEnd(r.Text, end) > end {
		return false
	}
	r.at = end
	return true
}

func (r *importReader) skipWord() {
	r.skip()
	r.at = WordEnd(r.Text, r.at)
}

func (r *importReader) quotedModule() bool {
	r.skip()
	return r.at < len(r.Text) && r.Class(r.at) == OpenQuote && r.moduleUpTo(r.Text[r.at])
}

// moduleUpTo reads the module between the next byte and closer.
func (r *importReader) moduleUpTo(closer byte) bool {
	start := r.at + 1
	size := strings.IndexByte(r.Text[start:min(start+maxModule, len(r.Text))], closer)
	if size < 0 {
		return false
	}
	r.add(r.Text[start:start+size], start)
	r.at = start + size + 1
	return true
}

func (r *importReader) include() {
	r.withinLine = true
	if !r.quotedModule() && byteAt(r.Text, r.at) == '<' {
		r.moduleUpTo('>')
	}
}

func (r *importReader) goImports() {
	for inBlock := r.take("("); ; r.take(";") {
		if !r.take(".") {
			r.skipWord()
		}
		r.statement = r.at
		if !r.quotedModule() || !inBlock {
			return
		}
	}
}

func (r *importReader) python(keyword string) {
	r.withinLine = true
	prefix := ""
	if keyword == "from" {
		r.skip()
		start := r.at
		for byteAt(r.Text, r.at) == '.' {
			r.at++
		}
		prefix = r.Text[start:r.at]
		if !r.take("import") {
			if prefix += r.path() + "."; !r.take("import") {
				return
			}
		}
		r.withinLine = !r.take("(")
	}
	r.list(prefix, 0)
}

func (r *importReader) trees() {
	r.withinLine = true
	for _, modifier := range [...]string{"static", "qualified", "function", "const", "struct", "class", "enum", "protocol", "func"} {
		r.take(modifier)
	}
	r.take(r.Language.imports.separator)
	r.list("", 0)
}

// list reads `a.b as c, d.{e, f}`.
func (r *importReader) list(prefix string, depth int) {
	for more := len(prefix) <= maxModule; more; more = r.take(",") {
		r.skip()
		at := r.at
		name := r.path()
		if depth == 0 && r.take("=") { // C#: using Alias = A.B
			name = r.path()
		}
		opensTree := name == "" || strings.HasSuffix(name, r.Language.imports.separator)
		switch {
		case opensTree && depth < maxTreeDepth && r.take("{"):
			r.withinLine = false
			r.list(prefix+name, depth+1)
			r.take("}")
		case opensTree && r.take("*") || name != "":
			r.add(prefix+name, at)
		}
		if r.take("as") || r.take("=>") {
			r.skipWord()
		}
	}
}

// path reads `a.b.c`, or `a.b.` before a brace or a star.
func (r *importReader) path() string {
	r.skip()
	start, separator := r.at, r.Language.imports.separator
	for {
		end := WordEnd(r.Text, r.at)
		more := end > r.at && strings.HasPrefix(r.Text[end:], separator)
		if r.at = end; !more {
			return r.Text[start:end]
		}
		r.at += len(separator)
	}
}
