package hooks

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/conversation"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/harness"
	"worldmodel/internal/rules"
)

// isRepeat reports whether the model was denied this very call, over each of these rules, and has made it again.
// Another way to the same end is not a repeat: it is how a model works around a rule without having weighed it.
func (r *run) isRepeat(found []rules.Violation, marks conversation.Marks) bool {
	unheard, key, id := ruleIDs(found), r.callKey(), r.occurrence()
	var compacted time.Time
	marks = marks.AsOf(r.Now)
	for mark := range marks.Of(conversation.Forgot) {
		if mark.Subject == fingerprint.Of(r.Event.Agent) {
			compacted = mark.At
		}
	}
	for mark := range marks.Of(conversation.PushedBack) {
		occurrence, ids, _ := strings.Cut(mark.Detail, " ")
		if isTwin := occurrence == id && r.isJustNow(mark); mark.Subject == key && !isTwin && mark.At.After(compacted) {
			heard := strings.Fields(ids)
			unheard = slices.DeleteFunc(unheard, func(id string) bool { return slices.Contains(heard, id) })
		}
	}
	return len(unheard) == 0
}

// pushBack denies a call once. If that cannot be noted, the denial would never end, so the model is only told.
func (r *run) pushBack(found []rules.Violation) {
	detail := r.occurrence() + " " + strings.Join(ruleIDs(found), " ")
	if err := r.conversation("").Add(conversation.Mark{Kind: conversation.PushedBack, At: r.Now, Subject: r.callKey(), Detail: detail}); err != nil {
		r.warn(found)
		return
	}
	r.decide(harness.Deny, pushback(found), found)
}

// renewPushbacks follows a compaction: a model that makes a denied call again may now just have forgotten the denial.
func (r *run) renewPushbacks() {
	file := r.conversation("")
	for range file.Marks().Of(conversation.PushedBack) {
		_ = file.Add(conversation.Mark{Kind: conversation.Forgot, At: r.Now, Subject: fingerprint.Of(r.Event.Agent)}) // if this is lost, a repeat gets its way
		return
	}
}

// giveWay answers a repeated call: the user decides where they can be asked, and elsewhere it runs.
func (r *run) giveWay(found []rules.Violation) {
	if r.canAsk() {
		r.noteAsked(found)
		r.decide(harness.Ask, questionOnRepeat(found), found)
		return
	}
	_ = r.conversation("").Add(conversation.Mark{Kind: conversation.GaveWay, At: r.Now}) // if this is lost, it costs one more pushback
	r.recordVerdict("repeat", found)
	if r.Harness.Can.Notify {
		r.notice("repeat "+strings.Join(ruleIDs(found), " "), noticeOfRepeat(found[0].Rule, r.Harness.Command))
	}
}

// justGaveWay reports whether a repeated call was let through a moment ago, of which this one may be a second report.
func (r *run) justGaveWay(marks conversation.Marks) bool {
	for mark := range marks.Of(conversation.GaveWay) {
		if r.isJustNow(mark) {
			return true
		}
	}
	return false
}

func (r *run) noteAsked(found []rules.Violation) {
	if len(found) > 0 { // if this is lost, the user is asked once more
		_ = r.conversation("").Add(conversation.Mark{Kind: conversation.Asked, At: r.Now, Subject: r.occurrence(), Detail: strings.Join(ruleIDs(found), " ")})
	}
}

// keepYes lifts the rules over which the user was asked about a call, now that it has run.
func (r *run) keepYes() {
	if !r.canAsk() || r.isIdleOutsideProjects() {
		return
	}
	file := r.conversation("")
	for mark := range file.Marks().Of(conversation.Asked) {
		if mark.Subject != r.occurrence() {
			continue
		}
		for id := range strings.FieldsSeq(mark.Detail) {
			_ = file.Add(conversation.Mark{Kind: conversation.Allowed, At: r.Now, Subject: id}) // as above
		}
	}
}

// isJustNow reports whether a mark may be from another hook that has fired for this same event.
func (r *run) isJustNow(mark conversation.Mark) bool {
	return r.Now.Sub(mark.At).Abs() < conversation.TwinWindow
}

// callKey is the same for calls of one model context that do the same thing in the same words.
func (r *run) callKey() string {
	call := r.Event.Call
	parts := []string{r.Event.Agent, string(rune(call.Tool)), call.Path, strings.TrimSpace(call.Text)}
	for _, edit := range call.Edits {
		parts = append(parts, edit.Old, edit.New)
	}
	return fingerprint.Of(parts...)
}

// occurrence is the same before and after one call, and for a hook that fires twice.
func (r *run) occurrence() string {
	return fingerprint.Of(r.Event.Agent, cmp.Or(r.Event.CallID, r.Payload))
}
