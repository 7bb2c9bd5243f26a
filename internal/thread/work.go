// Package thread follows a conversation's work: the user's conditions, the files that it changed, what fails and what cured it.
// Tool events only append steps. Those are read here, at events that can afford it. docs/reference/briefs.md describes the result.
package thread

import (
	"cmp"
	"slices"
	"time"

	"worldmodel/internal/condition"
	"worldmodel/internal/conversation"
	"worldmodel/internal/journal"
	"worldmodel/internal/lesson"
	"worldmodel/internal/outcome"
)

const (
	maxFiles    = 200
	maxFailures = 10
	// patience is how many other commands may run before one that failed, and is no check, counts as given up.
	patience = 10
)

// Work is where one conversation stands, with its subagents. Its paths are absolute.
type Work struct {
	Root   string    `json:"root"` // of the worktree
	Host   Host      `json:"host,omitzero"`
	Phase  Phase     `json:"phase,omitempty"`
	At     time.Time `json:"at"`               // of its last event
	Read   int64     `json:"read,omitempty"`   // how many bytes of its steps have been taken in
	Worked bool      `json:"worked,omitempty"` // it changed a file, or ran a check

	Conditions condition.Set `json:"conditions,omitzero"`
	Files      []string      `json:"files,omitempty"` // the one changed last comes last
	Failures   []failure     `json:"failures,omitempty"`
	// Compacted is the state at the last compaction, for a harness that takes the whole brief with each prompt.
	Compacted *State `json:"compacted,omitempty"`

	Passed         []string        `json:"passed,omitempty"`  // hashes of commands
	Lessons        []lesson.Lesson `json:"lessons,omitempty"` // that wait to be stored
	Learned        int             `json:"learned,omitempty"`
	LearnedByEdits int             `json:"learned_by_edits,omitempty"`

	Untested []journal.Edit  `json:"untested,omitempty"`
	Recorded int             `json:"recorded,omitempty"` // how many of its files the store has been told of
	Runs     []journal.Event `json:"-"`                  // of tests, among the steps just taken in
}

// Phase says how far a conversation has got. The zero value is before its first prompt.
type Phase string

// The phases.
const (
	Busy  Phase = "busy"
	Idle  Phase = "idle"
	Ended Phase = "ended"
)

// failure is a command that has not passed since it failed.
type failure struct {
	Parts  []part   `json:"parts"` // any of which may be at fault
	Runner string   `json:"runner,omitempty"`
	Tests  []string `json:"tests,omitempty"`
	Errors []string `json:"errors,omitempty"`
	Age    int      `json:"age,omitempty"` // in commands
	episode
}

// run is a step that ran a command line.
type run struct {
	conversation.Step
	line
}

// Take reads steps, oldest first. For one whose end the harness did not report, failed looks that up.
func (w *Work) Take(steps []conversation.Step, failed func(conversation.Step) bool) {
	for _, step := range steps {
		if step.At.After(w.At) {
			w.At = step.At
		}
		r := run{Step: step}
		if step.IsCommand() && !step.Outcome.Stopped && !OnlyLooks(step.Call.Text) {
			r.line = readLine(step.Call.Text, step.Call.Dir)
		}
		w.changed(r)
		if len(r.parts) == 0 {
			continue
		}
		if step.Transcript != "" && (len(w.Failures) > 0 || r.parts[len(r.parts)-1].runner() != "" && r.Outcome.Tests == "") {
			r.Failed = failed(step)
		}
		w.ran(r)
	}
}

func (w *Work) changed(r run) {
	for _, path := range r.Changed {
		if len(r.parts) == 0 { // otherwise it is the command that counts
			for i := range w.Failures {
				w.Failures[i].edited(path, slices.Contains(w.Files, path))
			}
		}
		w.untested(path, r.ID)
		w.Files, w.Worked = append(slices.DeleteFunc(w.Files, func(known string) bool { return known == path }), path), true
	}
	w.Files = w.Files[max(0, len(w.Files)-maxFiles):]
}

func (w *Work) ran(r run) {
	for i := range w.Failures {
		w.Failures[i].Age++
	}
	w.Failures = slices.DeleteFunc(w.Failures, func(f failure) bool { return f.Age > patience && !f.isCheck() })
	w.Worked = w.Worked || r.Outcome.Tests != "" || slices.ContainsFunc(r.parts, part.isCheck)
	verdict := r.verdict()
	w.tested(r, verdict)
	switch verdict {
	case outcome.Failed:
		w.failed(r)
	case outcome.Passed:
		w.passed(r)
		w.notePass(r.parts)
	default: // it may have been the cure, and nobody knows
		for i := range w.Failures {
			if slices.ContainsFunc(r.parts, func(p part) bool { return !p.isCheck() }) {
				w.Failures[i].Sign = ""
			}
		}
	}
}

// verdict is "" where a filter has hidden how the command ended.
func (r run) verdict() outcome.Verdict {
	tested := r.Outcome.Tests
	switch {
	case tested == outcome.Failed && (r.Failed || r.masked), r.Failed && !r.masked:
		return outcome.Failed
	case !r.masked:
		return outcome.Passed
	case tested == outcome.Passed && (!r.cut || r.Outcome.Runner != "go" && r.Outcome.Runner != "cargo"): // those two sum up each package apart
		return outcome.Passed
	case r.Outcome.Alarmed && len(r.Outcome.Errors) > 0:
		return outcome.Failed
	case r.cut || r.Failed || r.Outcome.Alarmed || slices.ContainsFunc(r.parts, func(p part) bool { return p.names(testWords) }):
		return ""
	}
	return outcome.Passed
}

// suspects narrows a line to its run of tests, if it is tests that failed.
func (r run) suspects() []part {
	if r.Outcome.Tests == outcome.Failed {
		if tests := slices.DeleteFunc(slices.Clone(r.parts), func(p part) bool { return !p.names(testWords) || p.isChore() }); len(tests) > 0 {
			return tests
		}
	}
	return r.parts
}

func (w *Work) failed(r run) {
	now := failure{Parts: r.suspects(), Tests: r.Outcome.Failing, Errors: r.Outcome.Errors, episode: w.begin(r)}
	now.Runner = cmp.Or(r.Outcome.Runner, now.Parts[0].runner())
	w.Failures = slices.DeleteFunc(w.Failures, func(old failure) bool {
		if slices.EqualFunc(old.Parts, now.Parts, part.equal) {
			old.followedBy(r.parts)
			now.Earlier = w.progressed(old, r)
		}
		return old.isRerunBy(now.Parts, now.Runner)
	})
	w.Failures = append(w.Failures[max(0, len(w.Failures)+1-maxFailures):], now)
}

func (w *Work) passed(r run) {
	var left []failure
	for _, f := range w.Failures {
		isSame := slices.ContainsFunc(r.parts, func(p part) bool { return slices.ContainsFunc(f.Parts, p.equal) })
		if !isSame && f.isReplacedBy(r) {
			w.replaced(f, r)
			continue
		}
		if f.followedBy(r.parts); f.isRerunBy(r.parts, r.Outcome.Runner) {
			w.cured(f, r)
			continue
		}
		named := len(f.Tests)
		f.Tests = slices.DeleteFunc(f.Tests, func(name string) bool {
			return slices.ContainsFunc(r.parts, func(p part) bool { return f.sharesRunner(p, r.Outcome.Runner) && p.selects(name) })
		})
		if named == 0 || len(f.Tests) > 0 {
			left = append(left, f)
		}
	}
	w.Failures = left
}

func (f failure) sharesRunner(p part, printed string) bool {
	return f.Runner != "" && p.Dir == f.Parts[0].Dir && (p.runner() == f.Runner || printed == f.Runner && p.names(testWords))
}

// isRerunBy reports whether the parts run the command that failed, or tests among which are its own.
func (f failure) isRerunBy(parts []part, printed string) bool {
	return slices.ContainsFunc(parts, func(p part) bool {
		return slices.ContainsFunc(f.Parts, func(mine part) bool { return p.equal(mine) || f.sharesRunner(p, printed) && p.includes(mine) })
	})
}

func (f failure) isCheck() bool {
	return len(f.Tests) > 0 || slices.ContainsFunc(f.Parts, func(p part) bool { return p.isCheck() || p.names("build make") && !p.isChore() })
}
