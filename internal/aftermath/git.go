package aftermath

import (
	"bufio"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/git"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

// dirty returns the files that differ from HEAD or are untracked. It is the one `git status`.
func (w Worktree) dirty(ctx context.Context) ([]string, error) {
	names, err := w.list(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
	for i, name := range names {
		names[i] = name[min(len("XY "), len(name)):]
	}
	return names, err
}

// files returns the names of the files that git does not ignore.
func (w Worktree) files(ctx context.Context, pathspecs ...string) ([]string, error) {
	names, err := w.list(ctx, append([]string{"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--"}, pathspecs...)...)
	names = slices.DeleteFunc(names, func(name string) bool { return name[0] == 'S' }) // left out by a sparse checkout
	for i, name := range names {
		names[i] = name[min(len("H "), len(name)):]
	}
	return names, err
}

func (w Worktree) list(ctx context.Context, args ...string) ([]string, error) {
	output, err := git.Output(ctx, w.Root, args...)
	if err != nil {
		return nil, err
	}
	return git.Names(output), nil
}

// instructionFolders returns the folders below the root that hold instruction files.
func (w Worktree) instructionFolders(ctx context.Context) ([]string, error) {
	names, err := w.files(ctx, project.InstructionPathspecs()...)
	var folders []string
	for _, name := range names {
		if folder := project.InstructionFolder(name); folder != "" {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders), err
}

// committed hands over each file's text at HEAD. It skips a file that is not there, and gives tooLarge past maxFileSize.
func (w Worktree) committed(ctx context.Context, names []string, each func(name, text string)) error {
	cmd := git.Command(ctx, w.Root, "cat-file", "--batch")
	cmd.Stdin = strings.NewReader("HEAD:" + strings.Join(names, "\nHEAD:") + "\n")
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	err = readBlobs(bufio.NewReader(stdout), names, each)
	_ = stdout.Close() // so that git ends, if it has more to say
	return errors.Join(err, cmd.Wait(), ctx.Err())
}

// tooLarge reads as a binary file.
const tooLarge = "\x00"

func readBlobs(from *bufio.Reader, names []string, each func(name, text string)) error {
	for _, name := range names {
		header, err := from.ReadString('\n')
		if err != nil {
			return err
		}
		size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
		if err != nil || size < 0 {
			continue // "missing"
		}
		text := []byte(tooLarge)
		if size <= maxFileSize {
			text, size = make([]byte, size), 0
			_, err = io.ReadFull(from, text)
		}
		if _, skipErr := from.Discard(size + 1); err != nil || skipErr != nil {
			return errors.Join(err, skipErr)
		}
		each(name, string(text))
	}
	return nil
}

// isMidway reports whether a merge or one of its kin waits to be finished.
func (w Worktree) isMidway() bool {
	return slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"},
		func(name string) bool { return sysfile.Exists(filepath.Join(w.GitDir(), name)) })
}

// position changes when HEAD or the stash moves, whoever moves it, and with the root's rules.
func (w Worktree) position() string {
	var stamp sysfile.Stamp
	for _, name := range [...]string{"HEAD", "logs/HEAD", "ORIG_HEAD", "reftable/tables.list"} {
		stamp.Add(filepath.Join(w.GitDir(), name), time.Time{})
	}
	stamp.Add(filepath.Join(w.CommonDir, "logs/refs/stash"), time.Time{})
	return fingerprint.Of(string(stamp.Bytes), sumOf(w.Rules("")))
}
