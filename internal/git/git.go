// Package git runs the user's git, for what its files alone do not tell.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Command returns a git command that takes no optional lock, so that it never gets in the way of the user's own,
// and that fetches nothing in a partial clone.
func Command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.WaitDelay = dir, 100*time.Millisecond
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

// Output runs a command and returns what it printed. The error is the context's, or has git's own first line.
func Output(ctx context.Context, dir string, args ...string) ([]byte, error) {
	output, err := Command(ctx, dir, args...).Output()
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		first, _, _ := bytes.Cut(bytes.TrimSpace(failed.Stderr), []byte("\n"))
		return output, fmt.Errorf("git: %s", strings.TrimPrefix(string(first), "fatal: "))
	}
	return output, err
}

// Ignored returns those of the paths that git ignores, which is none if it cannot tell.
func Ignored(ctx context.Context, dir string, paths []string) []string {
	cmd := Command(ctx, dir, "check-ignore", "-z", "--stdin")
	cmd.Stdin = strings.NewReader(strings.Join(paths, "\x00"))
	output, _ := cmd.Output() // it fails if none is ignored
	return Names(output)
}

// Names splits what git prints with -z.
func Names(output []byte) []string {
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 })
}
