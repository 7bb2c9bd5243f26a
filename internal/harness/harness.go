// Package harness holds the terms in which adapters, hooks and installers speak of a coding agent's host.
package harness

import "worldmodel/internal/project"

// Harness describes one host. Decode and Encode are pure.
type Harness struct {
	Name    string // the hook binary's argument
	Title   string
	Command string // how a user starts our command in a prompt
	Hooks   []Registration
	Can     Abilities

	// Decode returns an event of the kind Ignored for a payload that is sound but of no use to us.
	Decode func(payload string, env project.Env) (Event, error)
	// Encode returns what to print, which may be nothing. It drops what the event cannot carry.
	Encode func(event Event, reply Reply) []byte
}

// Registration is one event for which an installer asks the harness to call the hook.
type Registration struct {
	Event   string
	Matcher string
	Timeout int // seconds
}

// Abilities says what a harness does with a reply.
type Abilities struct {
	Ask            bool // it can put a call to the user
	Defer          bool // it can end a headless run at a call, to be resumed later
	WarnBeforeCall bool // text given before a call that runs is known to reach the model
	StandingBrief  bool // it takes the whole brief with each prompt, in place of the last one
	MaxContext     int  // bytes of text that reach the model whole
}
