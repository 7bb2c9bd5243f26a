package cue

import "worldmodel/internal/action"

// Request hands a message to the world-model binary.
type Request struct {
	Text     string
	Rejected *action.Call // the call that the user refused with these words
	Stopped  []string     // the rules that last pushed a call back

	Harness      string
	Command      string // how the user starts ours there
	Session      string
	Conversation string // its file
	Transcript   string
	Occasion     string
}

// Reply is what came of it.
type Reply struct {
	Lines  []string // for the user
	Taught []string // the rules that the user has just given
	Lifted []string // the rules that are off for this conversation
}
