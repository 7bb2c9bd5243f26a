package oldtools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/correction"
	"worldmodel/internal/edits"
	"worldmodel/internal/foresee"
	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/oldrecord"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleset"
	"worldmodel/internal/source"
	"worldmodel/internal/terminal"
)

const (
	maxDrafts = 3
	// A longer text is only logged.
	maxCorrected = 256 << 10
	maxReasoning = 4 << 10
	// exceptions are words by which a correction holds only where it was made.
	exceptions = "this once|this time|this one|this case|this file|this function|just here|only here|here only|for now|one-off|temporar"
)

type correctionInput struct {
	Session    string          `json:"session_id"`
	Action     json.RawMessage `json:"claude_action" about:"What you did: file_path and content, or command"`
	Correction json.RawMessage `json:"user_correction" about:"What the user made of it: content, or command"`
	Reasoning  string          `json:"reasoning,omitempty" default:"\"\"" about:"Why, in the user's words if there are any"`
}

type corrected struct {
	ID      string `json:"constraint_id"`
	Pattern struct {
		Rule        string `json:"rule"`
		Type        string `json:"type"`
		Description string `json:"description"`
	} `json:"learned_pattern"`
	noted
}

// pair is what an agent wrote or ran, and what the user wanted.
type pair struct {
	file                  string // "" for a command, and for code whose file is not given
	isCommand             bool
	before, after, reason string
}

func (c call) pairOf(in correctionInput) (p pair, err error) {
	text := func(object json.RawMessage) string {
		return oldrecord.Member(object, "content", "new_string", "command", "code", "text", "summary", "description")
	}
	p = pair{before: text(in.Action), after: text(in.Correction), reason: strings.TrimSpace(in.Reasoning)}
	if path := cmp.Or(oldrecord.Member(in.Action, "file_path", "file", "path"), oldrecord.Member(in.Correction, "file_path", "file", "path")); path != "" {
		p.file, err = c.file(path)
	}
	tool := strings.ToLower(oldrecord.Member(in.Action, "tool", "tool_name"))
	p.isCommand = oldrecord.Member(in.Action, "command") != "" || source.Listed("bash shell exec_command", tool)
	if isSentence(p.after) {
		p.after, p.reason = "", strings.TrimSpace(strings.TrimRight(p.after, ". \n")+". "+p.reason)
	} else if p.after == "" && gjson.GetBytes(in.Correction, "content").Type != gjson.String {
		p.after = action.Unknown // which is not to say that it was deleted
	}
	if err == nil && p.before+p.reason == "" {
		err = errors.New("there is nothing to learn from; give content or command in claude_action and user_correction, or give reasoning")
	}
	return p, err
}

// isSentence tells words about a correction from the corrected code.
func isSentence(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	return len(words) >= 3 && !strings.ContainsAny(text, "{};=\n") && source.Listed("never don't dont do please always avoid stop no no, prefer we use", words[0])
}

func (p pair) call(root, text string) action.Call {
	if p.isCommand {
		return action.Call{Tool: action.Shell, Dir: root, Text: text}
	}
	return action.Call{Tool: action.Write, Dir: root, Path: cmp.Or(p.file, "file"), Text: text}
}

// breaks returns the rules that stop a text in the pair's place, whatever the file holds now.
func (c call) breaks(p pair, text string, all ...rules.Rule) []rules.Violation {
	done := action.Action{Changes: []action.Change{{Path: c.absolute(cmp.Or(p.file, "file")), Existed: true, After: text, Partial: true}}}
	if p.isCommand {
		done, _ = foresee.Action(p.call(c.project.Root, text), c.env) // what does not parse breaks nothing
	}
	return rules.NewSet(all).Check(done, c.scope())
}

// inferred returns the rules that the reason states, or else those that the two texts show. Each stops the one, and not the other.
func (c call) inferred(ctx context.Context, p pair) []rules.Rule {
	reason := strings.ToLower(p.reason)
	if max(len(p.before), len(p.after)) > maxCorrected || len(reason) > maxReasoning || p.before == "" ||
		slices.ContainsFunc(strings.Split(exceptions, "|"), func(words string) bool { return strings.Contains(reason, words) }) {
		return nil
	}
	var found []rules.Rule
	step := conversation.Step{At: c.now, Call: p.call(c.project.Root, p.before)}.Kept()
	for _, draft := range correction.Read(p.reason, []conversation.Step{step}, correction.Setting{Root: c.project.Root}).Drafts {
		if draft.Doubt == "" {
			found = append(found, draft.Rule)
		}
	}
	isUnsound := func(r rules.Rule) bool {
		r.ID = "draft"
		return r.IsAdvice() || r.Validate() != nil || len(c.breaks(p, p.before, r)) == 0 || p.isReplaced() && len(c.breaks(p, p.after, r)) > 0
	}
	if found = slices.DeleteFunc(found, isUnsound); len(found) == 0 && !p.isCommand && p.after != action.Unknown && (p.after != "" || !isSentence(p.reason)) {
		found = slices.DeleteFunc(edits.Infer(ctx, c.project, p.file, p.before, p.after), isUnsound)
		for i := range found {
			found[i].Message = strings.TrimSpace(found[i].Message + " " + p.reason)
		}
	}
	return found[:min(len(found), maxDrafts)]
}

func (p pair) isReplaced() bool { return p.after != "" && p.after != action.Unknown }

// advice is for the pair's own file, since nothing says that it holds elsewhere.
func (p pair) advice() (rule rules.Rule) {
	const quoted = 80
	quote := func(text string) string { return "`" + terminal.Flat(short(text), quoted) + "`" }
	switch {
	case p.before == "":
	case p.isReplaced():
		rule.Message = "The user changed " + quote(p.before) + " to " + quote(p.after) + "."
	default:
		rule.Message = "The user did not want " + quote(p.before) + "."
	}
	if rule.Message = strings.TrimSpace(rule.Message + " " + p.reason); p.file != "" {
		rule.Paths = []string{oldrecord.LiteralGlob(p.file)}
	}
	return rule
}

func (c call) recordCorrection(ctx context.Context, in correctionInput) (out corrected, err error) {
	p, err := c.pairOf(in)
	if err != nil {
		return out, err
	}
	outcomes, refusal := c.learnFrom(ctx, p, in.Session)
	decision := oldrecord.Decision{
		Session: in.Session, Type: oldrecord.Correction, Tool: "UserEdit", File: oldrecord.Text(p.file),
		Proposal: in.Action, Correction: in.Correction, Reasoning: oldrecord.Text(in.Reasoning),
	}
	if len(outcomes) > 0 {
		decision.Rule = outcomes[0].ID
	} else {
		decision.Rule = "none" // so that what the gate refused is not briefed as a decision
	}
	if _, err := oldrecord.LogDecision(ctx, c.project.Store, memory.ByMCP, decision); err != nil {
		return out, err
	}
	if len(outcomes) == 0 {
		return out, fmt.Errorf("the correction is in the decision log, but gave no rule: %w", refusal)
	}
	book, err := c.rulebook(ctx)
	first := book.constraint(outcomes[0].Rule)
	out.ID, out.Pattern.Rule, out.Pattern.Type, out.Pattern.Description = first.ID, first.Name, first.Type, first.Description
	for _, outcome := range outcomes {
		switch {
		case outcome.Kind == learn.Known:
			out.note("The rule " + outcome.ID + " says so already. Only the user can make it stricter.")
			err = cmp.Or(err, c.countHits(outcome.ID))
		case outcome.Kind == learn.Queued:
			out.note("It waits for the user's review, because " + outcome.Why + ".")
		case outcome.Rule.IsAdvice():
			out.note("No safe pattern could be made of it, so it is advice, which stops nothing.")
		}
		out.note(outcome.Announcement("world-model"))
	}
	return out, err
}

func (c call) learnFrom(ctx context.Context, p pair, session string) (outcomes []learn.Outcome, refusal error) {
	all := ruleset.Load(ctx, c.project, c.env).Rules()
	draft := learn.Draft{Evidence: learned.Evidence{Occasion: "reported by an agent", Harness: memory.ByMCP, Session: session, Quote: p.reason, File: p.file, Before: p.before}}
	inForce := ruleset.InForce(all)
	anyway := c.breaks(p, p.before, inForce...)
	if p.isReplaced() {
		draft.Evidence.After = p.after
		// With both in force, the agent would have no way left.
		for _, v := range c.breaks(p, p.after, inForce...) {
			if !slices.ContainsFunc(anyway, func(other rules.Violation) bool { return other.Rule.ID == v.Rule.ID }) {
				draft.Doubt = "it asks for what the rule " + v.Rule.ID + " forbids"
			}
		}
	}
	offer := func(rule rules.Rule) {
		draft.Rule = rule
		outcome, err := learn.Offer(ctx, c.project, c.env, draft, all)
		if err == nil && outcome.Kind == learn.Postponed {
			err = errors.New("the store cannot be written just now (" + outcome.Why + "); the rule is kept on disk until it can")
		}
		if refusal = err; err == nil {
			outcomes = append(outcomes, outcome)
		}
	}
	for _, rule := range c.inferred(ctx, p) {
		// One correction is no reason to widen a rule that has covered it.
		if at := slices.IndexFunc(anyway, func(v rules.Violation) bool { return v.What == c.breaks(p, p.before, rule)[0].What }); at >= 0 {
			outcomes = append(outcomes, learn.Outcome{Kind: learn.Known, ID: anyway[at].Rule.ID, Rule: anyway[at].Rule})
			continue
		}
		rule.Good = slices.DeleteFunc(rule.Good, func(text string) bool { return text == "" })
		offer(rule)
	}
	if len(outcomes) == 0 && (refusal == nil || errors.Is(refusal, learn.ErrUnsound)) {
		offer(p.advice())
	}
	return outcomes, refusal
}
