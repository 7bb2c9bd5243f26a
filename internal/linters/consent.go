package linters

import (
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/config"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

// Allowed returns the first of the user's [[linters]] tables that names a project. A config that lies in the project,
// as it does when XDG_CONFIG_HOME points there, may have been committed, and allows nothing.
func Allowed(settings config.Config, p project.Project, env project.Env) (config.Linters, bool) {
	if len(settings.Linters) == 0 || p.Root == "" || sysfile.IsInside(p.Root, env.UserConfigFile()) {
		return config.Linters{}, false
	}
	for _, table := range settings.Linters {
		for _, root := range []string{p.Root, mainWorktree(p)} {
			isIt := func(folder string) bool { return sysfile.SameFile(expand(folder, env), root) }
			holdsIt := func(folder string) bool { return isIt(folder) || sysfile.IsInside(expand(folder, env), root) }
			if root != "" && (slices.ContainsFunc(table.Projects, isIt) || slices.ContainsFunc(table.Folders, holdsIt)) {
				return table, true
			}
		}
	}
	return config.Linters{}, false
}

func isWanted(allowed config.Linters, l linter) bool {
	return len(allowed.Run) == 0 || slices.Contains(allowed.Run, l.name)
}

func expand(folder string, env project.Env) string {
	below, isFromHome := strings.CutPrefix(folder, "~")
	switch {
	case !isFromHome:
		return folder
	case env.Home() == "":
		return ""
	}
	return filepath.Join(env.Home(), below)
}

// mainWorktree returns the root of the clone that a linked worktree belongs to, or "". The clone has to say so too,
// since any folder can claim it.
func mainWorktree(p project.Project) string {
	if p.Worktree == "" || filepath.Base(p.CommonDir) != ".git" {
		return ""
	}
	record := p.GitDir()
	data, _ := sysfile.Read(filepath.Join(record, "gitdir"), maxConfigSize) // without it, nothing points back
	back := strings.TrimSpace(string(data))
	if !filepath.IsAbs(back) {
		back = filepath.Join(record, back)
	}
	if !sysfile.SameFile(filepath.Dir(back), p.Root) {
		return ""
	}
	return filepath.Dir(p.CommonDir)
}
