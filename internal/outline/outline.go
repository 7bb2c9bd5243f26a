// Package outline says what a source file declares, imports and refers to.
package outline

import (
	"slices"
	"strings"
)

// Kind is what a symbol is.
type Kind string

// The kinds.
const (
	Class     Kind = "class"
	Struct    Kind = "struct"
	Interface Kind = "interface" // also a trait
	Enum      Kind = "enum"
	Type      Kind = "type"
	Module    Kind = "module" // also a namespace
	Function  Kind = "function"
	Method    Kind = "method"
	Macro     Kind = "macro"
	Event     Kind = "event"
	Constant  Kind = "constant"
	Variable  Kind = "variable"
	Field     Kind = "field" // also a property
)

// Kinds lists them, those that are most looked for first.
func Kinds() []Kind {
	return []Kind{Class, Struct, Interface, Enum, Type, Function, Method, Macro, Event, Constant, Variable, Field, Module}
}

// Runs reports whether the symbol has a body of statements.
func (k Kind) Runs() bool { return k == Function || k == Method }

// IsType reports whether the symbol names a type.
func (k Kind) IsType() bool { return slices.Contains([]Kind{Class, Struct, Interface, Enum, Type}, k) }

// Symbol is one declaration.
type Symbol struct {
	Name      string `json:"name"`
	Kind      Kind   `json:"kind"`
	Container string `json:"container,omitempty"` // the names around it, with dots; "" at the top level
	Line      int    `json:"line"`
	EndLine   int    `json:"end_line,omitempty"`
	Signature string `json:"signature"` // one line, without secrets
}

// Qualified is the name with its container.
func (s Symbol) Qualified() string { return dotted(s.Container, s.Name) }

// Import is a module or file that another takes in.
type Import struct {
	Module string   // as written, without quotes; a C header keeps its <, and Ruby's require_relative gains ./
	Alias  string   // the name that it gives to the whole module, if it states one
	Names  []string // what it takes by name; * is everything
	Line   int
}

// Unknown is the Reference.From of a member of a value that has no name outside a function.
const Unknown = "?"

// Reference is the uses of one name that is no local variable.
type Reference struct {
	Name  string
	From  string // what stands before its dot: a name, or Unknown; "" if it has no dot
	Lines []int  // the first maxLines
}

// maxLines is the most lines that a Reference keeps.
const maxLines = 50

// Outline is what was found in one file.
type Outline struct {
	Packages   []string // Go's and Java's package, C#'s namespaces
	Symbols    []Symbol // in the order of the text
	Imports    []Import
	References []Reference
	Broken     bool // it has syntax errors, so something may be missing
}

func dotted(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}

// compact drops white space, so that no name holds a tab or a line end.
func compact(text string) string {
	if !strings.ContainsAny(text, " \t\r\n") {
		return text
	}
	return strings.Join(strings.Fields(text), "")
}
