package correction

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/consult"
	"worldmodel/internal/conversation"
	"worldmodel/internal/correction/cue"
	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleset"
	"worldmodel/internal/terminal"
	"worldmodel/internal/transcript"
)

// Teach reads a message of a running conversation, and stores what it teaches. Of any other message it writes nothing,
// unless the user has set a model to read it.
func Teach(ctx context.Context, p project.Project, env project.Env, request cue.Request) (cue.Reply, error) {
	steps := conversation.File(request.Conversation).Steps(RecentSteps)
	if len(steps) > 0 { // the same words after another mistake are another occasion
		request.Occasion += steps[len(steps)-1].ID
	}
	setting := Setting{Root: p.Root, Rejected: request.Rejected != nil}
	if setting.Rejected {
		steps = []conversation.Step{{Call: *request.Rejected}}
	} else if step, ok := unrecordedStep(request, steps); ok {
		steps, setting.Interrupted = append(steps, step), true
	}
	reading := Read(request.Text, steps, setting)
	var reply cue.Reply
	if len(reading.Unread) > 0 {
		if err := consult.Enqueue(p, env, strings.Join(reading.Unread, " "), steps, occasionOf(request, learned.Evidence{})); err != nil {
			reply.Lines = append(reply.Lines, "world-model could not keep this for the optional model ("+err.Error()+"). Run `world-model doctor`.")
		}
	}
	if len(reading.Drafts)+len(reading.Facts)+len(reading.Permits) == 0 {
		return reply, nil
	}
	var inForce []rules.Rule
	if len(reading.Permits) > 0 {
		consult.NoteChangeOfMind(p.Store)
		inForce = ruleset.InForce(ruleset.Load(ctx, p, env).Rules())
	}
	outcomes, err := learn.Apply(ctx, p, env, reading.teaching(request, inForce))
	var settled []string
	for _, outcome := range outcomes {
		if line := outcome.Announcement(request.Command); line != "" {
			reply.Lines = append(reply.Lines, line)
		}
		if settled = append(settled, outcome.ID); outcome.Kind == learn.Learned || outcome.Kind == learn.Strengthened {
			reply.Taught = append(reply.Taught, outcome.ID)
		}
	}
	lift(&reply, reading.Permits, request, slices.DeleteFunc(inForce, func(rule rules.Rule) bool { return slices.Contains(settled, rule.ID) }))
	return reply, err
}

// unrecordedStep returns the agent's last call if it left no step: it was refused without a reason, denied, or made during a pause.
func unrecordedStep(request cue.Request, steps []conversation.Step) (conversation.Step, bool) {
	last := conversation.Step{Call: transcript.LastCall(request.Harness, request.Transcript)}.Kept()
	return last, last.Call.Tool != action.Other && !slices.ContainsFunc(steps, func(step conversation.Step) bool {
		// A transcript spells an edit in its own way.
		return step.Call.Tool == last.Call.Tool && step.Call.Path == last.Call.Path && (!step.IsCommand() || step.Call.Text == last.Call.Text)
	})
}

func (r Reading) teaching(request cue.Request, inForce []rules.Rule) learn.Teaching {
	t := learn.Teaching{Who: request.Harness, Drafts: r.Drafts}
	for i := range t.Drafts {
		t.Drafts[i].Evidence = occasionOf(request, t.Drafts[i].Evidence)
	}
	for _, text := range r.Facts {
		t.Facts = append(t.Facts, memory.Memory{
			Text: text, AssertedBy: request.Harness, Confirmer: "user",
			Evidence: []memory.Evidence{{Session: request.Session, File: request.Transcript, Line: nextLine(request.Transcript)}},
		})
	}
	for _, rule := range inForce {
		if at := slices.IndexFunc(r.Permits, func(p Permit) bool { return p.Retires(rule) }); at >= 0 {
			t.Retirements = append(t.Retirements, learn.Retirement{ID: rule.ID, Why: "the user said: " + r.Permits[at].Quote})
		}
	}
	return t
}

func occasionOf(request cue.Request, e learned.Evidence) learned.Evidence {
	e.Occasion, e.Harness, e.Session = request.Occasion, request.Harness, request.Session
	e.Transcript, e.Line = request.Transcript, nextLine(request.Transcript)
	return e
}

const maxShownMessage = 120

// lift names the rules that the permits take away for this conversation. A written rule takes the user's command,
// unless it only pushes back, as a learned one does that was shared or promoted.
func lift(reply *cue.Reply, permits []Permit, request cue.Request, inForce []rules.Rule) {
	var seen []string
	for _, rule := range inForce {
		allows := func(p Permit) bool { return p.Allows(rule) || p.Stopped && slices.Contains(request.Stopped, rule.ID) }
		if slices.Contains(seen, rule.ID) || !slices.ContainsFunc(permits, allows) {
			continue
		}
		seen = append(seen, rule.ID)
		quoted := `"` + terminal.Flat(rule.Message, maxShownMessage) + `"`
		if slices.ContainsFunc(inForce, func(other rules.Rule) bool {
			return other.ID == rule.ID && other.Origin == rules.Written && other.Level() != rules.Pushback
		}) {
			reply.Lines = append(reply.Lines, "world-model keeps the written rule "+quoted+". To lift it for this conversation: "+request.Command+" allow "+rule.ID)
		} else {
			reply.Lines = append(reply.Lines, "world-model lifted the rule "+quoted+" for this conversation only.")
			reply.Lifted = append(reply.Lifted, rule.ID)
		}
	}
}

// maxCounted is the largest transcript whose lines are counted while a prompt waits.
const maxCounted = 64 << 20

// nextLine returns where a transcript goes on, since a harness writes a message down after its hooks have run. It is 0 if unknown.
func nextLine(path string) int {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxCounted {
		return 0
	}
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	lines, buffer := 1, make([]byte, 64<<10)
	for reader := io.LimitReader(file, maxCounted); err == nil; {
		var n int
		n, err = reader.Read(buffer)
		lines += bytes.Count(buffer[:n], []byte{'\n'})
	}
	return lines
}
