//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"worldmodel/internal/hookrun"
	"worldmodel/internal/journal"
)

const (
	turns = 3
	// hookedCalls is how many of a conversation's calls run, and go through the hook's code.
	hookedCalls = 3 * turns
)

// One conversation in so many has each of these.
const (
	compactedOneIn  = 5
	rememberedOneIn = 5
	correctedOneIn  = 25
	remindedOneIn   = 100
	killedOneIn     = 10
)

// talk is one conversation of the year. After its first failure it does nothing more.
type talk struct {
	*workload
	life   *life
	number int
	now    time.Time
	calls  int
	err    error
}

func (t *talk) oneIn(n int) bool { return t.dice.IntN(n) == 0 }

func (t *talk) hold() error {
	size := t.life.size
	spooled := (t.number+1)*size.calls/size.conversations - t.number*size.calls/size.conversations - hookedCalls
	t.send(brief, object{"hook_event_name": "SessionStart", "source": "startup"})
	for turn := range turns {
		t.prompt(turn)
		t.work()
		if turn == 1 {
			t.stray()
		}
		t.send(noDecision, object{"hook_event_name": "Stop", "last_assistant_message": "done"})
	}
	t.spool(spooled) // all at once, so that a conversation costs one run of maintenance
	if !t.oneIn(killedOneIn) {
		t.send(noDecision, object{"hook_event_name": "SessionEnd", "reason": "other"})
	}
	return t.err
}

func (t *talk) prompt(turn int) {
	text := "go on"
	if turn == 0 {
		text = t.sentence(25)
	} else if turn == 1 && t.oneIn(correctedOneIn) {
		text = fmt.Sprintf("No, never run `wipe%d --all` in this project.", t.number)
		t.life.corrections.Add(1)
	}
	t.life.prompts.Add(1)
	t.send(noDecision, object{"hook_event_name": "UserPromptSubmit", "prompt": text})
}

// work reads a file, changes it and looks at the result.
func (t *talk) work() {
	path, text := filepath.Join(t.root, yearFile(t.dice.IntN(yearFiles))), source(smallFile)+"// "+t.sentence(6)+"\n"
	t.call("Read", object{"file_path": path}, nil)
	t.call("Write", object{"file_path": path, "content": text}, func() error { return os.WriteFile(path, []byte(text), 0o644) })
	t.call("Bash", object{"command": "git diff --stat"}, nil)
}

// stray is what does not happen in every turn.
func (t *talk) stray() {
	t.send(denial, t.tool("PreToolUse", "Bash", object{"command": "tool2 --unsafe"}))
	t.life.denials.Add(1)
	// The user interrupts this call, so it has no end.
	t.send(noDecision, t.tool("PreToolUse", "Write", object{"file_path": filepath.Join(t.root, yearFile(0)), "content": source(1)}))
	t.send(anything, t.tool("PreToolUse", "Bash", object{"command": "grep -r price src"}))
	if t.oneIn(compactedOneIn) {
		t.send(noDecision, object{"hook_event_name": "PreCompact", "trigger": "auto"})
		t.send(brief, object{"hook_event_name": "SessionStart", "source": "compact"})
		t.life.compactions.Add(1)
	}
	if t.oneIn(rememberedOneIn) {
		about := [][]string{nil, {"--file", yearFile(t.dice.IntN(yearFiles))}, {"--key", fmt.Sprint("setting.", t.dice.IntN(50))}}
		t.remember(about[t.dice.IntN(len(about))]...)
	}
	if t.oneIn(remindedOneIn) {
		t.remember("--kind", "reminder")
	}
}

func (t *talk) remember(flags ...string) {
	if t.err == nil {
		_, t.err = t.output(t.cli, append([]string{"remember", t.sentence(18)}, flags...)...)
		t.life.remembered.Add(1)
	}
}

func (t *talk) tool(moment, name string, input object) object {
	if moment == "PreToolUse" {
		t.calls++
	}
	return object{"hook_event_name": moment, "tool_name": name, "tool_input": input, "tool_use_id": fmt.Sprintf("toolu_%d_%d", t.number, t.calls)}
}

func (t *talk) call(name string, input object, effect func() error) {
	t.send(noDecision, t.tool("PreToolUse", name, input))
	if effect != nil {
		t.err = errors.Join(t.err, effect())
	}
	after := t.tool("PostToolUse", name, input)
	after["tool_response"] = object{"stdout": "", "stderr": "", "interrupted": false}
	t.send(noDecision, after)
}

// spool records calls as the hook does at their end.
func (t *talk) spool(count int) {
	for ; count > 0 && t.err == nil; count-- {
		t.calls, t.now = t.calls+1, t.now.Add(10*time.Second)
		t.err = journal.Append(t.life.store, journal.Event{
			ID: fmt.Sprintf("%016x", t.dice.Uint64()), At: t.now.UTC(), Kind: journal.KindCall, Harness: "claude", Session: t.session(),
			Tool: "Bash", Subject: "rg -n " + t.sentence(3) + " src",
		})
	}
}

func (t *talk) session() string { return fmt.Sprintf("%s%08x", session[:len(session)-8], t.number) }

// send runs the hook's code in this process.
func (t *talk) send(want reply, fields object) {
	if t.err != nil {
		return
	}
	e := event{name: fmt.Sprint(fields["hook_event_name"], " in conversation ", t.number), want: want, fields: func() object {
		all := object{"session_id": t.session()}
		maps.Copy(all, fields)
		return all
	}}
	payload, err := t.payload(e)
	var printed bytes.Buffer
	t.now = t.now.Add(10 * time.Second)
	hookrun.Run(hookrun.Process{
		Args: []string{"claude"}, Stdin: bytes.NewReader(payload), Stdout: &printed, Stderr: os.Stderr,
		Environ: t.env, WorkDir: func() (string, error) { return t.root, nil }, Now: t.now, Core: t.cli,
	})
	t.life.hookEvents.Add(1)
	t.err = errors.Join(err, e.check(printed.Bytes()))
}
