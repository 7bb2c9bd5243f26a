// Package foresee works out what a tool call will do. It only reads the disk. docs/reference/matching.md says what it sees.
package foresee

import (
	"cmp"
	"path/filepath"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/overlay"
	"worldmodel/internal/patch"
	"worldmodel/internal/project"
	"worldmodel/internal/shell"
	"worldmodel/internal/sysfile"
)

// The errors that Action wraps.
var (
	ErrLimit  = action.ErrLimit
	ErrSyntax = action.ErrSyntax
)

// Action foresees a call. With an error, which is ErrLimit or ErrSyntax, it still returns all that is sure.
func Action(call action.Call, env project.Env) (action.Action, error) {
	var (
		files    overlay.Files
		commands []action.Command
		err      error
	)
	resolve := func(path string) string { return absolute(path, call.Dir, env) }
	switch path := resolve(call.Path); call.Tool {
	case action.Write:
		files.Write(path, call.Text)
	case action.Edit:
		edit(&files, path, call.Edits)
	case action.EditNotebook:
		return action.Action{Changes: editNotebook(&files, path, call)}, files.Err()
	case action.Delete:
		files.Remove(path)
	case action.ReadFile:
		files.NoteRead(path)
	case action.Search:
		files.NoteRead(resolve(cmp.Or(call.Path, ".")))
	case action.Patch:
		var sections []patch.Section
		sections, err = patch.ParseCodex(call.Text)
		patch.Apply(sections, &files, resolve)
	case action.Shell:
		commands, err = shell.Run(call.Text, resolve("."), env, &files)
	case action.PowerShell:
		commands, err = shell.RunPowerShell(call.Text, resolve("."), env, &files)
	}
	changes := files.Changes()
	for i := range changes {
		ShowNotebookCode(&changes[i])
	}
	return action.Action{Changes: changes, Reads: files.Reads(), Commands: commands}, cmp.Or(files.Err(), err)
}

// absolute returns "" for a path that names nothing.
func absolute(path, dir string, env project.Env) string {
	path = sysfile.Host.Native(path)
	switch {
	case path == "" || len(path) > overlay.MaxPathLength:
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/"):
		path, dir = path[1:], env.Home()
	case path[0] == '/' || path[0] == filepath.Separator: // on Windows, the top of the current drive
		dir = filepath.VolumeName(dir) + string(filepath.Separator)
	}
	if !filepath.IsAbs(dir) {
		return ""
	}
	return filepath.Join(dir, path)
}
