// Package hooks decides what happens at each event of a conversation. It knows no harness by name.
// Whatever goes wrong here, the agent's call goes on, and the user hears of it once.
package hooks

import (
	"errors"
	"fmt"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/brief"
	"worldmodel/internal/handover"
	"worldmodel/internal/harness"
	"worldmodel/internal/rules"
)

// run is the handling of one event.
type run struct {
	harness.Invocation
	places    places
	home      *place // of the conversation
	reply     harness.Reply
	notices   []notice
	synced    bool
	learned   bool         // from what the user typed
	corrected bool         // the user is to hear what became of their message
	heard     []brief.Line // the rules that the user has just said, of which the model needs no brief

	memories recollection

	// What the guard saw of a call that is about to run.
	foreseen   action.Action
	partlySeen bool
	shares     []*share
	found      []rules.Violation
	warned     []rules.Violation

	changed  []string // the files that a command line, now over, is known to have changed
	scripted []string // those of them, from the root, that a script has changed from their committed text

	waited        time.Duration // for children
	compilerHangs bool
}

// Handle answers one event. It does not panic.
func Handle(invocation harness.Invocation) (reply harness.Reply) {
	if invocation.Event.Kind == harness.Ignored && invocation.Event.Name != "" {
		return reply
	}
	r := &run{Invocation: invocation}
	defer func() {
		if cause := recover(); cause != nil {
			r.fault(fmt.Errorf("a bug in world-model-hook: %v", cause))
		}
		r.giveNotices()
		r.trace()
		reply = r.reply
	}()
	if r.home = r.findHome(); r.leavesItToOtherEntry() {
		return reply
	}
	r.handle()
	r.saveGiven()
	return reply
}

func (r *run) handle() {
	// A command is answered even while all else is off: it must not go to the model, and it may be "resume".
	if line, ok := r.commandLine(); ok {
		r.reply.Answer = r.answer(line)
		return
	}
	switch {
	case r.Env.Disabled():
		r.dropHandiwork() // what agents change now is not recorded, and would pass for the user's
	case r.home.Store.IsPaused():
		r.dropHandiwork()
		r.whilePaused()
	case r.Fault != nil:
		r.unreadable()
	default:
		r.dispatch()
	}
}

func (r *run) dispatch() {
	switch r.Event.Kind {
	case harness.Start, harness.Resume:
		r.exchange()
		r.learnFromEdits()
		r.start()
		r.tellNews()
	case harness.Said:
		r.listen()
		r.hearWishes()
		r.updateWork(r.hearConditions)
	case harness.Prompt:
		r.exchange()
		inquiry := r.inquire()
		r.listen()
		r.learnFromEdits()
		r.shareLearning()
		r.prompt()
		r.briefPrompt(inquiry)
		r.hearWishes()
		r.tellNews()
	case harness.BeforeTool:
		r.guard()
		r.leaveNote()
		r.markAuthorship()
		r.deliverWhatIsDue()
		r.briefFiles()
	case harness.AfterTool:
		r.keepYes()
		r.followNote()
		r.noteStep()
		r.recordCall()
		r.deliverWhatIsDue()
	case harness.BeforeCompact:
		r.beforeCompaction()
	case harness.Compacted:
		r.compacted()
	case harness.Summarized:
		r.summarized()
	case harness.TurnEnd, harness.End:
		r.noteHandiwork()
		r.closeTurn()
		r.exchange(handover.AtRest)
		r.tidy()
		r.tellNews()
		r.consultModel()
		r.followCode()
	}
}

// unreadable lets a call through unjudged, since a guess at half a payload could stop a good one.
func (r *run) unreadable() {
	if r.Event.Kind == harness.AfterTool {
		r.recordCall()
		// A large result, such as an image, is no loss, and a call may have failed for its bad input.
		if errors.Is(r.Fault, action.ErrLimit) || r.Event.Failed {
			return
		}
	}
	r.fault(r.Fault)
}
