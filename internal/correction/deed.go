package correction

import (
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/command"
	"worldmodel/internal/conversation"
	"worldmodel/internal/foresee"
	"worldmodel/internal/patch"
	"worldmodel/internal/rules"
	"worldmodel/internal/source"
	"worldmodel/internal/sysfile"
)

// RecentSteps is how far back a message can point.
const RecentSteps = 12

const maxDeeds = 64

// deed is one thing that the agent did: it ran a program, or changed or read a file.
type deed struct {
	action.Action
	line   string   // the whole command line
	args   []string // of the program
	path   string   // from the root
	added  string
	age    int // in steps
	failed bool
}

func noEnv(string) string { return "" }

// deedsOf returns the newest first.
func deedsOf(recent []conversation.Step, root string) (all []deed) {
	for age := 0; age < min(len(recent), RecentSteps) && len(all) < maxDeeds; age++ {
		step := recent[len(recent)-1-age]
		if !filepath.IsAbs(step.Call.Dir) {
			step.Call.Dir = root
		}
		for _, d := range deedsOfCall(step.Call, root) {
			d.age, d.failed = age, step.Failed
			all = append(all, d)
		}
	}
	return all[:min(len(all), maxDeeds)]
}

// deedsOfCall goes by the call's own text where it can, since the files have changed by now.
func deedsOfCall(call action.Call, root string) (all []deed) {
	fromRoot := func(path string) (abs, rel string) {
		if abs = path; !filepath.IsAbs(path) {
			abs = filepath.Join(call.Dir, path)
		}
		if way, inside := sysfile.Below(root, abs); inside {
			rel = filepath.ToSlash(way)
		}
		return abs, rel
	}
	changed := func(path, before, after string, existed bool) {
		abs, rel := fromRoot(path)
		text := addedLines(before, after)
		change := action.Change{Path: abs, After: text, Existed: existed, Partial: existed}
		all = append(all, deed{Action: action.Action{Changes: []action.Change{change}}, path: rel, added: text})
	}
	switch call.Tool {
	case action.Write, action.EditNotebook:
		changed(call.Path, "", call.Text, false)
	case action.Edit:
		for _, e := range call.Edits {
			changed(call.Path, e.Old, e.New, true)
		}
	case action.Patch:
		for file := range patch.SkimCodex(call.Text) {
			removed, added := file.Lines()
			changed(file.Path, removed, added, !file.IsNew)
		}
	default:
		foreseen, _ := foresee.Action(call, noEnv) // what is sure is enough
		commands := slices.DeleteFunc(command.WithLaunched(foreseen.Commands), func(c action.Command) bool { return len(c.Args) == 0 })
		for i, c := range commands {
			end := i + 1
			if end < len(commands) && source.Listed("sh bash", commands[end].Args[0]) { // a pipe into a shell is one deed
				end++
			}
			all = append(all, deed{Action: action.Action{Commands: commands[i:end]}, line: call.Text, args: c.Args})
		}
		for _, change := range foreseen.Changes {
			if !change.Deleted {
				changed(change.Path, change.Before, change.After, change.Existed)
			}
		}
		for _, path := range foreseen.Reads {
			_, rel := fromRoot(path)
			all = append(all, deed{Action: action.Action{Reads: []string{path}}, path: rel})
		}
	}
	return all
}

// maxAdded bounds, in bytes, the text of one change in which names are looked for.
const maxAdded = 16 << 10

func addedLines(before, after string) string {
	old := map[string]bool{}
	for line := range strings.Lines(before) {
		old[strings.TrimSpace(line)] = true
	}
	var text strings.Builder
	for line := range strings.Lines(after) {
		if !old[strings.TrimSpace(line)] && text.Len()+len(line) <= maxAdded {
			text.WriteString(line)
		}
	}
	return text.String()
}

// breach is a deed that breaks a rule.
type breach struct {
	*deed
	example string
}

// breachOf returns the newest deed that the rule would have stopped. Its deed is nil if there is none.
func (r *reader) breachOf(rule rules.Rule) breach {
	set := rules.NewSet([]rules.Rule{rule})
	for i := range r.deeds {
		d := &r.deeds[i]
		switch {
		case len(set.Review(d.Action, rules.Scope{Root: r.Root})) == 0:
			continue
		case d.line != "":
			return breach{d, d.line}
		case len(rule.ForbidWrite)+len(rule.ForbidRead) > 0:
			return breach{d, d.path}
		}
		for line := range strings.Lines(d.added) {
			if r.stopsCode(set, d.path, line) {
				return breach{d, strings.TrimSpace(line)}
			}
		}
		return breach{deed: d}
	}
	return breach{}
}

func (r *reader) stopsCode(set *rules.Set, path, code string) bool {
	change := action.Change{Path: filepath.Join(r.Root, path), After: code}
	return len(set.Review(action.Action{Changes: []action.Change{change}}, rules.Scope{Root: r.Root})) > 0
}

func (r *reader) stopsCommand(rule rules.Rule, line string) bool {
	foreseen, _ := foresee.Action(action.Call{Tool: action.Shell, Dir: r.Root, Text: line}, noEnv) // as above
	rule.Paths = nil
	return len(rules.NewSet([]rules.Rule{rule}).Check(action.Action{Commands: foreseen.Commands}, rules.Scope{Root: r.Root})) > 0
}
