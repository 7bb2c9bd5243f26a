package hooks

import (
	"path/filepath"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/journal"
	"worldmodel/internal/outcome"
	"worldmodel/internal/patch"
	"worldmodel/internal/rules"
	"worldmodel/internal/thread"
)

// noteStep keeps what a call did, for the working state and so that a correction can be read together with it.
func (r *run) noteStep() {
	call := r.Event.Call
	if r.home.Store == "" || call.Tool == action.Other {
		return
	}
	call.Dir = r.Event.Dir
	step := conversation.Step{ID: r.stepID(), At: r.Now, Call: call, Failed: r.Event.Failed, Changed: r.changed}
	switch {
	case !r.isCommandLine() && !step.Failed:
		step.Changed = r.namedFiles()
	case r.isCommandLine() && !thread.OnlyLooks(call.Text):
		r.readOutcome(&step)
		r.offerLesson(step)
	}
	_ = r.conversation("").AddStep(step) // recordCall reports a store that cannot be written
}

// stepID is that of the call's event.
func (r *run) stepID() string { return r.callID(string(journal.KindCall)) }

// readOutcome opens the transcript only for a command that seems to have failed. How others ended is looked up later.
func (r *run) readOutcome(step *conversation.Step) {
	step.Outcome = outcome.Read(r.Event.Output)
	step.Outcome.Stopped = step.Outcome.Stopped || r.Event.Unfinished
	if step.Outcome.Alarmed {
		step.Failed = r.failed()
	} else if r.Harness.FailedIn != nil {
		step.Transcript, step.CallID = r.Event.Transcript, r.Event.CallID
	}
}

// namedFiles returns the files that an editing tool has changed.
func (r *run) namedFiles() (paths []string) {
	add := func(path string) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.Event.Dir, path)
		}
		paths = append(paths, path)
	}
	switch call := r.Event.Call; call.Tool {
	case action.Write, action.Edit, action.EditNotebook, action.Delete:
		if call.Path != "" && call.Path[0] != '~' {
			add(call.Path)
		}
	case action.Patch:
		for file := range patch.SkimCodex(call.Text) {
			add(file.Path)
		}
	}
	return paths
}

// plannedChanges tells a command line's end which files it was foreseen to change.
func (r *run) plannedChanges() (note []conversation.Mark) {
	if !r.isCommandLine() || r.home.Store == "" {
		return nil
	}
	for _, change := range r.foreseen.Changes {
		if rules.EditedPath(change, r.home.dir) != "" && !change.Tree {
			note = append(note, conversation.Mark{Kind: conversation.Edited, At: r.Now, Subject: change.Path})
		}
	}
	return note
}
