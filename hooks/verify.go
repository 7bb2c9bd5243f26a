package hooks

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/aftermath"
	"worldmodel/internal/conversation"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/harness"
	"worldmodel/internal/journal"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

// maxVerified is the most places of one call that are looked at again.
const maxVerified = 20

// warnings is the file of what the conversation, with its subagents, was warned about in this turn.
func (r *run) warnings() conversation.File {
	return conversation.In(r.workingStore(r.home), r.session(), fingerprint.Of(string(conversation.Warned)))
}

func (r *run) warnedMark(v rules.Violation, before aftermath.Before) conversation.Mark {
	return conversation.Mark{Kind: conversation.Warned, At: r.Now, Subject: v.Rule.ID + "\n" + v.Path, Detail: string(before)}
}

// plannedWarnings returns the marks that count once the call has run. A command that was warned about cannot be taken back.
func (r *run) plannedWarnings() (note []conversation.Mark) {
	for _, v := range r.warned {
		isChanged := func(s *share) bool { return s.at == r.home && changesFile(s, v.Path) }
		if len(note) < maxVerified && r.home.Store != "" && slices.ContainsFunc(r.shares, isChanged) {
			note = append(note, r.warnedMark(v, r.worktree(r.home).Before(v.Path)))
		}
	}
	return note
}

func changesFile(s *share, name string) bool {
	for _, change := range s.Changes {
		if !change.Tree && change.Path == filepath.Join(s.at.dir, name) {
			return true
		}
	}
	return false
}

func (r *run) keepWarnings(marks []conversation.Mark) {
	if len(marks) > 0 {
		_ = r.warnings().Add(marks[:min(len(marks), maxVerified)]...) // if this is lost, they are not looked at again
	}
}

// verifyWarnings looks whether what the model was warned about is still in the files. It never asks for another turn.
func (r *run) verifyWarnings() {
	if !r.hasThread() {
		return
	}
	marks := r.warnings().Marks()
	if marks == "" {
		return
	}
	r.warnings().DropMarks()
	worktree, lifted := r.worktree(r.home), r.conversation("").Marks()
	var warned []string
	var left []rules.Violation
	seen := map[string]bool{}
	for mark := range marks.Of(conversation.Warned) {
		id, name, _ := strings.Cut(mark.Subject, "\n")
		if seen[mark.Subject] || lifted.Allows(id) {
			continue
		}
		seen[mark.Subject] = true // the first mark has the file as it was before them all
		if remains, sure := worktree.Remains(id, name, aftermath.Before(mark.Detail)); sure {
			warned, left = append(warned, id), append(left, remains...)
		}
	}
	slices.Sort(warned)
	turn, unfixed := fingerprint.Of(string(marks)), ruleIDs(left)
	if fixed := slices.DeleteFunc(slices.Compact(warned), func(id string) bool { return slices.Contains(unfixed, id) }); len(fixed) > 0 {
		r.record(fingerprint.Of("fixed", turn), journal.Event{Kind: journal.KindVerdict, Decision: "fixed", Rules: fixed})
	}
	if len(left) > 0 {
		r.record(fingerprint.Of("unfixed", turn), journal.Event{Kind: journal.KindVerdict, Decision: "unfixed", Rules: unfixed, Findings: findings(left)})
		r.reportUnfixed(turn, left)
	}
}

func (r *run) reportUnfixed(turn string, left []rules.Violation) {
	if r.Event.Kind == harness.End {
		return
	}
	var places []string
	for _, v := range left[:min(len(left), maxPlacesNamed)] {
		where := whereIs(v)
		places = append(places, terminal.Flat(where+" (rule "+v.Rule.ID+": "+v.Rule.Message, maxPlace)+")")
	}
	list := strings.Join(places, "; ")
	if more := len(left) - len(places); more > 0 {
		list += "; and " + strconv.Itoa(more) + " more"
	}
	r.notice("unfixed "+turn, "world-model: the agent was warned in this turn, and has not fixed "+list+".")
	text := "world-model: what you were warned about in your last turn was still there at its end: " + list + ". Fix it unless the user wants it so."
	if !r.Event.Shows {
		text += " Tell the user once, in a line."
	}
	r.update(func(state *conversation.State) { state.Held = append(state.Held[:min(len(state.Held), maxHeld)], text) })
}
