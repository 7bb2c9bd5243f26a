// Package project finds the project that a path belongs to, and says where its files are.
// It reads git's files itself, since starting git would cost a hook more than all its other work.
package project

import (
	"bytes"
	"os"
	"path/filepath"

	"worldmodel/internal/sysfile"
)

// RulesPath is the committed rules file, from the root of a worktree.
const RulesPath = ".world-model/rules.toml"

// maxLinkFile bounds the one-line files with which git points from one folder to another.
const maxLinkFile = 16 << 10

// Project is one worktree of a git repository, or a folder outside git that holds .world-model/.
type Project struct {
	Root      string
	CommonDir string // git's common directory; "" outside git
	Worktree  string // the name of a linked worktree; "" in the main one
	Submodule bool
	Store     Store
}

// RulesFile is the project's committed rules file, which need not exist.
func (p Project) RulesFile() string {
	return filepath.Join(p.Root, RulesPath)
}

// GitDir is git's folder for this worktree alone, which holds its HEAD.
func (p Project) GitDir() string {
	if p.Worktree != "" {
		return filepath.Join(p.CommonDir, "worktrees", p.Worktree)
	}
	return p.CommonDir
}

// MainRoot is the root of the worktree that outlives the others. A bare repository has none, so there it is Root.
func (p Project) MainRoot() string {
	if p.Worktree != "" && filepath.Base(p.CommonDir) == ".git" {
		return filepath.Dir(p.CommonDir)
	}
	return p.Root
}

// Find returns the project that holds dir, an absolute path that need not exist.
func Find(dir string, env Env) (Project, bool) {
	dir = filepath.Clean(dir)
	found, ok := findUpwards(dir, inGit)
	if !ok {
		// World Model MCP keeps its project list in ~/.world-model, which makes no project of the home folder.
		home := env.Home()
		found, ok = findUpwards(dir, func(root string) (Project, bool) {
			marker := filepath.Join(root, ".world-model")
			return Project{Root: root, Store: Store(filepath.Join(marker, "store"))}, root != home && sysfile.IsDir(marker)
		})
	}
	if !ok {
		return Project{}, false
	}
	// The variable had the same name in World Model MCP, whose store is only a source to import.
	if named := found.namedStore(env); named != "" && (!sysfile.Exists(named.join(oldFacts)) || named.HasDatabase()) {
		found.Store = named
	}
	return found, true
}

func (p Project) namedStore(env Env) Store {
	switch override := env("WORLD_MODEL_DB_PATH"); {
	case override == "":
		return ""
	case filepath.IsAbs(override):
		return Store(filepath.Clean(override))
	default:
		return Store(filepath.Join(p.Root, override))
	}
}

func findUpwards(dir string, at func(root string) (Project, bool)) (Project, bool) {
	for {
		if found, ok := at(dir); ok {
			return found, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return Project{}, false
		}
		dir = parent
	}
}

func inGit(root string) (Project, bool) {
	gitDir := filepath.Join(root, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return Project{}, false
	}
	found := Project{Root: root, CommonDir: gitDir}
	if !info.IsDir() {
		if gitDir = followLinkFile(gitDir, "gitdir:"); gitDir == "" {
			return Project{}, false
		}
		if found.CommonDir = followLinkFile(filepath.Join(gitDir, "commondir"), ""); found.CommonDir != "" {
			found.Worktree = filepath.Base(gitDir)
		} else {
			found.CommonDir, found.Submodule = gitDir, true
		}
	}
	// Sandboxes mount an empty .git to protect the name, and a moved worktree points at nothing.
	if _, err := os.Lstat(filepath.Join(found.CommonDir, "HEAD")); err != nil {
		return Project{}, false
	}
	found.Store = Store(filepath.Join(found.CommonDir, "world-model"))
	return found, true
}

// followLinkFile returns the folder that a file names after prefix, or "".
func followLinkFile(path, prefix string) string {
	data, err := sysfile.Read(path, maxLinkFile)
	rest, ok := bytes.CutPrefix(data, []byte(prefix))
	target := string(bytes.TrimSpace(rest))
	if err != nil || !ok || target == "" {
		return ""
	}
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(path), target)
}
