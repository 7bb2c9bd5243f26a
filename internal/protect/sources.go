package protect

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

const (
	listLife    = 10 * time.Minute
	maxListSize = 4 << 20
)

// SourceList is a file that names what a worktree's instructions are read from. A nested instruction file can import a
// page from anywhere in the project, and finding that out takes git, which is too slow for every edit of a page.
type SourceList string

// ListOf returns the list for the worktree at root.
func ListOf(store project.Store, root string) SourceList {
	return SourceList(filepath.Join(store.Rules(), fingerprint.Of(root)+".sources"))
}

// Read reports false if the list is missing or too old to go by.
func (l SourceList) Read(now time.Time) (paths []string, ok bool) {
	data, _ := sysfile.Read(string(l), maxListSize)
	fields := strings.Split(string(data), "\x00")
	written, err := strconv.ParseInt(fields[0], 10, 64)
	return fields[1:], err == nil && now.Sub(time.Unix(written, 0)).Abs() < listLife
}

// Write reports no failure, since a list that cannot be kept costs time and nothing else.
func (l SourceList) Write(paths []string, now time.Time) {
	_ = os.Mkdir(filepath.Dir(string(l)), 0o700)
	_ = atomicfile.WriteCache(string(l), []byte(strings.Join(append([]string{strconv.FormatInt(now.Unix(), 10)}, paths...), "\x00")))
}
