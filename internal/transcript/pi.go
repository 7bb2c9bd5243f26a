package transcript

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

func piPatterns(env project.Env) []pattern {
	const maxSettings = 1 << 20
	agent := folder(env, "PI_CODING_AGENT_DIR", ".pi/agent")
	patterns := []pattern{{agent, "sessions/*/*.jsonl"}, {folder(env, "PI_CODING_AGENT_SESSION_DIR", ""), "*.jsonl"}}
	// Only the user's own settings count: a committed file must not pass off its words as the user's.
	if settings, err := sysfile.Read(filepath.Join(agent, "settings.json"), maxSettings); agent != "" && err == nil {
		if moved := env.Path(".", gjson.GetBytes(settings, "sessionDir").Str); filepath.IsAbs(moved) {
			patterns = append(patterns, pattern{moved, "*.jsonl"})
		}
	}
	return patterns
}

func decodePi(f *File, members fields, row *Row) (known bool) {
	row.ID = members["id"].Str
	switch members["type"].Str {
	case "session":
		f.Session, row.Dir = row.ID, members["cwd"].Str
	case "message":
		return piMessage(f, members["message"].Map(), row)
	case "compaction", "branch_summary":
		row.say(Harness, members["summary"].Str)
	case "custom_message":
		row.say(Harness, joined(members["content"]))
	case "model_change", "thinking_level_change", "usage", "context_edit", "custom", "label", "session_info":
	default:
		return false
	}
	return true
}

func piMessage(f *File, message fields, row *Row) (known bool) {
	switch content := message["content"]; message["role"].Str {
	case "user":
		// pi puts the text of a skill, and of the files that are named with @, before what was typed.
		text, typed := joined(content), 0
		for _, tag := range []string{"skill", "file"} {
			if end := strings.LastIndex(text, "</"+tag+">"); end >= 0 && strings.Contains(text, "<"+tag+` name="`) {
				typed = max(typed, end+len("</"+tag+">"))
			}
		}
		row.say(Harness, text[:typed])
		row.prompt(strings.TrimSpace(text[typed:]))
	case "assistant":
		agentBlocks(f, content, "toolCall", "arguments", row)
	case "toolResult":
		row.Entries = append(row.Entries, Entry{Who: Result, CallID: message["toolCallId"].Str, Text: joined(content), Failed: message["isError"].Bool()})
	case "custom", "hookMessage":
		row.say(Harness, joined(content))
	case "system", "bashExecution", "branchSummary", "compactionSummary":
	default:
		return false
	}
	return true
}
