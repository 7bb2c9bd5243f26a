package hooks

import (
	"encoding/json"
	"strings"
	"time"

	"worldmodel/internal/brief"
	"worldmodel/internal/conversation"
	"worldmodel/internal/handover"
	"worldmodel/internal/journal"
	"worldmodel/internal/lesson"
	"worldmodel/internal/outcome"
)

const (
	lessonsWait = 1500 * time.Millisecond
	lessonRoom  = 1500
)

// offerLesson tells a model context once what cured an error before.
func (r *run) offerLesson(step conversation.Step) {
	signs := step.Outcome.Signs()
	// A filter hides the exit code.
	if len(signs) == 0 || step.Outcome.Stopped || !step.Failed && step.Outcome.Tests != outcome.Failed && (step.Outcome.Tests == outcome.Passed || !strings.Contains(step.Call.Text, "|")) {
		return
	}
	published, _ := lesson.Read(r.home.Store) // the next conversation's start mends it
	for _, sign := range signs {
		entry, found := published.Find(outcome.Signature(sign))
		if !found {
			continue
		}
		file := r.conversation(r.Event.Agent)
		for mark := range file.Marks().Of(conversation.Offered) {
			if isTwin := mark.Detail == step.ID && r.isJustNow(mark); mark.Subject == entry.ID && !isTwin {
				return
			}
		}
		if file.Add(conversation.Mark{Kind: conversation.Offered, At: r.Now, Subject: entry.ID, Detail: step.ID}) == nil {
			text, _ := brief.Block("This error has come up in this project before", []brief.Line{{ID: entry.ID, Text: entry.Text}}, lessonRoom)
			r.addContext(text)
			r.recordBrief(text, step.ID, brief.Item{Memory: brief.Memory{ID: entry.ID}, Why: journal.ForError})
		}
		return
	}
}

// storeLessons reports whether they are safe: in the store, or waiting on disk for it.
func (r *run) storeLessons(lessons []lesson.Lesson) bool {
	batch, _ := json.Marshal(lesson.Batch{Harness: r.Harness.Name, Session: label(r.Event.Session), Command: r.Harness.Command, Lessons: lessons})
	output, err := r.feed(batch, lessonsWait, r.home.dir, handover.Lessons)
	if err != nil {
		r.storeTrouble(err)
		return false
	}
	for line := range strings.Lines(string(output.Stdout)) {
		r.notice(line, strings.TrimSpace(line))
	}
	return true
}
