// Package inline foresees the plain cases of a short script: files that are named by literals, or by variables that
// hold them, and text that is read, joined, replaced and written. It reads straight through, as if every branch ran once,
// but for Python's functions and loops.
package inline

import (
	"slices"

	"worldmodel/internal/action"
	"worldmodel/internal/overlay"
)

// Language says how comments and strings are written.
type Language uint8

// The languages. Ruby also stands for PHP.
const (
	Python Language = iota
	JavaScript
	Ruby
)

// Host is the shell that runs the script.
type Host struct {
	Files *overlay.Files
	Args  []string                        // those after the script
	Path  func(string) string             // resolves a file's name
	Start func(args []string, dir string) // runs a program, in dir unless that is empty
}

// The bounds on the nesting of expressions, and of loops and calls.
const maxDepth, maxBlocks = 64, 16

type valueKind uint8

const (
	unknownValue valueKind = iota
	textValue
	pathValue // a pathlib.Path
	fileValue // an open file; text is its path in the overlay
	nameValue // something that the script did not define, such as os.path
	listValue
	funcValue // a Python function; text is its body, and items are its parameters
)

type value struct {
	kind    valueKind
	text    string
	items   []value
	writes  bool   // of a file
	keyword string // the name under which it is passed to a function
}

func text(s string) value { return value{kind: textValue, text: s} }

// String is the value as text, as far as that is known.
func (v value) String() string {
	if v.kind == textValue || v.kind == pathValue {
		return v.text
	}
	return action.Unknown
}

type evaluator struct {
	Host
	lexer
	token token
	vars  map[string]value
	dir   string // where chdir has led
	frame
	nesting int
	blocks  int // being run within each other
	stopped bool
}

// Run applies what it can foresee of code to the host's files.
func Run(code string, language Language, host Host) {
	e := &evaluator{Host: host, vars: map[string]value{}}
	e.lexer = lexer{language: language, variable: e.interpolated}
	e.run(code)
}

// run reads statements, and then goes on where it was.
func (e *evaluator) run(code string) {
	if e.stopped = e.stopped || e.blocks == maxBlocks || !e.Files.Spend(256+8*len(code)); e.stopped {
		return
	}
	outer, token, nesting := e.lexer, e.token, e.nesting
	e.lexer, e.nesting = lexer{rest: code, language: e.language, variable: e.variable}, 0
	e.blocks++
	for e.advance(); e.token.kind != endToken; {
		e.step()
	}
	e.blocks--
	e.lexer, e.token, e.nesting = outer, token, nesting
}

func (e *evaluator) interpolated(name string) string {
	if v := e.vars[name]; e.Files.Spend(len(v.text)) {
		return v.String()
	}
	return action.Unknown
}

func (e *evaluator) advance() token {
	taken := e.token
	if e.token = e.next(); e.stopped {
		e.token = token{}
	}
	return taken
}

func (e *evaluator) at(texts ...string) bool {
	return e.token.kind != stringToken && e.token.kind != endToken && slices.Contains(texts, e.token.text)
}

func (e *evaluator) accept(texts ...string) bool {
	found := e.at(texts...)
	if found {
		e.advance()
	}
	return found
}

// step reads at least one token: an assignment, an expression, or something to skip.
func (e *evaluator) step() value {
	switch {
	case e.language == Python && e.nesting == 0 && e.pythonStatement():
		return value{}
	case e.accept("for", "def", "lambda", "function"):
		e.forgetNames()
		return value{}
	case e.accept("const", "let", "var", "with", "await"):
		return value{}
	case e.token.kind == symbolToken && !e.at("(", "["):
		e.advance()
		return value{}
	}
	first, start := e.token, e.tokens
	v := e.expression()
	switch {
	case e.accept("as") && e.token.kind == wordToken:
		e.vars[e.advance().text] = v
	case first.kind == wordToken:
		return e.assignment(first.text, v, e.tokens == start+1)
	}
	return v
}

// assignment reads whatever gives a value to the expression v, which starts with name or is that alone.
func (e *evaluator) assignment(name string, v value, alone bool) value {
	switch {
	case !alone && e.accept("=", "+="): // to an element or an attribute
		delete(e.vars, name)
		e.handOver(e.whole())
	case e.language == JavaScript && e.nesting > 0 && e.accept(":"):
		v = e.whole()
		v.keyword = name
	case e.accept("="):
		v = e.whole()
		if e.nesting > 0 && e.language == Python {
			v.keyword = name
		} else {
			e.vars[name] = v
		}
	case e.accept("+="):
		e.vars[name] = e.join(v, e.whole())
	case e.at("=>") || e.at(",") && e.nesting == 0:
		delete(e.vars, name)
	}
	return v
}

// forgetNames is for the names that a loop or a function binds.
func (e *evaluator) forgetNames() {
	for e.token.kind != endToken && !e.at("in", "of", ":", "{", "\n", ";") {
		delete(e.vars, e.advance().text)
	}
}

func (v value) name() string {
	if v.kind != nameValue {
		return ""
	}
	return v.text
}
