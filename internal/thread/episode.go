package thread

import (
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/command"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/lesson"
	"worldmodel/internal/outcome"
	"worldmodel/internal/source"
)

const (
	// maxCures is the most commands, and the most files, that one lesson names. Among more, nobody knows which helped.
	maxCures = 3
	// The most lessons of one conversation, and how many of those may be about edits alone.
	maxLessons, maxEditLessons = 8, 2
	maxCommand                 = 200
	maxPassed                  = 200
)

// episode is what has happened since a command last failed.
type episode struct {
	Event    string   `json:"event"`
	Sign     string   `json:"sign,omitempty"` // "" if it can teach nothing
	Commands []part   `json:"commands,omitempty"`
	Edits    []string `json:"edits,omitempty"`
	// Own is set if the conversation had changed files before, so that it may have caused the failure itself.
	Own bool `json:"own,omitempty"`
	// Earlier are the errors that commands cured on the way here. They count once the command passes.
	Earlier []lesson.Lesson `json:"earlier,omitempty"`
}

func (w *Work) begin(r run) episode {
	e := episode{Event: r.ID, Own: len(w.Files) > 0}
	if signs := r.Outcome.Signs(); len(signs) > 0 {
		e.Sign = signs[0]
	}
	return e
}

// edited gives up on a failure that the conversation mends in the ordinary course of its work, as in a cycle of red and green.
func (e *episode) edited(path string, wasChanged bool) {
	if slices.Contains(e.Edits, path) {
		return
	}
	isCode := source.NewFile(path, "").Language.IsProgram() && !strings.Contains(path, ".config.")
	if wasChanged || e.Own && isCode || len(e.Edits) == maxCures {
		e.Sign = ""
		return
	}
	e.Edits = append(e.Edits, path)
}

// followedBy notes the commands of a line that passed, up to the one that had failed.
func (f *failure) followedBy(parts []part) {
	for _, p := range parts {
		switch {
		case slices.ContainsFunc(f.Parts, p.equal):
			return
		case p.isCheck() || slices.ContainsFunc(f.Commands, p.equal):
		case len(f.Commands) == maxCures || !p.isRepeatable():
			f.Sign = ""
		default:
			f.Commands = append(f.Commands, p)
		}
	}
}

// isRepeatable is false for what must not be suggested again: it undoes work, names one process, or reaches beyond the project.
func (p part) isRepeatable() bool {
	if p.program() == "git" {
		return p.has("submodule lfs")
	}
	isLocal := source.Listed("rm mv cp mkdir touch ln chmod export source .", p.program()) || p.names("migrate") && !p.names("deploy reset drop")
	return p.program() != "sudo" && len(p.String()) <= maxCommand && (isLocal || !p.isChore())
}

// lessonOf returns what came between a failure and a run in which its error is gone.
func (w *Work) lessonOf(f failure, r run) (l lesson.Lesson, ok bool) {
	l = lesson.Lesson{Command: w.spell(f.Parts...), Sign: f.Sign, Failed: f.Event, Passed: r.ID, At: r.At}
	isStillThere := slices.ContainsFunc(slices.Concat(r.Outcome.Errors, r.Outcome.Failing), func(sign string) bool {
		return outcome.Signature(sign) == outcome.Signature(f.Sign)
	})
	if f.Sign == "" || isStillThere || len(l.Command) > maxCommand {
		return l, false
	}
	for _, p := range f.Commands {
		l.Commands = append(l.Commands, w.spell(p))
	}
	for _, path := range f.Edits {
		name, inside := w.name(path)
		if !inside {
			return l, false
		}
		l.Files = append(l.Files, name)
	}
	if len(f.Edits) == 0 && len(f.Parts) == 1 {
		l.Before, l.RunFirst = order(f.Parts[0], f.Commands)
	}
	return l, true
}

// cured follows a pass of the command that failed. With nothing in between, it was flaky.
func (w *Work) cured(f failure, r run) {
	if len(f.Parts) > 1 && slices.ContainsFunc(f.Parts, func(p part) bool { return !slices.ContainsFunc(r.parts, p.equal) }) {
		return
	}
	for _, earlier := range f.Earlier {
		earlier.Passed = r.ID
		w.learn(earlier)
	}
	if l, ok := w.lessonOf(f, r); ok && len(l.Commands)+len(l.Files) > 0 {
		w.learn(l)
	}
}

// progressed returns the lessons that wait for a pass, now that the command has failed again.
func (w *Work) progressed(f failure, r run) []lesson.Lesson {
	if l, ok := w.lessonOf(f, r); ok && len(l.Commands) > 0 && len(l.Files) == 0 && len(f.Earlier) < maxCures && len(r.Outcome.Signs()) > 0 {
		return append(f.Earlier, l)
	}
	return f.Earlier
}

// replaced follows a pass of the command in other words.
func (w *Work) replaced(f failure, r run) {
	old, now := f.Parts[0], r.parts[len(r.parts)-1]
	l, ok := w.lessonOf(f, r)
	if !ok || len(l.Commands)+len(l.Files) > 0 || slices.ContainsFunc(r.parts, func(p part) bool { return len(p.String()) > maxCommand }) ||
		slices.Contains(w.Passed, old.sum()) { // then its spelling is not at fault
		return
	}
	if l.Instead = w.spell(r.parts...); len(r.parts) == 1 {
		l.Forbid = misspelling(old, now)
	}
	w.learn(l)
}

func (p part) sum() string { return fingerprint.Of(p.Dir, p.String()) }

func (w *Work) notePass(parts []part) {
	for _, p := range parts {
		if !slices.Contains(w.Passed, p.sum()) {
			w.Passed = append(w.Passed[max(0, len(w.Passed)+1-maxPassed):], p.sum())
		}
	}
}

func (w *Work) learn(l lesson.Lesson) {
	isByEdits := l.Instead == "" && len(l.Commands) == 0
	if w.Learned >= maxLessons || isByEdits && w.LearnedByEdits >= maxEditLessons {
		return
	}
	if w.Lessons, w.Learned = append(w.Lessons, l), w.Learned+1; isByEdits {
		w.LearnedByEdits++
	}
}

// misspelling returns the shortest start of old that now does not match, or "".
func misspelling(old, now part) string {
	for n := range old.Args {
		text := strings.Join(old.Args[:n+1], " ")
		if matches(text, old) && !matches(text, now) && !slices.Contains(now.Args, old.Args[n]) {
			return text
		}
	}
	return ""
}

// order returns the patterns of a rule that puts the commands before the one that failed, or none.
func order(failed part, commands []part) (before string, first []string) {
	for _, p := range commands {
		text := strings.Join(p.Args, " ")
		if source.Listed("export source .", p.Args[0]) || len(p.Env) > 0 || !matches(text, p) {
			return "", nil
		}
		first = append(first, text)
	}
	end := 1
	for end < len(failed.Args) && (end == 1 || source.Listed(launchWords+" -m", failed.Args[end-1]) && !source.Listed("test pytest jest vitest", failed.Args[end-1])) {
		end++
	}
	if source.Listed("pytest jest vitest", failed.program()) {
		end = 1
	}
	before = strings.Join(failed.Args[:end], " ")
	if len(first) == 0 || !matches(before, failed) || slices.ContainsFunc(commands, func(p part) bool { return matches(before, p) }) {
		return "", nil
	}
	return before, first
}

func matches(text string, p part) bool {
	c := action.Command{Dir: p.Dir}
	for _, arg := range p.Args {
		c.Args = append(c.Args, strings.Trim(arg, `"'`))
	}
	pattern, err := command.Parse(text)
	return err == nil && command.Key(c.Args[0]) == pattern.Key() && pattern.Matches(command.NewCall(c, ""))
}
