package hooks

import (
	"errors"
	"slices"

	"worldmodel/internal/action"
	"worldmodel/internal/config"
	"worldmodel/internal/conversation"
	"worldmodel/internal/foresee"
	"worldmodel/internal/harness"
	"worldmodel/internal/rules"
)

// guard judges a call before it runs.
func (r *run) guard() {
	found := r.violations()
	if len(found) == 0 {
		return
	}
	marks := r.conversation("").Marks()
	var blocks, asks, warnings []rules.Violation
	for _, violation := range found {
		switch level := violation.Rule.Level(); {
		case marks.Has(conversation.Allowed, violation.Rule.ID):
		case level == rules.Block:
			blocks = append(blocks, violation)
		case level == rules.Ask:
			asks = append(asks, violation)
		default:
			warnings = append(warnings, violation)
		}
	}
	switch {
	case len(blocks) > 0:
		r.decide(harness.Deny, denial(append(blocks, asks...)), append(blocks, asks...))
	case len(asks) > 0:
		r.ask(asks)
	}
	if len(warnings) > 0 && r.reply.Decision != harness.Deny && !r.Event.Repeats {
		r.tellModel(warning(warnings))
		r.recordVerdict("warn", warnings)
	}
}

func (r *run) violations() []rules.Violation {
	call := r.Event.Call
	if call.Tool == action.Other {
		return nil
	}
	call.Dir = r.Event.Dir
	foreseen, err := foresee.Action(call, r.Env)

	var found []rules.Violation
	seen := map[spot]bool{}
	for _, share := range r.split(foreseen) {
		if share.at != r.home && share.at.Store.IsPaused() {
			continue
		}
		for _, violation := range r.rules(share.at).Rules.Check(share.Action, rules.Scope{Root: share.at.dir, Home: r.Env.Home()}) {
			if at := (spot{violation.Rule.ID, violation.Rule.Source, violation.Path, violation.What, violation.Line}); !seen[at] {
				seen[at], found = true, append(found, violation)
			}
		}
	}
	if errors.Is(err, foresee.ErrLimit) && r.rules(r.home).Rules.Len() > 0 {
		r.fault(err)
	}
	return found
}

// spot is the same for a violation that is found twice: through a link, or by the user's rules in two projects.
type spot struct {
	rule       string
	source     rules.Source
	path, what string
	line       int
}

func (r *run) ask(found []rules.Violation) {
	can := r.Harness.Can
	switch {
	case can.Ask && !r.Event.Unattended:
		r.decide(harness.Ask, question(found), found)
	case can.Defer && r.rules(r.home).Config.HeadlessAsk == config.Defer:
		r.decide(harness.Defer, question(found), found)
	default:
		r.decide(harness.Deny, denialUntilAsked(found, r.Harness.Command), found)
	}
}

func (r *run) decide(decision harness.Decision, reason string, found []rules.Violation) {
	r.reply.Decision, r.reply.Reason = decision, reason
	r.recordVerdict(string(decision), found)
}

// tellModel says text now and, where that is not known to arrive, again at the next event from which it will.
func (r *run) tellModel(text string) {
	r.addContext(text)
	if r.Event.Carries {
		return
	}
	_ = r.conversation(r.Event.Agent).Update(func(state *conversation.State) { // it has been said once already
		if !slices.Contains(state.Held, text) && len(state.Held) < maxHeld {
			state.Held = append(state.Held, text)
		}
	})
}

// maxHeld keeps held warnings well under any harness's cap.
const maxHeld = 2

func (r *run) addContext(text string) {
	if r.reply.Context != "" && text != "" {
		r.reply.Context += "\n\n"
	}
	r.reply.Context += text
}
