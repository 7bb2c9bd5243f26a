package mine

import (
	"slices"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/correction"
	"worldmodel/internal/transcript"
)

// window is the agent's last calls, oldest first: those that a correction may be about.
type window []placedStep

type placedStep struct {
	conversation.Step
	row transcript.Position
}

func (w *window) follow(row transcript.Row, entry transcript.Entry) {
	at := slices.IndexFunc(*w, func(step placedStep) bool { return step.ID == entry.CallID && step.ID != "" })
	switch {
	case entry.Who == transcript.Call && entry.Call.Tool != action.Other:
		step := conversation.Step{ID: entry.CallID, At: row.At, Call: entry.Call}
		*w = append(slices.Delete(*w, 0, max(0, len(*w)+1-correction.RecentSteps)), placedStep{step.Kept(), row.Start})
	case entry.Who == transcript.Result && at >= 0:
		(*w)[at].Failed = entry.Failed
	}
}

// before returns the steps that the user's words are about. A reason for a rejection is about that call alone.
func (w window) before(said transcript.Entry) (steps []conversation.Step) {
	for _, step := range w {
		if said.CallID == "" || said.CallID == step.ID {
			steps = append(steps, step.Step)
		}
	}
	return steps
}

// start is where reading has to begin to arrive at this window after the row.
func (w window) start(row transcript.Row) transcript.Position {
	first := row.Start
	for _, step := range w {
		if step.row.Offset < first.Offset {
			first = step.row
		}
	}
	return first
}
