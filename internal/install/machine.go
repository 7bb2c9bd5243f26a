package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

// The names of our programs.
const (
	MainProgram = "world-model"
	HookProgram = "world-model-hook"
)

// linkFolder, in the home folder, holds links to our programs. Entries look there after PATH, so they need no path
// that is true on one machine only. It ignores the XDG variables, which a harness started from a desktop may lack.
const linkFolder = ".local/share/world-model/bin"

// Machine is what an installer knows of the user's computer.
type Machine struct {
	Env        project.Env
	Project    project.Project // zero outside a project
	Dir        string          // where the command was started
	Executable string          // the running program
	Windows    bool
	Mac        bool
	HadOldTool bool // the project comes from World Model MCP, so a new entry for it offers that tool's MCP tools too
	// Pending, if set, has the text that a file is about to get, so that an installer's Check can look ahead.
	Pending func(path string) (text string, changes bool)
}

// ThisMachine describes the computer as seen from dir.
func ThisMachine(dir string, env project.Env) *Machine {
	found, _ := project.Find(dir, env)
	executable, _ := os.Executable()
	return &Machine{Env: env, Project: found, Dir: dir, Executable: executable, Windows: runtime.GOOS == "windows", Mac: runtime.GOOS == "darwin"}
}

// Locate returns the path of one of our programs, or "". It takes the copy beside the running program, by its name on
// PATH if it has one: a package manager keeps that name through upgrades.
func (m *Machine) Locate(program string) string {
	beside, onPath := m.programIn(filepath.Dir(m.Executable), program), m.onPath(program)
	if beside == "" || sameFile(beside, onPath) {
		return onPath
	}
	return beside
}

// Text is ReadText, or what Pending has for the file.
func (m *Machine) Text(path string) string {
	if m.Pending != nil {
		if data, changes := m.Pending(path); changes {
			text, _, _ := decode(data)
			return text
		}
	}
	return ReadText(path)
}

// Show shortens a path for the user.
func (m *Machine) Show(path string) string {
	if inside, ok := within(m.Project.Root, path); ok {
		return inside
	}
	if inside, ok := within(m.Env.Home(), path); ok {
		return filepath.Join("~", inside)
	}
	return path
}

// Tracked reports whether git tracks a file of the project.
func (m *Machine) Tracked(path string) bool {
	return m.git("ls-files", "--error-unmatch", "--", path)
}

func (m *Machine) ignored(path string) bool { return m.git("check-ignore", "-q", "--", path) }

func (m *Machine) git(args ...string) bool {
	// A repository's own configuration must not make us run a program.
	cmd := exec.Command("git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = m.Project.Root
	cmd.Env = append(os.Environ(), "HOME="+m.Env.Home(), "XDG_CONFIG_HOME="+m.Env("XDG_CONFIG_HOME"))
	return m.Project.CommonDir != "" && cmd.Run() == nil
}

// links is the folder of links to our programs, or "" where there can be none.
func (m *Machine) links() string {
	if m.Windows || m.Env.Home() == "" {
		return ""
	}
	return filepath.Join(m.Env.Home(), linkFolder)
}

// isShadowed reports whether our program's name leads to another one on PATH.
func (m *Machine) isShadowed() bool {
	first := m.onPath(MainProgram)
	return first != "" && first != m.Locate(MainProgram)
}

// reachable reports whether an entry without an absolute path finds the program.
func (m *Machine) reachable(program string) bool {
	return m.onPath(program) != "" || m.programIn(m.links(), program) != ""
}

func (m *Machine) onPath(program string) string {
	for _, folder := range filepath.SplitList(m.Env("PATH")) {
		if path := m.programIn(folder, program); path != "" {
			return path
		}
	}
	return ""
}

func (m *Machine) programIn(folder, program string) string {
	endings := []string{""}
	if m.Windows {
		endings = []string{".exe", ".cmd"}
	}
	for _, ending := range endings {
		if path := filepath.Join(folder, program+ending); filepath.IsAbs(path) && m.runnable(path) {
			return path
		}
	}
	return ""
}

func (m *Machine) runnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (m.Windows || info.Mode()&0o111 != 0)
}

func within(folder, path string) (string, bool) {
	way, inside := sysfile.Below(folder, path)
	return way, folder != "" && inside && way != "."
}

func sameFile(a, b string) bool { return a == b || sysfile.SameFile(a, b) }

func quoteForShell(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
