//go:build linux

package torture

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"worldmodel/internal/project"
)

const writtenRules = `[[rule]]
id = "no-force"
message = "Never force a push."
forbid_command = "git push --force"

[[rule]]
id = "no-log"
message = "Use the logger."
forbid = "console.log"

[[rule]]
id = "generated"
message = "Those files are generated."
forbid_write = "gen/**"
`

type object = map[string]any

// world is a git repository, a home folder and a conversation. It runs every command and hook as a process.
type world struct {
	*testing.T
	root, bin, session string
	store              project.Store
	env                []string
	launch             func(*exec.Cmd) (status int) // -1 for a signal
}

// outcome is what a process printed and how it ended.
type outcome struct {
	stdout, stderr string
	status         int
}

func newWorld(t *testing.T) world { return newWorldIn(t, t.TempDir()) }

func newWorldIn(t *testing.T, dir string) world {
	dir, err := filepath.EvalSymlinks(dir)
	must(t, err)
	home := filepath.Join(dir, "home")
	must(t, os.Mkdir(home, 0o700))
	w := world{T: t, root: filepath.Join(dir, "app"), bin: *bin, session: "first", launch: plainly}
	if w.bin == "" {
		self, err := os.Executable()
		must(t, err)
		w.bin = t.TempDir()
		must(t, os.Symlink(self, filepath.Join(w.bin, "world-model")))
		must(t, os.Symlink(self, filepath.Join(w.bin, "world-model-hook")))
	}
	w.store = project.Store(filepath.Join(w.root, ".git", "world-model"))
	w.env = []string{"HOME=" + home, "TMPDIR=" + home, "PATH=" + w.bin + ":" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	w.write(project.RulesPath, writtenRules)
	for _, file := range files {
		w.write(file, "export {}\n")
	}
	w.git("init", "--quiet", "--template=")
	w.git("add", ".")
	w.git("-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-qm", "Start")
	return w
}

func plainly(cmd *exec.Cmd) int {
	_ = cmd.Run() // the status tells
	return cmd.ProcessState.ExitCode()
}

func (w world) in(t *testing.T) world {
	w.T = t
	return w
}

func (w world) as(session string) world {
	w.session = session
	return w
}

func (w world) under(launch func(*exec.Cmd) int) world {
	w.launch = launch
	return w
}

func (w world) write(name, text string) {
	w.Helper()
	path := filepath.Join(w.root, name)
	must(w, os.MkdirAll(filepath.Dir(path), 0o755))
	must(w, os.WriteFile(path, []byte(text), 0o644))
}

// run gives the process files for its streams, which need no goroutine and no Wait.
func (w world) run(input, program string, args ...string) outcome {
	w.Helper()
	var streams [3]*os.File
	for i := range streams {
		file, err := os.CreateTemp("", "torture-")
		must(w, err)
		defer os.Remove(file.Name())
		defer file.Close()
		streams[i] = file
	}
	_, err := streams[0].WriteAt([]byte(input), 0)
	must(w, err)
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = w.root, w.env, streams[0], streams[1], streams[2]
	status := w.launch(cmd)
	stdout, _ := os.ReadFile(streams[1].Name())
	stderr, _ := os.ReadFile(streams[2].Name())
	return outcome{string(stdout), string(stderr), status}
}

func (w world) succeeded(o outcome) string {
	w.Helper()
	if o.status != 0 {
		w.Fatalf("got %+v", o)
	}
	return o.stdout
}

func (w world) git(args ...string) {
	w.Helper()
	w.succeeded(w.run("", "git", args...))
}

func (w world) try(args ...string) outcome {
	w.Helper()
	return w.run("", filepath.Join(w.bin, "world-model"), args...)
}

func (w world) cli(args ...string) string {
	w.Helper()
	return w.succeeded(w.try(args...))
}

// tryHook sends one of Claude Code's events.
func (w world) tryHook(event string, fields object) outcome {
	w.Helper()
	all := object{"hook_event_name": event, "session_id": w.session, "cwd": w.root, "prompt_id": newID(), "permission_mode": "default"}
	maps.Copy(all, fields)
	payload, err := json.Marshal(all)
	must(w, err)
	return w.run(string(payload), filepath.Join(w.bin, "world-model-hook"), "claude")
}

func (w world) hook(event string, fields object) string {
	w.Helper()
	return w.succeeded(w.tryHook(event, fields))
}

// start begins again if the machine was too busy for the hook's deadline.
func (w world) start() (reply string) {
	w.Helper()
	for range 5 {
		if reply = w.hook("SessionStart", object{"source": "startup"}); !strings.Contains(reply, "busy or slow") {
			break
		}
		w.session = newID()
	}
	return reply
}

// correct sends the same message again if the machine was too busy for the hook's deadline, as the user is then told.
func (w world) correct(text string) {
	w.Helper()
	message := object{"prompt": text, "prompt_id": newID()}
	for range 5 {
		reply := w.hook("UserPromptSubmit", message)
		if strings.Contains(reply, "systemMessage") && !strings.Contains(reply, "in time") {
			return
		}
	}
}

func (w world) end() {
	w.Helper()
	w.hook("Stop", nil)
	w.hook("SessionEnd", object{"reason": "other"})
}

var ids atomic.Int64

func newID() string { return "id" + strconv.FormatInt(ids.Add(1), 10) }

func shell(line string) object {
	return object{"tool_name": "Bash", "tool_input": object{"command": line}, "tool_use_id": newID(), "tool_response": object{"stdout": ""}}
}

func (w world) writing(name, text string) object {
	return object{"tool_name": "Write", "tool_input": object{"file_path": filepath.Join(w.root, name), "content": text}, "tool_use_id": newID()}
}

func (w world) wantDecision(want string, call object) {
	w.Helper()
	reply := w.hook("PreToolUse", call)
	if got := gjson.Get(reply, "hookSpecificOutput.permissionDecision").Str; got != want {
		w.Fatalf("%v: want the decision %q, got %s", call["tool_input"], want, reply)
	}
}

// wantGuarded tries each of the written rules, and a call that breaks none.
func (w world) wantGuarded() {
	w.Helper()
	w.wantDecision("deny", shell("git push --force"))
	w.wantDecision("deny", w.writing("src/new.ts", "console.log(1)\n"))
	w.wantDecision("deny", w.writing("gen/new.ts", "export {}\n"))
	w.wantDecision("", shell("git status"))
}

// wantReload adds a rule, which must guard at the very next call.
func (w world) wantReload() {
	w.Helper()
	rules, err := os.ReadFile(filepath.Join(w.root, project.RulesPath))
	must(w, err)
	id := newID()
	w.write(project.RulesPath, string(rules)+"\n[[rule]]\nid = '"+id+"'\nmessage = 'No.'\nforbid_command = '"+id+"'\n")
	w.wantDecision("deny", shell(id))
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("want %q in:\n%s", part, text)
		}
	}
}
