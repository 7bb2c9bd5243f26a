// Package inline foresees the plain cases of a short script: files that are named by literals, or by variables that
// hold them, and text that is read, joined, replaced and written. It reads straight through, as if every branch ran once.
package inline

import (
	"slices"
	"strconv"
	"strings"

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
	Args  []string            // those after the script
	Path  func(string) string // resolves a file's name
	Start func(args []string) // runs a program
}

// maxDepth bounds the nesting of expressions.
const maxDepth = 64

type valueKind uint8

const (
	unknownValue valueKind = iota
	textValue
	pathValue // a pathlib.Path
	fileValue // an open file; text is its path in the overlay
	nameValue // something that the script did not define, such as os.path
	listValue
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
	token   token
	vars    map[string]value
	nesting int
	stopped bool
}

// Run applies what it can foresee of code to the host's files.
func Run(code string, language Language, host Host) {
	if !host.Files.Spend(8 * len(code)) {
		return
	}
	e := evaluator{Host: host, lexer: lexer{rest: code, language: language}, vars: map[string]value{}}
	for e.advance(); e.token.kind != endToken; {
		e.step()
	}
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
	case e.accept("for", "def", "lambda", "function"):
		e.forgetNames()
		return value{}
	case e.accept("const", "let", "var", "with", "await"):
		return value{}
	case e.token.kind == symbolToken && !e.at("(", "["):
		e.advance()
		return value{}
	}
	first := e.token
	v := e.expression()
	switch {
	case e.accept("as") && e.token.kind == wordToken:
		e.vars[e.advance().text] = v
	case first.kind != wordToken:
	case e.accept("="):
		v = e.whole()
		if e.nesting > 0 && e.language == Python {
			v.keyword = first.text
		} else {
			e.vars[first.text] = v
		}
	case e.accept("+="):
		e.vars[first.text] = e.join(v, e.whole())
	case e.at("=>") || e.at(",") && e.nesting == 0:
		delete(e.vars, first.text)
	}
	return v
}

// forgetNames is for the names that a loop or a function binds.
func (e *evaluator) forgetNames() {
	for e.token.kind != endToken && !e.at("in", "of", ":", "{", "\n", ";") {
		delete(e.vars, e.advance().text)
	}
}

// whole is the value of an expression, unless more follows that is not understood.
func (e *evaluator) whole() value {
	v := e.expression()
	if e.token.kind != endToken && !e.at("\n", ";", ",", ")", "]", "}") {
		return value{}
	}
	return v
}

func (e *evaluator) expression() value {
	v := e.operand()
	for {
		switch {
		case e.accept("+"), e.token.kind == stringToken && v.kind == textValue:
			v = e.join(v, e.operand())
		case e.accept("/"):
			v = e.joinPath(pathValue, []value{v, e.operand()})
		default:
			return v
		}
	}
}

func (e *evaluator) join(a, b value) value {
	if !e.Files.Spend(len(a.text) + len(b.text)) {
		return value{}
	}
	return text(a.String() + b.String())
}

func (e *evaluator) joinPath(kind valueKind, parts []value) value {
	joined := "."
	for i, part := range parts {
		if !e.Files.Spend(len(joined) + len(part.text)) {
			return value{}
		}
		if i == 0 || strings.HasPrefix(part.String(), "/") {
			joined = part.String()
		} else {
			joined += "/" + part.String()
		}
	}
	return value{kind: kind, text: joined}
}

func (e *evaluator) operand() value {
	v := e.primary()
	for {
		switch {
		case e.accept("."):
			name := e.advance().text
			if e.accept("(") {
				v = e.method(v, name, e.list(")"))
			} else {
				v = e.attribute(v, name)
			}
		case e.accept("("):
			v = e.method(value{kind: nameValue}, v.name(), e.list(")"))
		case e.accept("["):
			v = index(v, e.list("]"))
		default:
			return v
		}
	}
}

func (v value) name() string {
	if v.kind != nameValue {
		return ""
	}
	return v.text
}

func (e *evaluator) primary() value {
	switch {
	case e.token.kind == stringToken:
		return text(e.advance().text)
	case e.token.kind == wordToken:
		name := e.advance().text
		if v, ok := e.vars[name]; ok {
			return v
		}
		return value{kind: nameValue, text: name}
	case e.accept("("):
		if items := e.list(")"); len(items) == 1 {
			return items[0]
		}
	case e.accept("["):
		return value{kind: listValue, items: e.list("]")}
	}
	return value{}
}

// list reads the items up to a closing bracket. One that is more than a single expression is unknown.
func (e *evaluator) list(closer string) []value {
	if e.nesting++; e.nesting > maxDepth {
		e.stopped, e.token = true, token{}
	}
	var items []value
	for e.token.kind != endToken && !e.accept(closer) {
		item := e.step()
		for e.token.kind != endToken && !e.accept(",") && !e.at(closer) {
			e.step()
			item = value{keyword: item.keyword}
		}
		if e.Files.Spend(128) {
			items = append(items, item)
		}
	}
	e.nesting--
	return items
}

func (e *evaluator) attribute(v value, name string) value {
	switch {
	case v.kind != nameValue:
		return value{}
	case name == "argv" && e.Files.Spend(128*len(e.Args)):
		items := []value{{}}
		for _, arg := range e.Args {
			items = append(items, text(arg))
		}
		return value{kind: listValue, items: items}
	case name == "promises":
		return v
	}
	return value{kind: nameValue, text: name}
}

func index(v value, subscripts []value) value {
	if len(subscripts) == 1 {
		if at, err := strconv.Atoi(subscripts[0].name()); err == nil && at < len(v.items) {
			return v.items[at]
		}
	}
	return value{}
}
