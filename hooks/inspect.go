package hooks

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/afteredit"
	"worldmodel/internal/aftermath"
	"worldmodel/internal/conversation"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/handiwork"
	"worldmodel/internal/handover"
	"worldmodel/internal/journal"
	"worldmodel/internal/redact"
	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
)

const (
	// inspectWait leaves the child time to start, and to say what it has found by its own deadline.
	inspectWait = afteredit.Deadline + 500*time.Millisecond
	maxAdvised  = 6 // findings told after one call
	maxFinding  = 500
)

// checksCode reports whether the code that an agent writes in a project is checked. It costs a stat.
func (r *run) checksCode(at *place) bool {
	return r.rules(at).Lints || at.Store.KnowsCode()
}

// plannedInspection leaves the call's end a sketch of each source file that it is to change, in the first project
// whose code is checked.
func (r *run) plannedInspection() (note []conversation.Mark) {
	for _, s := range r.shares {
		for _, change := range s.Changes {
			name := sourceName(s.at, change.Path)
			if change.Tree {
				name = removedFolder(s, change)
			}
			if name == "" || len(note) >= afteredit.MaxFiles {
				continue
			}
			if len(note) == 0 && (!r.checksCode(s.at) || r.restoresFiles()) {
				break
			}
			if before, known := textBefore(change); known || change.Tree {
				note = append(note, conversation.Mark{Kind: conversation.Sketched, At: r.Now, Subject: s.at.Root + "\n" + name, Detail: string(afteredit.SketchOf(before))})
			}
			if from := sourceName(s.at, change.From); from != "" {
				note = append(note, conversation.Mark{Kind: conversation.Moved, At: r.Now, Subject: name, Detail: from})
			}
		}
		if len(note) > 0 {
			break
		}
	}
	return note
}

// removedFolder returns, with a slash at its end, the name of a folder that the call deletes and does not move.
func removedFolder(s *share, change action.Change) string {
	name, inside := sysfile.Below(s.at.Root, change.Path)
	if !inside || !change.Deleted || slices.ContainsFunc(s.Changes, func(c action.Change) bool { return c.From == change.Path }) {
		return ""
	}
	return filepath.ToSlash(name) + "/"
}

// restoresFiles reports whether the call brings in text that is not the agent's own, as a checkout does.
func (r *run) restoresFiles() bool {
	effect, _ := aftermath.EffectOf(r.foreseen.Commands)
	return effect == aftermath.Restores
}

func sourceName(at *place, path string) string {
	name, inside := sysfile.Below(at.Root, path)
	if name = filepath.ToSlash(name); path == "" || !inside || !handiwork.IsCode(name) {
		return ""
	}
	return name
}

func textBefore(change action.Change) (text string, known bool) {
	if !change.Partial && !change.Opaque && !change.Deleted {
		return change.Before, len(change.Before) <= afteredit.MaxFileSize
	}
	data, err := sysfile.Read(cmp.Or(change.From, change.Path), afteredit.MaxFileSize)
	return string(data), err == nil || errors.Is(err, fs.ErrNotExist)
}

// filesToInspect returns the source files that a call has changed in one project.
func (r *run) filesToInspect(note conversation.Marks) (root string, files []afteredit.File) {
	for mark := range note.Of(conversation.Sketched) {
		file := afteredit.File{Before: afteredit.Sketch(mark.Detail)}
		root, file.Name, _ = strings.Cut(mark.Subject, "\n")
		for move := range note.Of(conversation.Moved) {
			if move.Subject == file.Name {
				file.From = move.Detail
			}
		}
		files = append(files, file)
	}
	for _, name := range r.scripted {
		isNamed := slices.ContainsFunc(files, func(f afteredit.File) bool { return f.Name == name })
		if !isNamed && len(files) < afteredit.MaxFiles && handiwork.IsCode(name) && (root == r.home.Root || root == "" && r.checksCode(r.home)) {
			root, files = r.home.Root, append(files, afteredit.File{Name: name, WasCommitted: true})
		}
	}
	return root, files
}

// inspect has them checked, and returns what the model is to be told. Whatever goes wrong, that is nothing.
func (r *run) inspect(note conversation.Marks) string {
	root, files := r.filesToInspect(note)
	request := afteredit.Request{Files: files}
	if root == "" || r.Event.Failed && !r.isCommandLine() {
		return ""
	}
	if call := r.Event.Call; call.Tool == action.Edit || call.Tool == action.Patch {
		request.Call = call
	}
	marks := r.conversation("").Marks()
	for mark := range marks.Of(conversation.Allowed) {
		if marks.Allows(mark.Subject) {
			request.Allowed = append(request.Allowed, mark.Subject)
		}
	}
	var found []afteredit.Finding
	if r.askChild(request, &found, inspectWait, root, handover.Inspect) != nil || len(found) == 0 {
		return ""
	}
	return r.advise(found)
}

// advise tells a model context each finding once. Those for which there is no room are only counted.
func (r *run) advise(found []afteredit.Finding) string {
	file, call, seen := r.conversation(r.Event.Agent), r.callID(""), map[string]bool{}
	for mark := range file.Marks().Of(conversation.Advised) {
		if isTwin := mark.Detail == call && r.isJustNow(mark); !isTwin {
			seen[mark.Subject] = true
		}
	}
	var fresh []afteredit.Finding
	var marks []conversation.Mark
	var violations []rules.Violation
	for _, f := range found {
		key := fingerprint.Of(f.Rule.ID, f.Path, cmp.Or(f.Key, f.What))
		if seen[key] {
			continue
		}
		seen[key], fresh, violations = true, append(fresh, f), append(violations, f.Violation)
		if len(marks) < maxAdvised {
			marks = append(marks, conversation.Mark{Kind: conversation.Advised, At: r.Now, Subject: key, Detail: call})
		}
	}
	if len(fresh) == 0 {
		return ""
	}
	_ = file.Add(marks...) // if this is lost, they may be told again
	r.record(r.callID("inspected"), journal.Event{
		Kind: journal.KindVerdict, Tool: label(r.Event.ToolName), Subject: r.subject(), Decision: "warn",
		Rules: ruleIDs(violations), Findings: findings(violations),
	})
	return advice(fresh)
}

func advice(found []afteredit.Finding) string {
	lines := []string{"world-model: this call has run. A warning about the code that it changed:"}
	told := found[:min(len(found), maxAdvised)]
	for i, f := range told {
		where := whereIs(f.Violation)
		lines = append(lines, "  "+terminal.Flat(where+": "+redact.Text(f.What), maxFinding)+" ["+f.Rule.ID+"]")
		if i == len(told)-1 && len(found) > len(told) {
			lines = append(lines, "  and "+strconv.Itoa(len(found)-len(told))+" more")
		}
		if f.Advice != "" && !slices.ContainsFunc(told[i+1:], func(next afteredit.Finding) bool { return next.Advice == f.Advice }) {
			lines = append(lines, f.Advice)
		}
	}
	return strings.Join(lines, "\n")
}
