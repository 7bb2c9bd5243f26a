package transcript

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/adapters"
	"worldmodel/internal/project"
)

func claudePatterns(env project.Env) []pattern {
	// Subagents' transcripts lie one level deeper.
	return []pattern{{folder(env, "CLAUDE_CONFIG_DIR", ".claude"), "projects/*/*.jsonl"}}
}

// claudeFolder is the name of the folder that holds the conversations begun in dir. Other paths can have the same.
func claudeFolder(dir string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, filepath.ToSlash(dir))
}

func decodeClaude(f *File, members fields, row *Row) (known bool) {
	row.ID, row.Dir = members["uuid"].Str, cmp.Or(members["cwd"].Str, row.Dir)
	switch kind := members["type"].Str; kind {
	case "user":
		claudeUser(members, row)
	case "assistant":
		agentBlocks(f, members["message"].Get("content"), "tool_use", "input", row)
	case "attachment":
		claudeAttachment(members["attachment"], row)
	case "system":
		row.say(Harness, members["content"].Str)
	case "summary", "progress", "mode", "permission-mode", "last-prompt", "queue-operation", "call-started", "tools-used",
		"cost-state", "atis-latch", "custom-title", "ai-title", "agent-name", "pr-link", "tag":
	default:
		return strings.HasPrefix(kind, "api-request") || strings.HasPrefix(kind, "file-history")
	}
	return true
}

// agentBlocks reads the agent's message, which Claude Code and pi lay out alike.
func agentBlocks(f *File, content gjson.Result, callType, inputKey string, row *Row) {
	row.say(Agent, content.Str)
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "text":
			row.say(Agent, block.Get("text").Str)
		case callType:
			tool, input := block.Get("name").Str, block.Get(inputKey)
			row.Entries = append(row.Entries, Entry{
				Who: Call, CallID: block.Get("id").Str, Tool: tool, Text: input.Raw, Call: adapters.CallOf(f.Harness, tool, input),
			})
		}
	}
}

func claudeUser(members fields, row *Row) {
	content := members["message"].Get("content")
	for _, block := range content.Array() {
		if block.Get("type").Str == "tool_result" {
			claudeResult(members, block, row)
		}
	}
	isTyped := len(row.Entries) == 0 && isFromPerson(members)
	for _, text := range texts(content) {
		if isTyped && !isClaudeNotice(text) {
			row.prompt(text)
		} else {
			row.say(Harness, text)
		}
	}
}

// isFromPerson goes by the marks that a row has, since each version of Claude Code has added some.
func isFromPerson(members fields) bool {
	isOneOf := func(value gjson.Result, allowed ...string) bool {
		return value.Type == gjson.Null || slices.Contains(allowed, value.Str)
	}
	return !members["isMeta"].Bool() && !members["isCompactSummary"].Bool() && !members["isVisibleInTranscriptOnly"].Bool() &&
		isOneOf(members["promptSource"], "typed", "queued", "sdk") && isOneOf(members["origin"].Get("kind"), "human") &&
		isOneOf(members["turnOrigin"], "human", "sdk") && isOneOf(members["commandMode"], "prompt") && members["rowSource"].Str != "harness"
}

// isClaudeNotice knows the texts that older versions sent in the user's name without a mark.
func isClaudeNotice(text string) bool {
	for _, start := range []string{"[Request interrupted", "This session is being continued from", "Caveat: The messages below", "Stop hook feedback:"} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}

func claudeResult(members fields, block gjson.Result, row *Row) {
	result := Entry{Who: Result, CallID: block.Get("tool_use_id").Str, Text: joined(block.Get("content")), Failed: block.Get("is_error").Bool()}
	// Older versions say so only in the result. Its start is checked, since a tool's output can quote a rejection.
	isRejected := members["toolDenialKind"].Str == "user-rejected" || result.Failed && strings.HasPrefix(result.Text, "The user doesn't want to proceed")
	if !isRejected {
		row.Entries = append(row.Entries, result)
		return
	}
	var said string
	result.Text, said, _ = strings.Cut(result.Text, " To tell you how to proceed, the user said:\n")
	result.Failed = false // it never ran
	row.Entries = append(row.Entries, result)
	if reason := cmp.Or(members["userFeedback"].Str, said); reason != "" {
		row.Entries = append(row.Entries, Entry{Who: User, CallID: result.CallID, Text: reason})
	}
}

func claudeAttachment(attachment gjson.Result, row *Row) {
	switch attachment.Get("type").Str {
	case "queued_command": // typed while the agent worked
		if members := attachment.Map(); isFromPerson(members) {
			for _, text := range texts(members["prompt"]) {
				row.prompt(text)
			}
		}
	case "hook_additional_context":
		for _, text := range attachment.Get("content").Array() {
			row.say(Harness, text.Str)
		}
	}
}
