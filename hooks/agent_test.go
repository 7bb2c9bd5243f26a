package hooks_test

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"worldmodel/internal/harnesstest"
	"worldmodel/internal/hookrun"
)

type fields map[string]any

// agent is one conversation, which speaks to the hook with a harness's recorded payloads.
type agent struct {
	*world
	harness, session string
}

func (w *world) agent(harness string) *agent { return &agent{w, harness, rand.Text()} }

// reply is what the hook printed, read the same way for every harness.
type reply string

func (r reply) first(paths ...string) string {
	for _, value := range gjson.GetMany(string(r), paths...) {
		if value.Exists() {
			return value.String()
		}
	}
	return ""
}

func (r reply) decision() string {
	if r.first("permission") == "allow" { // Cursor needs this where the others get silence
		return ""
	}
	return r.first("hookSpecificOutput.permissionDecision", "permission", "decision")
}

func (r reply) reason() string {
	return r.first("hookSpecificOutput.permissionDecisionReason", "user_message", "reason", "answer")
}

func (r reply) context() string {
	return r.first("hookSpecificOutput.additionalContext", "additional_context", "context", "standing")
}

func (a *agent) payload(name string, set fields) string {
	a.t.Helper()
	payload := strings.ReplaceAll(harnesstest.Payload(a.t, a.harness, name), "/home/dev/app", a.root)
	payload = strings.ReplaceAll(payload, gjson.Get(payload, "session_id").Str, a.session)
	var err error
	for _, key := range []string{"tool_use_id", "toolCallId", "prompt_id", "compactionEntry.id"} {
		if gjson.Get(payload, key).Exists() {
			payload, err = sjson.Set(payload, key, rand.Text())
			a.must(err)
		}
	}
	for key, value := range set {
		payload, err = sjson.Set(payload, key, value)
		a.must(err)
	}
	return payload
}

// run calls the hook, and checks what it prints against the schema of the harness that sent the payload.
func (a *agent) run(payload string, args ...string) reply {
	a.t.Helper()
	if len(args) == 0 {
		args = []string{a.harness}
	}
	var stdout bytes.Buffer
	hookrun.Run(hookrun.Process{
		Args: args, Stdin: strings.NewReader(payload), Stdout: &stdout, Stderr: &stdout, Environ: a.environ,
		WorkDir: func() (string, error) { return a.root, nil }, Now: time.Now().Add(a.skew), Core: a.core,
	})
	event := reply(payload[max(0, strings.IndexByte(payload, '{')):]).first("hook_event_name", "event")
	harnesstest.CheckReply(a.t, a.harness, event, stdout.Bytes())
	return reply(stdout.String())
}

func (a *agent) send(name string, set fields) reply {
	a.t.Helper()
	return a.run(a.payload(name, set))
}

// pick returns what goes with this harness, from a list in the order of everyHarness.
func (a *agent) pick(claude, codex, cursor, pi string) string {
	return map[string]string{"claude": claude, "codex": codex, "cursor": cursor, "pi": pi}[a.harness]
}

// start returns what the model has in its first request.
func (a *agent) start() string {
	a.t.Helper()
	first := a.send(a.pick("session-start.startup", "session-start.startup", "session-start", "session-start.startup"), nil)
	return first.context() + a.prompt("Begin.").context()
}

func (a *agent) prompt(text string) reply {
	a.t.Helper()
	return a.send(a.pick("user-prompt-submit", "user-prompt-submit", "before-submit-prompt", "before-agent-start"), fields{"prompt": text})
}

// command types our command, and returns the answer that takes the place of the model's.
func (a *agent) command(line string) string {
	a.t.Helper()
	if a.harness == "pi" {
		return a.send("command", fields{"args": line}).reason()
	}
	return a.prompt(a.pick("/", "$", "/", "") + "world-model " + line).reason()
}

// compact plays a compaction that the user asked for, and returns what the model has in the request after it.
func (a *agent) compact() string {
	a.t.Helper()
	var told string
	for name := range strings.FieldsSeq(a.pick("pre-compact.manual session-start.compact post-compact.manual",
		"pre-compact post-compact session-start.compact", "pre-compact", "session-compact.manual")) {
		told += a.send(name, fields{"trigger": "manual"}).context()
	}
	next := a.prompt("Go on.").context()
	if a.harness == "pi" { // the standing text takes the place of the other
		return next
	}
	return told + next
}

type file struct{ Path, Content, Old, New string }

// step is a tool call, as testdata/cases writes it.
type step struct {
	Write, Edit, Read *file
	Shell             string
}

func write(path, content string) step  { return step{Write: &file{Path: path, Content: content}} }
func edit(path, old, text string) step { return step{Edit: &file{Path: path, Old: old, New: text}} }
func read(path string) step            { return step{Read: &file{Path: path}} }
func shell(command string) step        { return step{Shell: command} }

var (
	badWrite  = write("src/a.ts", "let a\nconsole.log(a)\n")
	goodWrite = write("src/a.ts", "logger.info(1)\n")
)

// before returns the payload that comes before a step.
func (a *agent) before(s step) string {
	a.t.Helper()
	tool, input := a.call(s)
	if a.harness == "pi" {
		return a.payload("tool-call.bash", fields{"toolName": tool, "input": input})
	}
	return a.payload(a.pick("pre-tool-use.bash", "pre-tool-use.bash", "pre-tool-use.write", ""), fields{"tool_name": tool, "tool_input": input})
}

func (a *agent) after() string {
	a.t.Helper()
	return a.payload(a.pick("post-tool-use.bash", "post-tool-use.bash", "post-tool-use.shell", "tool-result.bash"), nil)
}

func (a *agent) try(s step) reply {
	a.t.Helper()
	return a.run(a.before(s))
}

func (a *agent) wantDenied(steps ...step) {
	a.t.Helper()
	for _, s := range steps {
		if got := a.try(s); got.decision() != "deny" {
			a.t.Errorf("%s let %s through: %s", a.harness, s, got)
		}
	}
}

func (a *agent) wantPassed(steps ...step) {
	a.t.Helper()
	for _, s := range steps {
		if got := a.try(s); got.decision() != "" {
			a.t.Errorf("%s stopped %s: %s", a.harness, s, got)
		}
	}
}

func (s step) String() string {
	if f := cmp.Or(s.Write, s.Edit, s.Read); f != nil {
		return f.Path + " " + f.Content + f.New
	}
	return s.Shell
}

func (a *agent) call(s step) (string, fields) {
	pathKey := a.pick("file_path", "", "file_path", "path")
	switch {
	case s.Shell != "":
		return a.pick("Bash", "Bash", "Shell", "bash"), fields{"command": s.Shell}
	case s.Read != nil && a.harness == "codex":
		return "Bash", fields{"command": "cat '" + s.Read.Path + "'"}
	case s.Read != nil:
		return a.pick("Read", "", "Read", "read"), fields{pathKey: a.path(s.Read.Path)}
	case s.Edit != nil && a.harness == "claude":
		return "Edit", fields{pathKey: a.path(s.Edit.Path), "old_string": s.Edit.Old, "new_string": s.Edit.New}
	case s.Edit != nil && a.harness == "pi":
		return "edit", fields{pathKey: s.Edit.Path, "edits": []fields{{"oldText": s.Edit.Old, "newText": s.Edit.New}}}
	case s.Edit != nil:
		return a.call(write(s.Edit.Path, strings.Replace(a.read(s.Edit.Path), s.Edit.Old, s.Edit.New, 1)))
	case a.harness == "codex":
		return "apply_patch", fields{"command": patchFor(s.Write.Path, a.read(s.Write.Path), s.Write.Content)}
	}
	return a.pick("Write", "", "Write", "write"), fields{pathKey: a.path(s.Write.Path), "content": s.Write.Content}
}

func patchFor(path, before, after string) string {
	marked := func(mark, text string) (lines string) {
		for line := range strings.Lines(text) {
			lines += mark + strings.TrimSuffix(line, "\n") + "\n"
		}
		return lines
	}
	section := "*** Add File: " + path + "\n"
	if before != "" {
		section = "*** Update File: " + path + "\n@@\n" + marked("-", before)
	}
	return "*** Begin Patch\n" + section + marked("+", after) + "*** End Patch\n"
}
