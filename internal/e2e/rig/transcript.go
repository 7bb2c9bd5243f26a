//go:build e2e

package rig

import (
	"slices"
	"strings"
)

// Kind says on whose behalf a harness called the model.
type Kind string

// The kinds of request.
const (
	Main       Kind = "main"
	Subagent   Kind = "subagent"
	Compaction Kind = "compaction"
	Other      Kind = "other" // such as a request for a title
)

// Request is one call to the model.
type Request struct {
	Turn int // from 0
	Kind Kind
	Text string // every string in the request

	answer *Step
}

// Transcript is what a conversation sent to the model and showed to the user.
type Transcript struct {
	Requests []Request
	Printed  []string // the harness's output, by turn
}

// Opening is the text of the first request of a kind, or "".
func (t Transcript) Opening(kind Kind) string { return t.next(0, kind) }

// AfterCompactions holds, for each compaction, the text of the first request of a kind that followed it.
// A harness may make several requests for one compaction.
func (t Transcript) AfterCompactions(kind Kind) []string {
	var texts []string
	compacted := false
	for _, request := range t.Requests {
		if request.Kind == kind && compacted {
			texts = append(texts, request.Text)
		}
		compacted = request.Kind == Compaction || compacted && request.Kind != kind
	}
	return texts
}

// After is the text of the request that carries a step's result, or "".
func (t Transcript) After(step *Step) string {
	if i := t.asking(step); i >= 0 {
		return t.next(i+1, t.Requests[i].Kind)
	}
	return ""
}

// Told counts the copies of text that came with a step's result. Those that the model already had do not count.
func (t Transcript) Told(step *Step, text string) int {
	if i := t.asking(step); i >= 0 {
		return strings.Count(t.After(step), text) - strings.Count(t.Requests[i].Text, text)
	}
	return 0
}

// Sent reports whether any request held text.
func (t Transcript) Sent(text string) bool {
	return slices.ContainsFunc(t.Requests, func(r Request) bool { return strings.Contains(r.Text, text) })
}

// Shown counts the records in the harness's output that hold text.
func (t Transcript) Shown(text string) (count int) {
	for record := range strings.Lines(strings.Join(t.Printed, "")) {
		if strings.Contains(record, text) {
			count++
		}
	}
	return count
}

// CalledModel reports whether the model had to answer in a turn.
func (t Transcript) CalledModel(turn int) bool {
	return slices.ContainsFunc(t.Requests, func(r Request) bool { return r.Turn == turn && r.Kind == Main })
}

// asking finds the request that the model answered with step.
func (t Transcript) asking(step *Step) int {
	return slices.IndexFunc(t.Requests, func(r Request) bool { return r.answer == step })
}

func (t Transcript) next(from int, kind Kind) string {
	for _, request := range t.Requests[from:] {
		if request.Kind == kind {
			return request.Text
		}
	}
	return ""
}
