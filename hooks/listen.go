package hooks

import (
	"errors"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/brief"
	"worldmodel/internal/conversation"
	"worldmodel/internal/correction/cue"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/handover"
	"worldmodel/internal/harness"
)

const (
	listenWait = 4 * time.Second
	// maxRejected is how much of a rejected call's text is read with the reason, in bytes.
	maxRejected = 64 << 10
	// maxBatch is more calls than a model makes at once.
	maxBatch = 100
)

// listen learns from what the user typed. It comes before the rules are opened, since it may change them.
func (r *run) listen() {
	event := r.Event
	isRejection := event.Call.Tool != action.Other
	// A subagent's prompt is written by a model.
	if !event.Typed || event.Agent != "" && !isRejection || r.home.Store == "" {
		return
	}
	if isRejection && (cue.Spoken(event.Text) == "" || r.hasRun()) || !isRejection && !cue.MayTeach(event.Text) {
		return
	}
	var reply cue.Reply
	err := r.askChild(r.correction(), &reply, listenWait, r.home.dir, handover.Listen)
	r.corrected = err != nil || len(reply.Lines) > 0
	if err != nil {
		r.recordFault(errors.New("a message could not be read for corrections: " + err.Error()))
		r.notice("unheard", "world-model could not learn from your message ("+cause(err)+"). Run `world-model doctor`.")
		return
	}
	r.learned = len(reply.Lines) > 0
	for _, line := range reply.Lines {
		r.notice(fingerprint.Of(line, r.Payload), line)
	}
	r.keepLifted(reply)
	r.noteAsTold(reply.Taught)
}

// hasRun tells a rejection from a call whose output only reads like one.
func (r *run) hasRun() bool {
	id := r.stepID()
	return slices.ContainsFunc(r.conversation("").Steps(maxBatch), func(step conversation.Step) bool { return step.ID == id })
}

func (r *run) correction() cue.Request {
	file := r.conversation("")
	request := cue.Request{
		Text: r.Event.Text, Harness: r.Harness.Name, Command: r.Harness.Command, Session: label(r.Event.Session),
		Conversation: string(file), Transcript: r.Event.Transcript, Occasion: fingerprint.Of(r.Payload),
	}
	if call := r.Event.Call; call.Tool != action.Other {
		call.Dir, call.Text = r.Event.Dir, call.Text[:min(len(call.Text), maxRejected)]
		request.Rejected = &call
	}
	for mark := range file.Marks().Of(conversation.PushedBack) {
		_, ids, _ := strings.Cut(mark.Detail, " ")
		request.Stopped = strings.Fields(ids)
	}
	return request
}

// keepLifted notes what the user has allowed, and what they have forbidden again since.
func (r *run) keepLifted(reply cue.Reply) {
	file := r.conversation("")
	var marks []conversation.Mark
	for _, id := range reply.Lifted {
		marks = append(marks, conversation.Mark{Kind: conversation.Allowed, At: r.Now, Subject: id})
	}
	for _, id := range reply.Taught {
		if file.Marks().Allows(id) {
			marks = append(marks, conversation.Mark{Kind: conversation.Renewed, At: r.Now, Subject: id})
		}
	}
	if len(marks) == 0 {
		return
	}
	if err := file.Add(marks...); err != nil {
		r.storeTrouble(err)
	}
}

// noteAsTold spares the model a brief of the rules that it has just had from the user.
func (r *run) noteAsTold(ids []string) {
	if len(ids) == 0 || r.Harness.Can.StandingBrief {
		return
	}
	r.heard = slices.DeleteFunc(brief.Rules(r.rules(r.home).Rules, nil), func(line brief.Line) bool { return !slices.Contains(ids, line.ID) })
	if r.Event.Kind != harness.Prompt { // a prompt notes them with its brief
		r.update(func(state *conversation.State) { state.Known.News(r.heard) })
	}
}
