package transcript

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"worldmodel/internal/action"
	"worldmodel/internal/project"
)

func codexPatterns(env project.Env) (patterns []pattern) {
	home := folder(env, "CODEX_HOME", ".codex")
	for _, glob := range []string{"sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl"} {
		patterns = append(patterns, pattern{home, glob}, pattern{home, glob + compressed})
	}
	return patterns
}

// decodeCodex reads what Codex showed the user. What it sent to the model also has Codex's own text in the user's name,
// and names the tools only within scripts.
func decodeCodex(f *File, members fields, row *Row) (known bool) {
	switch payload := members["payload"]; members["type"].Str {
	case "session_meta":
		if row.Start.Lines == 0 { // a fork can repeat its parent's
			meta := payload.Map()
			f.Session, row.Dir, f.hasItems = meta["id"].Str, meta["cwd"].Str, meta["history_mode"].Str == "paginated"
			f.isSubagent = meta["source"].Get("subagent").Exists() || meta["source"].Get("internal").Exists() || meta["parent_thread_id"].Str != ""
		}
	case "turn_context":
		row.Dir = cmp.Or(payload.Get("cwd").Str, row.Dir)
	case "event_msg":
		codexEvent(payload, row)
	case "response_item":
		if !f.hasItems {
			codexOldCall(payload, row)
		}
	case "compacted":
		row.say(Harness, payload.Get("message").Str)
	case "world_state", "token_usage_record", "inter_agent_communication_metadata":
	default:
		return false
	}
	return true
}

func codexEvent(payload gjson.Result, row *Row) {
	switch payload.Get("type").Str {
	case "item_completed":
		codexItem(payload.Get("item").Map(), row)
	case "user_message":
		codexPrompt(payload.Get("message").Str, row)
	case "agent_message":
		row.say(Agent, payload.Get("message").Str)
	}
}

func codexItem(item fields, row *Row) {
	row.ID = item["id"].Str
	var call Entry
	switch item["type"].Str {
	case "UserMessage":
		codexPrompt(joined(item["content"]), row)
		return
	case "AgentMessage":
		row.say(Agent, joined(item["content"]))
		return
	case "CommandExecution":
		if item["source"].Str == "user_shell" { // the user ran it, with !
			return
		}
		call = Entry{Tool: "shell", Call: action.Call{Tool: action.Shell, Text: commandLine(item["command"]), Dir: localPath(item["cwd"].Str)}}
	case "FileChange":
		call = Entry{Tool: "apply_patch", Call: action.Call{Tool: action.Patch, Text: patchOf(item["changes"].Map())}}
	default:
		return
	}
	call.Who, call.CallID = Call, row.ID
	row.Entries = append(row.Entries, call, Entry{
		Who: Result, CallID: row.ID, Text: cmp.Or(item["aggregated_output"].Str, item["stdout"].Str), Failed: item["status"].Str != "completed",
	})
}

func codexPrompt(text string, row *Row) {
	// An editor puts its open files and the selection first.
	const request = "## My request for Codex:"
	if at := strings.LastIndex(text, request); at >= 0 {
		row.say(Harness, text[:at])
		text = strings.TrimSpace(text[at+len(request):])
	}
	row.prompt(text)
}

// codexOldCall reads a call from a transcript that has no items.
func codexOldCall(payload gjson.Result, row *Row) {
	kind := payload.Get("type").Str
	if kind != "function_call" && kind != "custom_tool_call" {
		return
	}
	call := Entry{Who: Call, CallID: payload.Get("call_id").Str, Tool: payload.Get("name").Str}
	call.Text = cmp.Or(payload.Get("arguments").Str, payload.Get("input").Str)
	switch call.Tool {
	case "exec":
		if calls := scriptedCalls(call); len(calls) > 0 {
			row.Entries = append(row.Entries, calls...)
			return
		}
	case "apply_patch":
		call.Call = action.Call{Tool: action.Patch, Text: cmp.Or(payload.Get("input").Str, gjson.Get(call.Text, "input").Str)}
	case "shell", "shell_command", "exec_command":
		input := gjson.Parse(call.Text).Map()
		call.Call = action.Call{Tool: action.Shell, Text: cmp.Or(input["cmd"].Str, commandLine(input["command"])), Dir: localPath(input["workdir"].Str)}
	}
	row.Entries = append(row.Entries, call)
}

// scripted matches a command or a patch that stands in a script as a plain string.
var scripted = sync.OnceValue(func() *regexp.Regexp {
	const rest = `(?:[^"\\]|\\.)*"`
	return regexp.MustCompile(`\bcmd"?\s*:\s*("` + rest + `)|("\*\*\* Begin Patch` + rest + `)`)
})

// scriptedCalls returns the calls that can be told from the JavaScript in which the model made them.
func scriptedCalls(script Entry) (calls []Entry) {
	const maxCalls = 100
	for _, match := range scripted().FindAllStringSubmatch(script.Text, maxCalls) {
		script.Call = action.Call{Tool: action.Shell, Text: gjson.Parse(match[1]).Str}
		if match[2] != "" {
			script.Call = action.Call{Tool: action.Patch, Text: gjson.Parse(match[2]).Str}
		}
		calls = append(calls, script)
	}
	return calls
}

// commandLine returns the script that a shell was given, or else the words as a shell would read them.
func commandLine(command gjson.Result) string {
	words := command.Array()
	if command.Type == gjson.String {
		return command.Str
	} else if last := len(words) - 1; last >= 2 && slices.Contains([]string{"-c", "-lc", "-Command"}, words[last-1].Str) && isShell(words[0].Str) {
		return words[last].Str
	}
	line := make([]string, len(words))
	for i, word := range words {
		if line[i] = word.Str; word.Str == "" || strings.ContainsAny(word.Str, " \t\n'\"\\$`|&;<>()*?[]{}#~") {
			line[i] = "'" + strings.ReplaceAll(word.Str, "'", `'\''`) + "'"
		}
	}
	return strings.Join(line, " ")
}

func isShell(program string) bool {
	program = strings.TrimSuffix(program, ".exe")
	return strings.HasSuffix(program, "sh") || strings.HasSuffix(program, "powershell")
}

// localPath returns an absolute path, which may be given as a URL, or "".
func localPath(place string) string {
	if address, err := url.Parse(place); err == nil && address.Scheme == "file" {
		place = filepath.FromSlash(address.Path)
	}
	if !filepath.IsAbs(place) {
		return ""
	}
	return place
}

// patchOf writes changes as the patch that the hook would have been shown.
func patchOf(changes fields) string {
	var patch strings.Builder
	patch.WriteString("*** Begin Patch\n")
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		switch change := changes[path].Map(); change["type"].Str {
		case "add":
			patch.WriteString("*** Add File: " + path + "\n")
			for line := range strings.Lines(change["content"].Str) {
				patch.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
			}
		case "delete":
			patch.WriteString("*** Delete File: " + path + "\n")
		case "update":
			patch.WriteString("*** Update File: " + path + "\n")
			if target := change["move_path"].Str; target != "" {
				patch.WriteString("*** Move to: " + target + "\n")
			}
			for line := range strings.Lines(change["unified_diff"].Str) {
				if strings.HasPrefix(line, "@@") {
					patch.WriteString("@@\n")
				} else if strings.ContainsAny(line[:1], " +-") {
					patch.WriteString(strings.TrimSuffix(line, "\n") + "\n")
				}
			}
		}
	}
	return patch.String() + "*** End Patch\n"
}
