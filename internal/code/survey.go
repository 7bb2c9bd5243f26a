package code

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/changeset"
	"worldmodel/internal/git"
	"worldmodel/internal/outline"
	"worldmodel/internal/project"
	"worldmodel/internal/source"
)

// survey is how a worktree differs from its entries.
type survey struct {
	changed, gone []string
	passed        map[changeset.Skip]int // the files that get no entry
}

func takeSurvey(ctx context.Context, p project.Project, entries map[string]File) (survey, error) {
	s, present := survey{passed: map[changeset.Skip]int{}}, make(map[string]bool, len(entries))
	names, err := listFiles(ctx, p)
	if err != nil {
		return s, err
	}
	for _, name := range names {
		isSource := outline.LanguageOf(name) != nil
		if skip := passOver(name); skip != "" {
			if isSource {
				s.passed[skip]++
			}
			continue
		}
		stamp, exists := "", false
		if isSource {
			stamp, exists = stampOf(p.Root, name)
		}
		if !exists { // it may be a link or a submodule, which are counted
			if info, err := os.Lstat(filepath.Join(p.Root, name)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				s.passed[changeset.Link]++
			} else if err == nil && info.IsDir() {
				s.passed[changeset.Submodule]++
			} else if isSource && os.IsPermission(err) {
				s.passed[changeset.Unreadable]++
			}
			continue
		}
		if present[name] = true; stamp == "" || entries[name].stamp != stamp {
			s.changed = append(s.changed, name)
		}
	}
	for name := range entries {
		if !present[name] {
			s.gone = append(s.gone, name)
		}
	}
	return s, ctx.Err()
}

const installFolders = "node_modules site-packages .venv"

func passOver(name string) changeset.Skip {
	if len(name) > maxPath {
		return longPath
	}
	for folder := range strings.SplitSeq(name, "/") {
		if source.Listed(installFolders, folder) {
			return installed
		}
	}
	return ""
}

// listFiles returns the paths that are not ignored. Where git cannot say, it reads the .gitignore files itself.
func listFiles(ctx context.Context, p project.Project) ([]string, error) {
	if p.CommonDir != "" {
		if output, err := git.Output(ctx, p.Root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"); err == nil {
			names := git.Names(output)
			slices.Sort(names)
			return slices.Compact(names), nil // a conflict lists a path three times
		}
	}
	return walk(ctx, p.Root)
}

// checkedOut returns the commit and the branch, which is HEAD if there is none. Without a commit both are "".
func checkedOut(ctx context.Context, p project.Project) (commit, branch string) {
	if p.CommonDir == "" {
		return "", ""
	}
	output, err := git.Output(ctx, p.Root, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--")
	if words := strings.Split(string(output), "\n"); err == nil && len(words) > 1 {
		return words[0][:min(len(words[0]), 12)], strings.TrimPrefix(words[1], "refs/heads/")
	}
	return "", ""
}
