//go:build e2e

package rig

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// harnessesVariable names the folder that install-harnesses.sh filled.
const harnessesVariable = "HARNESSES"

// Project is a scratch git repository with a space in its path, and the empty HOME of its user.
type Project struct {
	Root string
	Home string

	Bin     string   // the folder of our binaries
	OffPath bool     // Bin is not on PATH
	Env     []string // added to the bare environment

	t           *testing.T
	played      int
	codexThread string // the id of the last one
}

// NewProject makes a repository whose one commit holds files.
func NewProject(t *testing.T, bin string, files map[string]string) *Project {
	t.Helper()
	p := emptyProject(t, bin)
	p.Run("git", "init", "--quiet", "--initial-branch=main")
	for name, content := range files {
		p.Write(name, content)
	}
	p.Commit()
	return p
}

// Clone makes a project from the commits of the repository in a folder, for a user with nothing installed.
func Clone(t *testing.T, bin, repository string) *Project {
	t.Helper()
	p := emptyProject(t, bin)
	p.Run("git", "clone", "--quiet", "file://"+repository, ".")
	return p
}

func emptyProject(t *testing.T, bin string) *Project {
	t.Helper()
	p := &Project{Bin: bin, t: t}
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	p.must(err)
	p.Root, p.Home = filepath.Join(scratch, "my app"), filepath.Join(scratch, "home")
	p.must(errors.Join(os.Mkdir(p.Root, 0o755), os.Mkdir(p.Home, 0o755)))
	return p
}

// Commit commits all that git does not ignore.
func (p *Project) Commit() {
	p.t.Helper()
	p.Run("git", "add", "--all")
	p.Run("git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "--quiet", "--allow-empty", "--message=Work")
}

// CLI runs world-model in the project and returns what it printed. The test ends if it fails.
func (p *Project) CLI(args ...string) string {
	p.t.Helper()
	return p.Run(filepath.Join(p.Bin, "world-model"), args...)
}

// Doctor returns what `world-model doctor` printed, and whether it found all well.
func (p *Project) Doctor() (report string, healthy bool) {
	return p.TryCLI("doctor")
}

// TryCLI runs world-model in the project, and returns all that it printed and whether it succeeded.
func (p *Project) TryCLI(args ...string) (printed string, ok bool) {
	output, err := p.command(filepath.Join(p.Bin, "world-model"), args...).CombinedOutput()
	return string(output), err == nil
}

// Run runs a program in the project and returns what it printed. The test ends if it fails.
func (p *Project) Run(program string, args ...string) string {
	p.t.Helper()
	var stderr strings.Builder
	cmd := p.command(program, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return string(stdout)
}

// Read returns a file of the project, or "" if there is none.
func (p *Project) Read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.Root, name))
	if !errors.Is(err, fs.ErrNotExist) {
		p.must(err)
	}
	return string(data)
}

// Has reports whether the project holds a file.
func (p *Project) Has(name string) bool {
	_, err := os.Lstat(filepath.Join(p.Root, name))
	return err == nil
}

// command passes on nothing of the caller's environment, so no real key, config or installed copy is within reach.
func (p *Project) command(program string, args ...string) *exec.Cmd {
	path := filepath.Dir(p.harnessFile("node")) + ":/usr/bin:/bin"
	if !p.OffPath {
		path = p.Bin + ":" + path
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = p.Root
	cmd.Env = append([]string{"PATH=" + path, "HOME=" + p.Home, "TERM=dumb", "LANG=C.UTF-8"}, p.Env...)
	return cmd
}

func (p *Project) harnessFile(name string) string {
	p.t.Helper()
	path := filepath.Join(os.Getenv(harnessesVariable), "bin", name)
	if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
		p.t.Fatalf("no %s in $%s/bin: run these tests with `make e2e`", name, harnessesVariable)
	}
	return path
}

// id tells apart the projects of one test.
func (p *Project) id() string { return filepath.Base(filepath.Dir(p.Root)) }

// Write creates or replaces a file. A relative path starts at the project's root.
func (p *Project) Write(path, content string) {
	p.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.Root, path)
	}
	p.must(os.MkdirAll(filepath.Dir(path), 0o755))
	p.must(os.WriteFile(path, []byte(content), 0o644))
}

func (p *Project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}
