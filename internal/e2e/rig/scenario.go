//go:build e2e

// Package rig plays a scripted model against a real harness and records all that the model is sent.
// A test calls Isolate from TestMain, makes a Project, installs into it and plays a Scenario.
package rig

// Scenario is one conversation, in terms that suit every harness.
type Scenario struct {
	Turns []Turn
	// Resumes takes up the project's previous conversation in the same harness, in a new process.
	Resumes bool
	// UserAgrees makes the user say yes when the harness asks about a call. Otherwise they decline.
	UserAgrees bool
}

// continueFlag is how Claude Code and pi are told to resume.
func (s Scenario) continueFlag() []string {
	if s.Resumes {
		return []string{"--continue"}
	}
	return nil
}

// Turn is one thing that the user does, and what the model does about it.
type Turn struct {
	prompt  string
	steps   []*Step
	compact bool
}

// Prompt is a turn in which the user types text. The model makes one tool call per step, then says "done".
func Prompt(text string, steps ...*Step) Turn { return Turn{prompt: text, steps: steps} }

// Compact is a turn in which the user asks for a compaction.
func Compact() Turn { return Turn{compact: true} }

type verb uint8

const (
	write verb = iota
	edit
	read
	shell
	mcp
	delegate
	await
)

// Step is one tool call, which each driver makes with its harness's own tool. Paths are relative to the project.
type Step struct {
	verb verb
	path string
	old  string
	text string // the content, replacement, command, MCP tool or task
	args object
	sub  []*Step
	full bool

	ifDenied []*Step
}

// Write creates a file.
func Write(path, content string) *Step { return &Step{verb: write, path: path, text: content} }

// Edit replaces whole lines of a file.
func Edit(path, old, replacement string) *Step {
	return &Step{verb: edit, path: path, old: old, text: replacement}
}

// Read reads a file.
func Read(path string) *Step { return &Step{verb: read, path: path} }

// Shell runs a command.
func Shell(command string) *Step { return &Step{verb: shell, text: command} }

// MCP calls a tool of our MCP server.
func MCP(tool string, args map[string]any) *Step { return &Step{verb: mcp, text: tool, args: args} }

// Delegate starts a subagent that sees none of its parent's conversation, and waits until it has taken the steps.
func Delegate(steps ...*Step) *Step { return &Step{verb: delegate, text: "Do your part.", sub: steps} }

// IfDenied returns a copy of the step after which the model takes further steps, but only if world-model stops it.
func (s Step) IfDenied(then ...*Step) *Step {
	s.ifDenied = then
	return &s
}

// FillingContext makes the model report a full context with this call, so that the harness compacts in mid-turn.
func (s *Step) FillingContext() *Step {
	s.full = true
	return s
}
