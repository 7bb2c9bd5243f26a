package hooks

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/journal"
	"worldmodel/internal/redact"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

const (
	maxSubject = 200
	// redactAhead is how much is searched for secrets, so that none is cut in half and missed.
	redactAhead = 4096
	maxLabel    = 200
)

func (r *run) recordCall() {
	r.record(r.callID(string(journal.KindCall)), journal.Event{
		Kind: journal.KindCall, Tool: label(r.Event.ToolName), Subject: r.subject(), Failed: r.Event.Failed,
	})
}

func (r *run) recordVerdict(decision string, found []rules.Violation) {
	r.record(r.callID(decision), journal.Event{
		Kind: journal.KindVerdict, Tool: label(r.Event.ToolName), Subject: r.subject(), Decision: decision, Rules: ruleIDs(found),
		Findings: findings(found), Awaits: r.awaited(decision),
	})
}

// findings keeps what `why` needs after a rule has changed or gone. Code that a call adds is left out.
func findings(found []rules.Violation) (kept []journal.Finding) {
	for _, v := range found {
		if len(kept) == maxRulesNamed {
			break
		}
		if slices.ContainsFunc(kept, func(f journal.Finding) bool { return f.Rule == v.Rule.ID }) {
			continue
		}
		source, what := v.Rule.Source, v.What
		source.File = label(source.File)
		if strings.HasPrefix(what, "adds `") {
			what = "adds code that the rule forbids"
		}
		kept = append(kept, journal.Finding{
			Rule: v.Rule.ID, Level: string(v.Rule.Level()), Origin: v.Rule.Origin, Note: recorded(v.Rule.Note),
			Source: source, Message: recorded(v.Rule.Message), Path: recorded(v.Path), Line: v.Line, Found: recorded(what),
		})
	}
	return kept
}

func recorded(text string) string { return terminal.Flat(redact.Text(head(text)), maxSubject) }

// callID takes in the call's content, because some harnesses use an id for more than one call.
func (r *run) callID(what string) string {
	event := r.Event
	return fingerprint.Of(what, event.Session, event.Agent, cmp.Or(event.CallID, r.Payload), event.ToolName, event.Call.Path, head(event.Call.Text))
}

func (r *run) record(id string, event journal.Event) {
	if r.home.Store == "" {
		return
	}
	event.ID, event.At, event.Harness = id, cmp.Or(event.At, r.Now.UTC()), r.Harness.Name
	event.Session, event.Agent = label(r.Event.Session), label(r.Event.Agent)
	r.workingStore(r.home) // makes the store on first use
	if err := journal.Append(r.home.Store, event); err != nil {
		r.storeTrouble(err)
	}
}

// subject is a command's first line or a file's path. An event never holds what a call writes.
func (r *run) subject() string {
	call := r.Event.Call
	subject := call.Path
	switch call.Tool {
	case action.Shell, action.PowerShell:
		subject, _, _ = strings.Cut(strings.TrimSpace(head(call.Text)), "\n")
	case action.Patch:
		_, subject, _ = strings.Cut(head(call.Text), " File: ")
		subject, _, _ = strings.Cut(subject, "\n")
	}
	return recorded(strings.TrimPrefix(subject, r.home.dir+string(filepath.Separator)))
}

func head(text string) string { return text[:min(len(text), redactAhead)] }

func label(text string) string { return text[:min(len(text), maxLabel)] }
