package changeset

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/git"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

// List returns the files at some absolute paths, in order. A folder stands for the files in it that git does not ignore,
// and a link for its target if that is in the project.
func List(ctx context.Context, p project.Project, paths []string) ([]File, error) {
	var names []string
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			if _, inside := FromRoot(p.Root, target); inside {
				path = target
			}
		}
		name, inside := FromRoot(p.Root, path)
		switch {
		case !sysfile.Exists(path):
			return nil, fmt.Errorf("there is no file %q; to check a change, use --staged or --diff", path)
		case !inside:
			return nil, fmt.Errorf("%q is outside the project at %s; name its own with --project-dir", path, p.Root)
		case name == "." || isRealFolder(path):
			below, err := inFolder(ctx, p, name)
			if err != nil {
				return nil, err
			}
			names = append(names, below...)
		default:
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var files []File
	for _, name := range slices.Compact(names) {
		files = append(files, OnDisk(name))
	}
	return files, nil
}

func isRealFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// FromRoot returns a path from the root with slashes, and whether it lies inside, by whichever links the two were reached.
func FromRoot(root, path string) (string, bool) {
	name, inside := sysfile.Below(root, path)
	if !inside {
		realRoot, _ := filepath.EvalSymlinks(root) // what cannot be resolved is outside
		realPath, _ := filepath.EvalSymlinks(path)
		name, inside = sysfile.Below(realRoot, realPath)
	}
	return filepath.ToSlash(name), inside
}

func inFolder(ctx context.Context, p project.Project, folder string) ([]string, error) {
	if p.CommonDir == "" {
		return walk(p.Root, folder)
	}
	names, err := repository{ctx, p.Root}.listFiles("--cached", "--others", "--", folder)
	if err == nil && len(names) == 0 && folder != "." { // it is ignored as a whole, but was asked for
		return walk(p.Root, folder)
	}
	// The index also lists files that are deleted, or outside a sparse checkout.
	return slices.DeleteFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(p.Root, name))
		return errors.Is(err, fs.ErrNotExist)
	}), err
}

func (r repository) listFiles(args ...string) (names []string, err error) {
	output, err := git.Output(r.ctx, r.root, append([]string{"--literal-pathspecs", "ls-files", "-z", "--exclude-standard"}, args...)...)
	for _, name := range git.Names(output) {
		names = append(names, strings.TrimSuffix(name, "/"))
	}
	return names, err
}

func walk(root, folder string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(root), folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			names = append(names, name)
		case name != folder && slices.Contains([]string{".git", ".world-model", "node_modules", ".venv"}, entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	return names, err
}
