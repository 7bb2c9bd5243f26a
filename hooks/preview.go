package hooks

import (
	"worldmodel/internal/action"
	"worldmodel/internal/harness"
	"worldmodel/internal/rules"
)

// Preview returns what a call would break, strongest first, in a conversation that has just started in call.Dir, and
// what the user would be told besides. Of the invocation it needs Env, Now and Core. Nothing is run, and no verdict
// is recorded.
func Preview(invocation harness.Invocation, call action.Call) (found []rules.Violation, notices []string) {
	invocation.Harness = &harness.Harness{}
	invocation.Event = harness.Event{Kind: harness.BeforeTool, Name: "why", Session: "why", Dir: call.Dir, Call: call}
	invocation.WorkDir = func() (string, error) { return call.Dir, nil }
	r := &run{Invocation: invocation}
	r.home = r.findHome()
	at := r.byLevel(r.violations(), r.conversation("").Marks())
	for _, level := range rules.Levels() {
		found = append(found, at[level]...)
	}
	for _, notice := range r.notices {
		notices = append(notices, notice.text)
	}
	return found, notices
}
