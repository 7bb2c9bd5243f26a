//go:build unix

package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
)

// The targets: times are multiples of the empty program's.
const (
	toolLimit   = 2
	promptLimit = 15
	memoryLimit = 20_000_000 // bytes
)

const session = "55fc98bd-4c2b-4972-87f5-68c542e363b8"

type object = map[string]any

// reply is a kind of answer that the hook must give, so that no time is taken of a hook that skips its work.
type reply string

const (
	noDecision reply = "no decision"
	denial     reply = "a denial"
	brief      reply = "a brief"
	undoing    reply = "what to undo"
	invention  reply = "a warning of an invented name"
	silence    reply = "nothing"
	anything   reply = "any reply"
)

// event is one moment at which Claude Code calls the hook.
type event struct {
	name   string
	limit  float64 // 0 where no time is promised
	want   reply
	fields func() object
}

func (w *workload) events() []event {
	tool := func(moment, name string, input object) func() object {
		return func() object {
			fields := object{"hook_event_name": moment, "tool_name": name, "tool_input": input, "tool_use_id": "toolu_" + rand.Text()}
			if moment == "PostToolUse" {
				fields["tool_response"] = object{"stdout": "hello", "stderr": "", "interrupted": false}
			}
			return fields
		}
	}
	edit := func(file, old, replacement string) func() object {
		return tool("PreToolUse", "Edit", object{"file_path": filepath.Join(w.root, file), "old_string": old, "new_string": replacement})
	}
	block := source(largeFile / 10)
	return []event{
		{"allowed write", toolLimit, noDecision, tool("PreToolUse", "Write", object{"file_path": filepath.Join(w.root, "src/new.ts"), "content": source(smallFile)})},
		{"edit, telling memories", 0, noDecision, edit("src/usual.ts", "* 7)", "* 70)")},
		{"denied edit", toolLimit, denial, edit("src/cart.ts", "* 7)", "* legacy0.call(7))")},
		{"large edit", 0, noDecision, edit("src/large.ts", block, strings.ReplaceAll(block, "price", "cents"))},
		{"shell command", toolLimit, noDecision, tool("PreToolUse", "Bash", object{"command": "cd src && rg -n price . | head -5"})},
		{"denied command", toolLimit, denial, tool("PreToolUse", "Bash", object{"command": "cd src && tool2 --unsafe"})},
		{"after a shell command", toolLimit, noDecision, tool("PostToolUse", "Bash", object{"command": "echo hello"})},
		{"prompt", promptLimit, noDecision, func() object { return object{"hook_event_name": "UserPromptSubmit", "prompt": w.sentence(25)} }},
		{"before a script", toolLimit, noDecision, tool("PreToolUse", "Bash", object{"command": "npm test"})},
		{"after compaction", promptLimit, brief, func() object { return object{"hook_event_name": "SessionStart", "source": "compact"} }},
		{"session start", 0, brief, func() object {
			return object{"hook_event_name": "SessionStart", "source": "startup", "session_id": rand.Text()}
		}},
		{"end of turn", 0, noDecision, func() object { return object{"hook_event_name": "Stop", "last_assistant_message": "done"} }},
	}
}

// payload has new ids each time, since the hook may answer a repeat with less work.
func (w *workload) payload(e event) ([]byte, error) {
	payload := object{
		"session_id": session, "prompt_id": rand.Text(), "permission_mode": "default",
		"cwd": w.root, "transcript_path": filepath.Join(w.scratch, "transcript.jsonl"),
	}
	maps.Copy(payload, e.fields())
	return json.Marshal(payload)
}

func (e event) check(printed []byte) error {
	var answer struct {
		HookSpecificOutput struct{ PermissionDecision, AdditionalContext string }
	}
	valid := len(printed) == 0 || json.Unmarshal(printed, &answer) == nil
	decision, context := answer.HookSpecificOutput.PermissionDecision, answer.HookSpecificOutput.AdditionalContext
	held := map[reply]bool{
		noDecision: decision == "", denial: decision == "deny", brief: strings.Contains(context, "r0"),
		undoing: strings.Contains(context, "Undo"), invention: strings.Contains(context, "nearest: "), silence: len(printed) == 0,
		anything: true,
	}
	if !valid || !held[e.want] {
		return fmt.Errorf("%s: want %s, but the hook printed %.300q", e.name, e.want, printed)
	}
	return nil
}
