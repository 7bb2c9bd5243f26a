// Package shell foresees a command line by interpreting it over an overlay of the files. It runs nothing.
package shell

import (
	"cmp"

	"worldmodel/internal/action"
	"worldmodel/internal/overlay"
	"worldmodel/internal/project"
)

// The limits on one command line.
const (
	maxSize    = 512 << 10 // bytes
	maxNesting = 64        // statements, substitutions, wrappers and function calls within each other
	maxSteps   = 20000     // statements and programs, counting each turn of a loop
	maxFields  = 5000      // words that one word expands to
)

const unknown = action.Unknown

// status is what is known of an exit status.
type status uint8

const (
	succeeded status = iota
	failed
	likely // a program that usually succeeds
	unsure // a test whose answer is not known
)

func statusOf(ok bool) status {
	if ok {
		return succeeded
	}
	return failed
}

func (s status) negated() status {
	if s == succeeded || s == failed {
		return statusOf(s == failed)
	}
	return unsure
}

type runner struct {
	scope
	fds      descriptors
	files    *overlay.Files
	env      project.Env
	commands []action.Command
	err      error

	substituted map[string]*stream // the output of each <(...), by its file name
	overwritten map[string]bool    // the files that a redirection has emptied
	atExit      []string
	flow        flow
	depth       int
	steps       int
	gates       gates
	running     int        // the step of the command that is being foreseen
	via         [][]string // that command and those that started it

	skipped bool // in a branch that will not be taken: its commands are reported, but they touch no file
	blind   bool // a program has run whose effect on files is not known
	bulk    bool // the operands were found by a search, not named
	eager   bool // the output of a search is worth walking folders for

	lostOutput bool // a file of unknown name has been opened, for the running or the next command
}

// Run applies a bash command line, started in dir, to files, and returns the programs that it runs.
// With action.ErrSyntax or action.ErrLimit, it has run the lines before the fault.
func Run(script, dir string, env project.Env, files *overlay.Files) ([]action.Command, error) {
	r := runner{scope: scope{dir: dir}, files: files, env: env, overwritten: map[string]bool{}}
	r.script(script)
	r.runTraps(0)
	return r.commands, cmp.Or(files.Err(), r.err)
}

func (r *runner) script(text string) status {
	if !r.files.Spend(min(len(text), maxSize) * 16) { // its syntax tree is much larger than the text
		return unsure
	}
	stmts, err := parse(text)
	r.err = cmp.Or(r.err, err)
	return r.list(stmts)
}

// enter counts one step at one more level of nesting. If it allows the step, leave must follow.
func (r *runner) enter() bool {
	switch r.steps++; {
	case r.steps > maxSteps:
		r.files.Exceed(maxSteps, "steps in one shell command")
	case r.depth >= maxNesting:
		r.files.Exceed(maxNesting, "levels of shell nesting")
	default:
		r.depth++
		return true
	}
	return false
}

func (r *runner) leave() { r.depth-- }
