package report

import (
	"strconv"
	"strings"

	"worldmodel/internal/brief"
	"worldmodel/internal/conversation"
	"worldmodel/internal/plural"
	"worldmodel/internal/project"
	"worldmodel/internal/ruleset"
	"worldmodel/internal/ruleview"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

// Line is the status in a few words, with the stops of one conversation if session names it.
// It is asked for many times a minute, so it opens no database and starts no program.
func Line(p project.Project, env project.Env, session string) string {
	const prefix = "world-model: "
	switch {
	case env.Disabled():
		return prefix + "disabled"
	case p.Store.IsPaused():
		return prefix + "paused"
	}
	loaded := ruleset.Glance(p, env)
	parts := []string{plural.Count(len(ruleview.Whole(ruleset.InForce(loaded.Rules()))), "rule")}
	if digest, _ := brief.ReadDigest(p.Store); digest.Total > 0 { // no count is better than a false 0
		parts = append(parts, plural.Count(digest.Total, "memory"))
	}
	if stopped := stopsOf(p.Store, session); stopped != "" {
		parts = append(parts, stopped)
	}
	if waiting := store.Waiting(p.Store); waiting > 0 {
		parts = append(parts, strconv.Itoa(waiting)+" to review")
	}
	if problems := len(loaded.Problems()); problems > 0 {
		parts = append(parts, plural.Count(problems, "problem"))
	}
	return prefix + strings.Join(parts, ", ")
}

func stopsOf(dir project.Store, session string) string {
	const shownID = 24
	calls, rule := map[string]bool{}, ""
	for mark := range conversation.In(dir, session, conversation.Stops).Marks().Of(conversation.Stopped) {
		calls[mark.Detail], rule = true, mark.Subject
	}
	if session == "" || len(calls) == 0 {
		return ""
	}
	return strconv.Itoa(len(calls)) + " stopped (" + terminal.Clip(rule, shownID) + ")"
}
