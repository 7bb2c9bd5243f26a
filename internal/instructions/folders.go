package instructions

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/git"
	"worldmodel/internal/project"
)

// maxWalked bounds the search of a project that git cannot list.
const maxWalked = 100_000

// Folders returns the root, as "", and then each folder with instruction files after those above it.
func Folders(ctx context.Context, p project.Project) []string {
	folders := map[string]bool{"": true}
	for _, file := range candidates(ctx, p) {
		if folder := project.InstructionFolder(file); !isForeign(folder) {
			folders[folder] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// Governs reports whether the instruction files in a folder are the project's own, as Folders would.
func Governs(ctx context.Context, p project.Project, folder string) bool {
	if isForeign(folder) || isBorrowed(p, folder) {
		return false
	}
	if p.CommonDir == "" {
		return true
	}
	ignored, _ := git.Output(ctx, p.Root, "check-ignore", "--", "./"+folder) // it fails for a folder that is not ignored
	return len(ignored) == 0
}

// WatchOwnership watches what could change whether a folder governs.
func (r *Reader) WatchOwnership(p project.Project, folder string) {
	if folder == "" || isForeign(folder) {
		return
	}
	for _, name := range project.InstructionNames(folder) {
		r.watch(filepath.Join(p.Root, folder, name))
	}
	if p.CommonDir == "" {
		return
	}
	r.watch(filepath.Join(p.CommonDir, "info", "exclude"))
	for folder != "." {
		folder = path.Dir(folder)
		r.watch(filepath.Join(p.Root, folder, ".gitignore"))
	}
}

// isBorrowed reports whether a folder is in a submodule or behind a link. Its files have their say where they really are.
func isBorrowed(p project.Project, folder string) bool {
	dir := filepath.Join(p.Root, folder)
	if owner, _ := project.Find(dir, func(string) string { return "" }); p.CommonDir != "" && owner.Root != p.Root {
		return true
	}
	root, _ := filepath.EvalSymlinks(p.Root)
	target, err := filepath.EvalSymlinks(dir)
	return err == nil && target != filepath.Join(root, folder)
}

// isForeign reports whether a folder holds other people's code, whose instructions are for their own contributors.
func isForeign(folder string) bool {
	return slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool {
		return slices.Contains([]string{".git", "node_modules", "site-packages"}, name)
	})
}

// candidates returns files from the root, among which are all the instruction files.
func candidates(ctx context.Context, p project.Project) (files []string) {
	if p.CommonDir != "" {
		specs := project.InstructionPathspecs()
		// The second listing is of files that are ignored themselves, but not by way of their folder.
		listed, err := git.Output(ctx, p.Root, append([]string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}, specs...)...)
		ignored, _ := git.Output(ctx, p.Root, append([]string{"ls-files", "-z", "--others", "--ignored", "--directory", "--exclude-standard", "--"}, specs...)...)
		if err == nil {
			return strings.Split(string(listed)+string(ignored), "\x00")
		}
	}
	_ = filepath.WalkDir(p.Root, func(file string, entry fs.DirEntry, err error) error { // what cannot be read is skipped
		switch {
		case len(files) >= maxWalked:
			return filepath.SkipAll
		case err == nil && entry.IsDir() && isForeign(entry.Name()):
			return filepath.SkipDir
		}
		name, _ := filepath.Rel(p.Root, file)
		files = append(files, filepath.ToSlash(name))
		return nil
	})
	return files
}
