package consult

import (
	"path/filepath"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/foresee"
	"worldmodel/internal/patch"
	"worldmodel/internal/project"
	"worldmodel/internal/redact"
	"worldmodel/internal/sysfile"
)

const maxDeeds = 6

// deed is one thing that the agent did. A path is from the project's root, or from ~.
type deed struct {
	Ran     string `json:"ran,omitempty"`
	Read    string `json:"read,omitempty"`
	Changed string `json:"changed,omitempty"`
	Old     string `json:"old,omitempty"`
	New     string `json:"new,omitempty"`
}

// deedsOf returns the last few, redacted.
func deedsOf(steps []conversation.Step, p project.Project, env project.Env) (deeds []deed) {
	for _, step := range steps {
		call := step.Call
		change := func(path, old, text string) {
			deeds = append(deeds, deed{Changed: shown(path, call.Dir, p, env), Old: redact.Text(old), New: redact.Text(text)})
		}
		switch call.Tool {
		case action.Shell, action.PowerShell:
			deeds = append(deeds, deed{Ran: redact.Text(call.Text)})
		case action.ReadFile:
			deeds = append(deeds, deed{Read: shown(call.Path, call.Dir, p, env)})
		case action.Write, action.EditNotebook, action.Delete:
			change(call.Path, "", call.Text)
		case action.Edit:
			for _, edit := range call.Edits {
				change(call.Path, edit.Old, edit.New)
			}
		case action.Patch:
			sections, _ := patch.ParseCodex(call.Text) // one that was cut short says nothing sure
			for _, section := range sections {
				old, text := section.Sides()
				change(section.Path, old, text)
			}
		}
	}
	return deeds[max(0, len(deeds)-maxDeeds):]
}

func shown(path, dir string, p project.Project, env project.Env) string {
	if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") {
		path = filepath.Join(dir, path)
	}
	if way, inside := sysfile.Below(p.Root, path); inside {
		path = way
	} else if way, inside := sysfile.Below(env.Home(), path); inside {
		path = filepath.Join("~", way)
	}
	return redact.Text(filepath.ToSlash(path))
}

// action is the deed as the guard would have seen it.
func (d deed) action(p project.Project, env project.Env) action.Action {
	switch {
	case d.Read != "":
		return action.Action{Reads: []string{env.Path(p.Root, d.Read)}}
	case d.Changed != "":
		return action.Action{Changes: []action.Change{{Path: env.Path(p.Root, d.Changed), Existed: d.Old != "", Before: d.Old, After: d.New}}}
	}
	foreseen, _ := foresee.Action(action.Call{Tool: action.Shell, Dir: p.Root, Text: d.Ran}, env) // the guard, too, goes by what is sure
	return foreseen
}
