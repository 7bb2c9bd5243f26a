package changeset

import (
	"context"
	"os"
	"path"
	"strings"

	"worldmodel/internal/git"
)

// inGit stands for the blob of a folder whose entries git lists.
const inGit = "tree"

// UnlikeWorktree returns the files, other than ignored ones, that may differ between a state and the working tree.
func UnlikeWorktree(ctx context.Context, root string, tip Tip) ([]string, error) {
	if tip == Worktree {
		return nil, nil
	}
	args := []string{"diff-index", "--name-only", "-z", string(tip), "--"}
	if tip == Index {
		args = []string{"diff-files", "--name-only", "-z"}
	}
	changed, err := git.Output(ctx, root, args...)
	if err != nil {
		return nil, err
	}
	untracked, err := repository{ctx, root}.listFiles("--others")
	return append(untracked, git.Names(changed)...), err
}

// listTracked has git name all the files of the index or a commit at once, and then what it ignores on the disk.
func (v *View) listTracked() error {
	repo := repository{v.reader.ctx, v.reader.root}
	args, blobField := []string{"ls-tree", "-r", "-z", string(v.tip)}, 2
	if v.tip == Index {
		args, blobField = []string{"ls-files", "--stage", "-z"}, 1
	}
	output, err := git.Output(repo.ctx, repo.root, args...)
	if err != nil {
		return err
	}
	ignored, err := repo.listFiles("--others", "--ignored", "--directory")
	if err != nil {
		return err
	}
	v.tracked = map[string][]Entry{}
	known := map[string]bool{".": true}
	var add func(name string, kind Kind, blob string)
	add = func(name string, kind Kind, blob string) {
		if !known[name] {
			known[name] = true
			v.tracked[path.Dir(name)] = append(v.tracked[path.Dir(name)], Entry{Name: path.Base(name), Kind: kind, blob: blob})
			add(path.Dir(name), Folder, inGit)
		}
	}
	for line := range strings.SplitSeq(string(output), "\x00") {
		header, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(header); len(fields) == 3 {
			kind, inConflict := Regular, v.tip == Index && fields[2] != "0"
			if fields[0] == modeLink || fields[0] == modeSubmodule || inConflict {
				kind = Unsure
			}
			add(name, kind, fields[blobField])
		}
	}
	for _, name := range ignored {
		if info, err := os.Lstat(v.reader.absolute(name)); err == nil {
			add(name, kindOnDisk(info.Mode()), "")
		}
	}
	return nil
}
