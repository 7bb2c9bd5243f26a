package changeset

import (
	"errors"
	"os/exec"
	"slices"
	"strings"

	"worldmodel/internal/git"
)

// Search returns the text files that hold one of some words and match one of some of git's patterns, or any if none is
// given. It leaves out what git ignores, and reports false if it could not look. It starts git, so ask last.
func (v *View) Search(words, patterns []string) (names []string, ok bool) {
	args := []string{"grep", "-I", "-l", "-z", "-w", "-F", "--no-color", "--no-full-name", "--no-recurse-submodules"}
	for _, word := range words {
		args = append(args, "-e", word)
	}
	states, prefix := [][]string{{string(v.tip)}}, string(v.tip)+":"
	switch v.tip {
	case Worktree:
		states, prefix = [][]string{{"--untracked"}, {"--no-index", "--exclude-standard"}}, "" // the second is for outside git
	case Index:
		states, prefix = [][]string{{"--cached"}}, ""
	}
	for _, state := range states {
		output, err := git.Output(v.reader.ctx, v.reader.root, slices.Concat(args, state, []string{"--"}, patterns)...)
		if exit, exited := errors.AsType[*exec.ExitError](err); err == nil || exited && exit.ExitCode() == 1 {
			for _, name := range git.Names(output) {
				names = append(names, strings.TrimPrefix(name, prefix))
			}
			return names, true
		}
	}
	return nil, false
}
