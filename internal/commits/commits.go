// Package commits reads git's history once: which files each commit changed, and the lines of those that fixed a bug.
package commits

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/changeset"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/fixline"
	"worldmodel/internal/git"
	"worldmodel/internal/project"
	"worldmodel/kv/snapshot"
)

const (
	// Limit is how many of the newest commits are read, merges aside.
	Limit = 3000
	// maxFiles is the most that a commit may change. One with more is sweeping, and tells only of renames.
	maxFiles = 30

	// version changes with what is kept of a commit, and with how fixes are told and hashed.
	version = 2
	// unused is how long the fixes of a worktree that may have gone are kept.
	unused = 30 * 24 * time.Hour
)

// Commit is what is kept of one.
type Commit struct {
	ID      string            `json:"id"`
	Date    string            `json:"date"`
	Files   []string          `json:"files,omitempty"`
	Renamed map[string]string `json:"renamed,omitempty"` // the new path, by the old
	Reverts []string          `json:"reverts,omitempty"`
	// Fixed has the files in which it fixed a bug, with the lines that are guarded.
	Fixed      map[string][]string `json:"fixed,omitempty"`
	Subject    string              `json:"subject,omitempty"` // of a fix; "" if it is withheld
	Sweeping   bool                `json:"sweeping,omitempty"`
	Unreadable bool                `json:"unreadable,omitempty"` // a fix whose files git lacks
}

// History is the commits that lead to one, newest first. Paths are as they are called there, and a fix that has been
// reverted is none.
type History struct {
	Commits []Commit
	Summary
}

// cache holds commits by what they are, not by where they stand, so it serves every branch and worktree.
type cache struct {
	Version int      `json:"version"`
	Commits []Commit `json:"commits"`
}

// Refresh reads what is new up to the commit that is checked out, and publishes the worktree's fixes.
// If ctx ends first, what has been read is kept and returned with the error.
func Refresh(ctx context.Context, p project.Project) (History, error) {
	if p.CommonDir != "" && p.Store.Ready() {
		_ = os.Mkdir(p.Store.Code(), 0o700) // publishing tells
	}
	return Update(ctx, p)
}

// Update is Refresh that makes no folder, and so brings back none that has been deleted.
func Update(ctx context.Context, p project.Project) (History, error) {
	h, err := Read(ctx, p, changeset.Head(ctx, p.Root))
	if p.CommonDir == "" || ctx.Err() != nil && len(h.Commits) == 0 {
		return h, cmp.Or(err, ctx.Err())
	}
	old, _ := fs.Glob(os.DirFS(p.Store.Code()), "fixes-*.snapshot") // the folder's own path may hold a bracket
	for _, name := range old {
		path := filepath.Join(p.Store.Code(), name)
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > unused && path != fixesPath(p) {
			_ = os.Remove(path) // or else the next time
		}
	}
	return h, cmp.Or(err, fixline.Publish(fixesPath(p), h.Fixes()))
}

func fixesPath(p project.Project) string {
	return filepath.Join(p.Store.Code(), "fixes-"+fingerprint.Of(p.Worktree)+".snapshot")
}

// PublishedFixes returns those of the last refresh. A worktree that has had none gets the main one's.
func PublishedFixes(p project.Project) []fixline.Fix {
	fixes, err := fixline.Published(fixesPath(p))
	if p.Worktree = ""; err != nil {
		fixes, _ = fixline.Published(fixesPath(p)) // the next refresh mends it
	}
	return fixes
}

// Read returns the history of a commit, which is empty for "". It asks git only for the commits that are new, and
// keeps them if the project has a folder for its code.
func Read(ctx context.Context, p project.Project, tip string) (History, error) {
	return read(ctx, p, tip, readNew)
}

// ReadAbout is Read that, of the new commits, asks only for those that changed these files, under any of their names.
func ReadAbout(ctx context.Context, p project.Project, tip string, names []string) (History, error) {
	return read(ctx, p, tip, func(ctx context.Context, p project.Project, ids []string) ([]Commit, error) {
		return readNewAbout(ctx, p, ids, names)
	})
}

func read(ctx context.Context, p project.Project, tip string, fetch func(context.Context, project.Project, []string) ([]Commit, error)) (History, error) {
	if tip == "" || p.CommonDir == "" {
		return History{}, nil
	}
	listed, err := git.Output(ctx, p.Root, "rev-list", "--no-merges", "--max-count="+strconv.Itoa(Limit+1), tip, "--")
	if err != nil {
		return History{}, fmt.Errorf("list the commits: %w", err)
	}
	ids, cutOff := strings.Fields(string(listed)), changeset.CutOff(p)
	summary := Summary{Shallow: len(cutOff) > 0, Limited: len(ids) > Limit}
	ids = slices.DeleteFunc(ids[:min(len(ids), Limit)], func(id string) bool { return slices.Contains(cutOff, id) })

	path := filepath.Join(p.Store.Code(), "commits.snapshot")
	kept, known := readCache(p, path), map[string]Commit{}
	for _, c := range kept {
		known[c.ID] = c
	}
	fresh, err := fetch(ctx, p, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return known[id].ID != "" }))
	for _, c := range fresh {
		known[c.ID] = c
	}
	var commits []Commit
	for _, id := range ids {
		if c, found := known[id]; found {
			commits = append(commits, c)
			delete(known, id)
		}
	}
	if summary.New = len(fresh); len(fresh) > 0 && p.Store != "" {
		elsewhere := slices.DeleteFunc(kept, func(c Commit) bool { return known[c.ID].ID == "" })
		_ = snapshot.WriteJSON(path, cache{version, slices.Concat(commits, elsewhere[:min(len(elsewhere), Limit)])}) // without it they are read again
	}
	summary.Unread = len(ids) - len(commits)
	return arrange(commits, summary), err
}

func readCache(p project.Project, path string) []Commit {
	if p.Store == "" {
		return nil
	}
	c, err := snapshot.ReadJSON[cache](path)
	if err != nil || c.Version != version {
		return nil
	}
	return c.Commits
}

// arrange makes a history of commits, newest first, and counts them into a summary.
func arrange(commits []Commit, summary Summary) History {
	h, renamed := History{Summary: summary}, map[string]string{}
	now := func(name string) string { return cmp.Or(renamed[name], name) }
	var undone []string
	for _, c := range commits {
		files, fixed := c.Files, c.Fixed
		c.Files, c.Fixed = make([]string, len(files)), map[string][]string{}
		for i, name := range files {
			c.Files[i] = now(name)
		}
		if !slices.ContainsFunc(undone, func(id string) bool { return strings.HasPrefix(c.ID, id) }) {
			undone = append(undone, c.Reverts...)
			for name, lines := range fixed {
				c.Fixed[now(name)] = lines
			}
		}
		moves := map[string]string{}
		for from, to := range c.Renamed {
			moves[from] = now(to)
		}
		maps.Copy(renamed, moves) // only now, since two files may have swapped names
		h.Commits = append(h.Commits, c)
		h.count(c)
	}
	return h
}

// Fixes returns those that have lines to guard, newest first.
func (h History) Fixes() (fixes []fixline.Fix) {
	for _, c := range h.Commits {
		for _, name := range c.Files {
			if lines := c.Fixed[name]; len(lines) > 0 {
				fixes = append(fixes, fixline.Fix{ID: c.ShortID(), Date: c.Date, Says: c.Subject, File: name, Lines: lines})
			}
		}
	}
	return fixes
}

// ShortID is the id as it is shown.
func (c Commit) ShortID() string { return c.ID[:min(len(c.ID), 10)] }

// Names returns a file's path, followed by those that it has had before.
func (h History) Names(name string) []string {
	names := []string{name}
	for _, c := range h.Commits {
		for from, to := range c.Renamed {
			if to == names[len(names)-1] {
				names = append(names, from)
				break
			}
		}
	}
	return names
}
