package handiwork

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

// Position is where a worktree stands in git.
type Position struct {
	stamp  string // of the files that a merge, a reset, a stash and their kin write, and a commit does not
	logged int64  // the size of HEAD's reflog
}

func gitFile(p project.Project, name string) string { return filepath.Join(p.GitDir(), name) }

// PositionOf starts no git.
func PositionOf(p project.Project) (position Position) {
	if p.CommonDir == "" {
		return position
	}
	var stamp sysfile.Stamp
	stamp.Add(filepath.Join(p.CommonDir, "logs/refs/stash"), time.Time{})
	for _, name := range [...]string{"ORIG_HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "reftable/tables.list"} {
		stamp.Add(gitFile(p, name), time.Time{})
	}
	if info, err := os.Stat(gitFile(p, "logs/HEAD")); err == nil {
		position.logged = info.Size()
	} else {
		head, _ := sysfile.Read(gitFile(p, "HEAD"), 4096) // with no reflog, only this shows a checkout
		stamp.Bytes = append(stamp.Bytes, head...)
	}
	position.stamp = fingerprint.Of(string(stamp.Bytes))
	return position
}

// CommitsSince returns the commits made in the worktree since it stood here. It reports false if git has done more than
// commit and start branches, since that may have changed any file.
func (then Position) CommitsSince(p project.Project) (commits []string, onlyCommits bool) {
	now := PositionOf(p)
	if now.stamp != then.stamp || now.logged < then.logged {
		return nil, false
	}
	if now.logged == then.logged {
		return nil, true
	}
	for line := range strings.Lines(string(sysfile.Tail(gitFile(p, "logs/HEAD"), now.logged-then.logged))) {
		ids, message, _ := strings.Cut(line, "\t")
		from, rest, _ := strings.Cut(ids, " ")
		to, _, _ := strings.Cut(rest, " ")
		switch verb, _, _ := strings.Cut(message, ":"); {
		case verb == "commit", verb == "commit (amend)":
			commits = append(commits, to)
		case verb != "checkout" || from != to:
			return nil, false
		}
	}
	return commits, true
}
