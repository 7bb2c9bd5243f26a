package changeset

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/project"
)

// MaxCommitFiles is the most files that a commit may change and still be read.
const MaxCommitFiles = 500

// Commit is one commit that is no merge.
type Commit struct {
	ID, Date, Message string
	Files             []File
	Bulk              bool // it changes more than MaxCommitFiles, so Files is empty
}

// Log calls visit with up to limit commits from tip back, newest first, until visit fails.
func Log(ctx context.Context, p project.Project, tip string, limit int, visit func(Commit) error) error {
	// The oldest commits of a shallow clone seem to add every file.
	shallow, _ := os.ReadFile(filepath.Join(p.CommonDir, "shallow"))
	cutOff := strings.Fields(string(shallow))
	log, err := start(ctx, p.Root, slices.Concat([]string{
		"log", "--no-merges", "--root", "--no-show-signature", "--no-notes", "--encoding=UTF-8", "--date=short",
		"--format=%H %ad %B", "--max-count=" + strconv.Itoa(limit),
	}, diffOptions, []string{tip, "--"})...)
	if err != nil {
		return err
	}
	defer log.stop()
	for {
		commit, err := readCommit(log.out)
		switch {
		case errors.Is(err, io.EOF):
			if err := log.cmd.Wait(); err != nil {
				return log.explain(err)
			}
			return nil
		case err != nil:
			return log.explain(err)
		case slices.Contains(cutOff, commit.ID):
		default:
			if err := visit(commit); err != nil {
				return err
			}
		}
	}
}

// readCommit reads a field with the id, date and message, and then the files, each of which starts with a colon.
func readCommit(in *bufio.Reader) (Commit, error) {
	header, err := readField(in)
	if err != nil {
		return Commit{}, err
	}
	fields := strings.SplitN(header, " ", 3)
	if len(fields) != 3 {
		return Commit{}, fmt.Errorf("git printed %.80q where a commit was expected", header)
	}
	commit := Commit{ID: fields[0], Date: fields[1], Message: fields[2]}
	for {
		if next, _ := in.Peek(2); !strings.HasPrefix(strings.TrimPrefix(string(next), "\n"), ":") {
			return commit, nil
		}
		if header, err = readField(in); err != nil {
			return Commit{}, err
		}
		file, _, err := readFile(strings.TrimPrefix(header, "\n"), in)
		if err != nil {
			return Commit{}, err
		}
		if commit.Bulk = commit.Bulk || len(commit.Files) == MaxCommitFiles; commit.Bulk {
			commit.Files = nil
		} else {
			commit.Files = append(commit.Files, file)
		}
	}
}
