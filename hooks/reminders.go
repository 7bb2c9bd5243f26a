package hooks

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/brief"
	"worldmodel/internal/conversation"
	"worldmodel/internal/correction/cue"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/handover"
	"worldmodel/internal/journal"
	"worldmodel/internal/terminal"
)

const (
	// A task or reminder comes up once in each of this many conversations.
	maxFirings = 3
	// maxAlarms is how many come up at one event.
	maxAlarms = 5
	wishWait  = 3 * time.Second
)

// hearWishes makes the reminders that the user asks for in a message.
func (r *run) hearWishes() {
	event := r.Event
	if !event.Typed || event.Agent != "" || event.Call.Tool != action.Other || r.home.Store == "" || len(event.Text) > cue.MaxMessage {
		return
	}
	if !strings.Contains(strings.ToLower(event.Text), "remind me") || !strings.Contains(strings.ToLower(cue.Spoken(event.Text)), "remind me") {
		return
	}
	wish := brief.Wish{Text: event.Text, Dir: event.Dir, Harness: r.Harness.Name, Session: label(event.Session), Command: r.Harness.Command, Now: r.Now}
	var made []brief.Granted
	if err := r.askChild(wish, &made, wishWait, r.home.dir, handover.Remind); err != nil {
		r.notice("wish"+r.occasion(), "world-model made no reminder from your message ("+cause(err)+"). Ask again in a moment.")
	}
	var lines []brief.Line
	for _, reminder := range made {
		r.notice(reminder.ID+r.occasion(), reminder.Notice)
		lines = append(lines, reminder.Line)
	}
	if text, count := brief.Block("Reminders just stored for the user, which need nothing from you", lines, r.budget()); count > 0 {
		r.tellModel(text)
	}
}

// firings is the project's record of when tasks and reminders came up.
func (r *run) firings() conversation.File { return conversation.File(r.workingStore(r.home).Fired()) }

// alarmOf changes with a trigger, so that a new one sets the reminder again.
func alarmOf(m brief.Memory) string {
	return fingerprint.Of(m.ID, strconv.FormatInt(m.Due.Unix(), 10), m.Topic, m.File)
}

// firedAlarms has the marks of each alarm, since spent reminders pile up and each prompt asks about all of them.
type firedAlarms map[string][]conversation.Mark

func (r *run) fired() firedAlarms {
	byAlarm := firedAlarms{}
	for mark := range r.firings().Marks().Of(conversation.Fired) {
		byAlarm[mark.Subject] = append(byAlarm[mark.Subject], mark)
	}
	return byAlarm
}

// firingsLeft is 0 also if the memory has come up in this conversation.
func (r *run) firingsLeft(m brief.Memory, fired firedAlarms) int {
	here, seen := fingerprint.Of(r.session()), map[string]bool{}
	for _, mark := range fired[alarmOf(m)] {
		session, occasion, _ := strings.Cut(mark.Detail, " ")
		switch {
		case session == here && occasion == r.occasion() && r.isJustNow(mark):
		case session == here:
			return 0
		default:
			seen[session] = true
		}
	}
	return max(0, maxFirings-len(seen))
}

// topics are those of the tasks and reminders that can still come up.
func (r *run) topics() map[string]string {
	topics, fired := map[string]string{}, sync.OnceValue(r.fired)
	for _, m := range r.published().Agenda {
		if m.Topic != "" && r.Event.Agent == "" && r.firingsLeft(m, fired()) > 0 {
			topics[m.ID] = m.Topic
		}
	}
	return topics
}

// remind brings up what is due, and what a prompt is about.
func (r *run) remind(onTopic map[string][]string) {
	if r.Event.Agent != "" {
		return
	}
	var items []brief.Item
	for _, m := range slices.Backward(r.published().Agenda) {
		words, isOnTopic := onTopic[m.ID]
		switch {
		case !m.Due.IsZero() && !m.Due.After(r.Now):
			items = append(items, brief.Item{Memory: m, Why: journal.OnDue})
		case isOnTopic:
			items = append(items, brief.Item{Memory: m, Why: journal.OnTopic, Words: words})
		case m.Agenda == brief.Reminder && m.Due.IsZero() && m.Topic == "" && m.File == "" && r.given().OpenedAt.After(m.At):
			items = append(items, brief.Item{Memory: m, Why: journal.OnSession})
		}
	}
	r.fire(items)
}

// fire tells the model and the user. It does not count where no user may have seen it: in a subagent or a headless run.
func (r *run) fire(items []brief.Item) {
	if len(items) == 0 {
		return
	}
	fired, counts := r.fired(), r.Event.Agent == "" && !r.Event.Unattended
	items = slices.DeleteFunc(items, func(item brief.Item) bool {
		had, has := r.given().Has[item.ID]
		return r.firingsLeft(item.Memory, fired) == 0 || !counts && has && !had.Why.IsOpening()
	})
	for _, item := range r.tell("Come up now", items[:min(len(items), maxAlarms)]) {
		if r.Event.Agent != "" {
			continue
		}
		text := "world-model " + item.Agenda + ": " + terminal.Flat(item.Text, maxNotice) + " (`" + r.Harness.Command + " done " + terminal.Line(item.ID) + "` ends it)"
		if counts && r.firingsLeft(item.Memory, fired) == 1 {
			text += " It will not come up again; `" + r.Harness.Command + " tasks` still lists it."
		}
		if r.notice(alarmOf(item.Memory), text); counts {
			mark := conversation.Mark{Kind: conversation.Fired, At: r.Now, Subject: alarmOf(item.Memory), Detail: fingerprint.Of(r.session()) + " " + r.occasion()}
			if err := r.firings().Add(mark); err != nil {
				r.storeTrouble(err)
			}
		}
	}
}
