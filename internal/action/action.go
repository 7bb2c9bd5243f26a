// Package action describes a tool call, and what it will do, in the same terms for every tool and harness,
// so that a rule is written once.
package action

// Action is all that a call can be foreseen to do. Its paths are absolute and clean.
type Action struct {
	Changes  []Change // one for each path: the net effect of the call
	Reads    []string // files, or folders read whole, whose content the call shows or passes on
	Commands []Command
}

// Change is what happens to one file, or with Tree to a whole folder.
type Change struct {
	Path     string
	Existed  bool
	Deleted  bool   // also the old path of a move
	Tree     bool   // Path is a folder that is deleted with all that it holds, or is given files: those of From, or unknown ones
	Unlinked bool   // a symbolic link at Path is replaced, so its target is left alone
	From     string // the path that the content was moved or copied from, if any

	// Before and After are the whole text, unless Partial or Opaque says otherwise.
	// After may hold Unknown, so what it lacks is not sure to be missing.
	// After a move, Before is the text at the old path, so that moving a file adds nothing.
	Before, After string
	Partial       bool // Before and After are only the pieces that the call replaces, so line numbers are unknown
	Opaque        bool // the new content cannot be foreseen; Before and After are empty

	Captured bool // it is given a program's output, which cannot be foreseen
	// FirstStep and LastStep are those of the first and last command that change it.
	FirstStep, LastStep int

	// Syntax is a file name whose ending tells the language when Path does not, as for a notebook's code.
	Syntax string
}

// Command is one program that a call runs. A wrapper such as sudo and the program that it starts are one each.
type Command struct {
	Dir   string
	Args  []string // after expansion; Args[0] is the program as it was written
	Input string   // standard input, as far as it is known

	Via [][]string // the Args of the commands that start it, outermost first

	Step       int   // its place among the call's commands, from 0
	Needs      Steps // the earlier commands without whose success it does not run
	Unforeseen bool  // it may change files in ways that the action does not show
}

// Unknown stands in an argument or a text for a part that only running the command would tell.
const Unknown = "\uFFFC"
