package upkeep

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"worldmodel/internal/project"
	"worldmodel/internal/rulebook"
	"worldmodel/internal/rulefile"
)

const compiledKeptFor = 7 * day

// DropUnusedRules removes what was compiled or copied for worktrees that are gone.
func DropUnusedRules(p project.Project, env project.Env, now time.Time) {
	for _, path := range unusedRules(p, env, now) {
		_ = os.Remove(path) // the next run tries again
	}
}

// unusedRules spares what each worktree falls back on when its rules cannot be compiled. Any other file is made again.
func unusedRules(p project.Project, env project.Env, now time.Time) (paths []string) {
	if p.CommonDir == "" || env("WORLD_MODEL_DB_PATH") != "" { // which other projects may share
		return nil
	}
	linked, err := os.ReadDir(filepath.Join(p.CommonDir, "worktrees"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	spared := map[string]bool{}
	spare := func(worktree string) {
		p.Worktree = worktree
		shelf := rulebook.Shelf{Project: p, Env: env, Store: func() project.Store { return p.Store }}
		spared[filepath.Base(shelf.Path())], spared[filepath.Base(rulefile.LastGoodPath(p))] = true, true
	}
	spare("")
	for _, worktree := range linked {
		spare(worktree.Name())
	}
	entries, _ := os.ReadDir(p.Store.Rules()) // a missing folder is empty
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && !spared[entry.Name()] && now.Sub(info.ModTime()) > compiledKeptFor {
			paths = append(paths, filepath.Join(p.Store.Rules(), entry.Name()))
		}
	}
	return paths
}
