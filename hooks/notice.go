package hooks

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/faults"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/harness"
	"worldmodel/internal/redact"
	"worldmodel/internal/terminal"
)

const maxNotice = 400

// notice is something that the user hears once in a conversation.
type notice struct {
	subject string // notices with one subject count as one
	text    string
}

func (r *run) notice(subject, text string) {
	if !slices.ContainsFunc(r.notices, func(n notice) bool { return n.subject == subject }) {
		r.notices = append(r.notices, notice{subject, text})
	}
}

// fault is for what doctor could not find out afterwards by itself.
func (r *run) fault(err error) {
	if r.home == nil {
		return
	}
	r.recordFault(err)
	if errors.Is(err, action.ErrLimit) {
		r.notice("limit", "world-model could not check all of a call, and let the rest through ("+cause(err)+").")
	} else {
		r.notice("fault", "world-model let a call go on without its usual checks: "+cause(err)+". Run `world-model doctor`.")
	}
}

// recordFault goes with a notice, which is the other way for a fault to be heard of.
func (r *run) recordFault(err error) {
	if r.Env.Debugs() {
		faults.Trace(r.workingStore(r.home), r.Now, "fault: "+err.Error())
	}
	if store := r.workingStore(r.home); store != "" {
		_ = faults.Record(store, faults.Fault{At: r.Now, Harness: r.Harness.Name, Event: r.Event.Name, Text: err.Error(), Limit: errors.Is(err, action.ErrLimit)})
	}
}

func (r *run) storeTrouble(err error) {
	text := "world-model cannot use its store (" + cause(err) + "). Rules still apply."
	if !strings.Contains(text, "`world-model doctor") { // the store's own errors name their fix
		text += " Run `world-model doctor`."
	}
	r.notice("store", text)
}

func (r *run) ruleProblems(problems []string) {
	if len(problems) == 0 {
		return
	}
	text := "world-model: " + terminal.Flat(problems[0], maxNotice)
	if len(problems) > 1 {
		text += " (and " + strconv.Itoa(len(problems)-1) + " more)"
	}
	// A problem that an edit has only moved to another line is no news.
	unnumbered := strings.FieldsFunc(strings.Join(problems, "\n"), func(r rune) bool { return '0' <= r && r <= '9' })
	r.notice(fingerprint.Of(unnumbered...), text+". The other rules still apply; see `world-model doctor`.")
}

func cause(err error) string {
	return terminal.Flat(redact.Text(err.Error()), maxNotice)
}

// giveNotices passes on those that the user has not had. One that this event cannot deliver comes up again at a later one.
func (r *run) giveNotices() {
	relayed := !r.Harness.Can.Notify && (r.Event.Carries || r.Event.Kind == harness.BeforeTool)
	if len(r.notices) == 0 || r.reply.Answer != "" || !r.Event.Shows && !relayed {
		return
	}
	var news []string
	err := r.conversation("").Update(func(state *conversation.State) {
		for _, notice := range r.notices {
			if !slices.Contains(state.Noticed, notice.subject) {
				state.Noticed, news = append(state.Noticed, notice.subject), append(news, notice.text)
			}
		}
	})
	// With nowhere to note that it was said, it is said only at a start, and with the fate of a correction, which come once.
	if len(news) == 0 || err != nil && r.Event.Kind != harness.Start && !r.corrected {
		return
	}
	if r.Event.Shows {
		r.reply.Notice = strings.Join(news, "\n")
	} else {
		r.tellModel("Tell the user once, in a line: " + terminal.Flat(strings.Join(news, " "), 2*maxNotice))
	}
}
