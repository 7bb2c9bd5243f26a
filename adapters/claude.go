package adapters

import (
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/action"
	"worldmodel/internal/harness"
	"worldmodel/internal/jsonout"
	"worldmodel/internal/project"
)

const claudeTools = "Write|Edit|MultiEdit|NotebookEdit|Read|Grep|Bash|Monitor|PowerShell"

var claude = harness.Harness{
	Name:     "claude",
	Title:    "Claude Code",
	Command:  "/world-model",
	Prefixes: []string{"/world-model", "/world-model:world-model"},
	Can:      harness.Abilities{Ask: true, Defer: true, Notify: true, MaxContext: 10_000},
	Loads:    []string{harness.ClaudeFile, harness.ClaudeExtra, harness.LoneAgentsFile},
	Settings: harness.Settings{
		Files: []string{"settings.json", "settings.local.json"}, Folders: []string{".claude"}, Variables: []string{"CLAUDE_CONFIG_DIR"},
	},
	Hooks: []harness.Registration{
		{Event: "SessionStart", Timeout: timeout},
		{Event: "SubagentStart", Timeout: timeout},
		{Event: "UserPromptSubmit", Timeout: timeout},
		{Event: "PreToolUse", Matcher: claudeTools, Timeout: timeout},
		{Event: "PostToolUse", Matcher: claudeTools, Timeout: timeout},
		{Event: "PostToolUseFailure", Matcher: claudeTools, Timeout: timeout},
		{Event: "PostToolBatch", Timeout: timeout},
		{Event: "PreCompact", Timeout: timeout},
		{Event: "Stop", Timeout: timeout},
		{Event: "SessionEnd", Timeout: 5},
	},
	Guest:  &harness.Guest{Harness: &cursor, Sent: sentByCursor, Config: ".cursor/hooks.json"},
	Decode: decodeClaude,
	Encode: encodeClaude,
}

func decodeClaude(payload string, env project.Env) (harness.Event, error) {
	fields, event, err := decodeClaudeStyle(payload)
	event.Launch = env("CLAUDE_PROJECT_DIR")
	event.Unattended = env("CLAUDE_CODE_SESSION_ATTENDED") == "0"
	switch event.Name {
	case "PreCompact":
		event.Kind, event.Trigger = harness.BeforeCompact, fields.text("trigger")
	case "PostToolBatch":
		readRejection(fields, &event)
	case "PreToolUse", "PostToolUse", "PostToolUseFailure":
		event.Call, err = claudeCall(event.ToolName, members(fields.get("tool_input")))
		if event.Kind == harness.AfterTool && event.Call.IsCommandLine() {
			response := members(fields.get("tool_response"))
			event.Output = strings.TrimSuffix(fields.text("error")+response.text("stdout")+"\n"+response.text("stderr"), "\n")
			event.Unfinished = fields.get("is_interrupt").Bool() || response.get("interrupted").Bool() ||
				response.text("backgroundTaskId") != "" || event.ToolName == "Monitor"
		}
	}
	return event, err
}

// readRejection finds the reason that the user typed for refusing one of a batch's calls. No other event has it.
func readRejection(fields object, event *harness.Event) {
	const rejection, lead = `"The user doesn't want to proceed with this tool use.`, "To tell you how to proceed, the user said:\n"
	calls := fields.get("tool_calls")
	if !strings.Contains(calls.Raw, rejection) {
		return
	}
	for _, call := range calls.Array() {
		response, tool := call.Get("tool_response"), call.Get("tool_name").Str
		_, reason, _ := strings.Cut(response.Str, lead)
		refused, err := claudeCall(tool, members(call.Get("tool_input")))
		if strings.HasPrefix(response.Raw, rejection) && reason != "" && err == nil && refused.Tool != action.Other {
			event.Kind, event.Typed, event.Shows, event.Text = harness.Said, true, true, reason
			event.ToolName, event.CallID, event.Call = tool, call.Get("tool_use_id").Str, refused
			event.Transcript = fields.text("transcript_path")
			return
		}
	}
}

func claudeCall(tool string, input object) (action.Call, error) {
	call := action.Call{Path: input.text("file_path", "notebook_path", "path")}
	switch tool {
	case "Write":
		call.Tool, call.Text = action.Write, input.text("content")
		return call, input.need("file_path", "content")
	case "Edit":
		call.Tool, call.Edits = action.Edit, []action.Replacement{stringReplacement(input)}
		return call, input.need("file_path", "old_string", "new_string")
	case "MultiEdit":
		call.Tool, call.Edits = action.Edit, replacements(input.get("edits"), stringReplacement)
		return call, input.need("file_path")
	case "NotebookEdit":
		call.Tool, call.Text = action.EditNotebook, input.text("new_source")
		call.Cell = action.Cell{ID: input.text("cell_id"), Type: input.text("cell_type"), Mode: input.text("edit_mode")}
		return call, input.need("notebook_path")
	case "Read":
		call.Tool = action.ReadFile
		return call, input.need("file_path")
	case "Grep":
		// Its other modes, the default among them, show only names and counts.
		if input.text("output_mode") == "content" && call.Path != "" {
			call.Tool = action.Search
			return call, nil
		}
	case "Bash", "Monitor":
		return action.Call{Tool: action.Shell, Text: input.text("command")}, nil
	case "PowerShell":
		return action.Call{Tool: action.PowerShell, Text: input.text("command")}, nil
	}
	return action.Call{}, nil
}

func stringReplacement(edit object) action.Replacement {
	return action.Replacement{Old: edit.text("old_string"), New: edit.text("new_string"), All: edit.get("replace_all").Bool()}
}

func replacements(list gjson.Result, read func(edit object) action.Replacement) []action.Replacement {
	var found []action.Replacement
	for _, edit := range list.Array() {
		found = append(found, read(members(edit)))
	}
	return found
}

func encodeClaude(event harness.Event, reply harness.Reply) []byte {
	// Without this Claude Code repeats the prompt under the answer.
	return encodeClaudeStyle(event, reply, jsonout.Object(nil).Text("hookEventName", event.Name).Raw("suppressOriginalPrompt", []byte("true")))
}
