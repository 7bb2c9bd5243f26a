package hooks

import (
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/harness"
)

// A call's effects can only be foreseen before it runs, and only count once it has. So its start leaves a note
// for its end, if there is anything to do then. Most calls have none.

// noteID leaves out the call's text if it can, since another hook may rewrite that.
func (r *run) noteID() string {
	if r.Event.CallID == "" {
		return fingerprint.Of(r.Event.Session, r.callKey())
	}
	return fingerprint.Of(r.Event.Session, r.Event.Agent, r.Event.CallID, r.Event.ToolName)
}

func (r *run) noteFile() conversation.File {
	return conversation.OfCall(r.workingStore(r.home), r.noteID())
}

func (r *run) leaveNote() {
	if len(r.shares) == 0 || r.reply.Decision == harness.Deny {
		return
	}
	note := slices.Concat(r.plannedSteps(), r.plannedCheck(), r.plannedChanges(), r.plannedWarnings(), r.plannedInspection())
	if len(note) == 0 {
		return
	}
	file := r.noteFile()
	file.DropMarks() // some harnesses use an id for more than one call
	if err := file.Add(note...); err != nil {
		r.storeTrouble(err)
	}
}

func (r *run) followNote() {
	switch r.Event.Call.Tool {
	case action.Other, action.ReadFile, action.Search:
		return
	}
	if r.isIdleOutsideProjects() {
		return
	}
	file := r.noteFile()
	note := file.Marks()
	if note == "" {
		return
	}
	for told := range note.Of(conversation.Told) {
		if told.Subject == r.callID("") && r.isJustNow(told) {
			r.addContext(told.Detail)
		}
		return
	}
	r.keepSteps(note)
	if !r.Event.Failed || r.isCommandLine() {
		r.keepWarnings(slices.Collect(note.Of(conversation.Warned)))
	}
	for edit := range note.Of(conversation.Edited) {
		r.changed = append(r.changed, edit.Subject)
	}
	told := r.checkAftermath(file, note)
	if advice := r.inspect(note); advice != "" {
		told = strings.TrimSpace(told + "\n\n" + advice)
	}
	if told == "" {
		file.DropMarks()
		return
	}
	r.tellModel(told)
	_ = file.Add(conversation.Mark{Kind: conversation.Told, At: r.Now, Subject: r.callID(""), Detail: told}) // only a second hook would miss it
}
