// Package gittest makes real git repositories for tests.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"worldmodel/internal/project"
)

// Repo is a repository with the branch main checked out.
type Repo struct {
	project.Project
	t testing.TB
}

// Files has the text of each file, by its path from the root.
type Files map[string]string

// New returns a repository with no commit. The user's git settings are shut out for the rest of the test.
func New(t testing.TB) Repo {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := Repo{project.Project{Root: t.TempDir()}, t}
	r.Git("init", "-q", "-b", "main")
	return r.at(r.Root)
}

// Clone returns a clone that is made with some options, such as --depth=1.
func (r Repo) Clone(options ...string) Repo {
	r.t.Helper()
	dir := r.t.TempDir()
	r.Git("config", "uploadpack.allowFilter", "true")
	r.Git(append([]string{"clone", "-q", "file://" + filepath.ToSlash(r.Root), dir}, options...)...)
	return r.at(dir)
}

func (r Repo) at(dir string) Repo {
	r.Project, _ = project.Find(dir, func(string) string { return "" })
	return r
}

// Git runs a command that must succeed, and returns what it printed.
func (r Repo) Git(args ...string) string { return r.run("", args...) }

func (r Repo) run(input string, args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir, cmd.Stdin = r.Root, strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %q: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Write puts files in the working tree.
func (r Repo) Write(files Files) {
	r.t.Helper()
	for name, text := range files {
		path := filepath.Join(r.Root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit is one step of a history.
type Commit struct {
	Message string
	Files   Files
}

// Commit adds commits to main, oldest first, and checks the last one out.
func (r Repo) Commit(commits ...Commit) {
	r.t.Helper()
	var script strings.Builder
	parent := r.Git("for-each-ref", "--format=from %(objectname)", "refs/heads/main")
	for _, commit := range commits {
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter dev <dev@example.com> 1700000000 +0000\ndata %d\n%s\n", len(commit.Message), commit.Message)
		if parent != "" {
			script.WriteString(parent + "\n")
		}
		parent = ""
		for name, text := range commit.Files {
			fmt.Fprintf(&script, "M 100644 inline %s\ndata %d\n%s\n", name, len(text), text)
		}
	}
	r.run(script.String(), "fast-import", "--quiet")
	r.Git("reset", "-q", "--hard")
}
