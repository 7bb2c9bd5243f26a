package adapters

import (
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/action"
	"worldmodel/internal/harness"
	"worldmodel/internal/project"
)

// pi has no command hooks. Its payloads come from our own extension, which also reads the replies.
var pi = harness.Harness{
	Name:    "pi",
	Title:   "pi",
	Command: "/world-model",
	Can:     harness.Abilities{Ask: true, Notify: true, StandingBrief: true, MaxContext: 40_000},
	Loads:   []string{harness.AgentsFile, harness.LoneClaudeFile},
	Settings: harness.Settings{
		Files: []string{"world-model.ts", "settings.json", "trust.json"}, Folders: []string{".pi", "agent", "extensions"},
		Variables: []string{"PI_CODING_AGENT_DIR"},
	},
	Decode: decodePi,
	Encode: encodeForShim,
}

func decodePi(payload string, _ project.Env) (harness.Event, error) {
	fields, name, err := open(payload, "event")
	event := harness.Event{
		Name: name, Session: fields.text("session_id"), Dir: fields.text("cwd"),
		ToolName: fields.text("toolName"), CallID: fields.text("toolCallId"),
		Unattended: fields.get("has_ui").Type == gjson.False,
	}
	switch name {
	case "session_start":
		if event.Kind = harness.Start; fields.text("reason") == "fork" { // a new id for an old history
			event.Kind = harness.Resume
		}
	case "before_agent_start":
		event.Kind, event.Carries, event.Text = harness.Prompt, true, fields.text("prompt")
	case "input": // unlike the prompt it also comes while the agent works, and before templates are expanded
		if fields.text("source") != "extension" {
			event.Kind, event.Typed, event.Text = harness.Said, true, fields.text("text")
		}
	case "command":
		event.Kind, event.Text = harness.Command, fields.text("args")
	case "tool_call":
		event.Kind, event.Carries = harness.BeforeTool, true
		event.Call, err = piCall(event.ToolName, members(fields.get("input")))
	case "tool_result":
		event.Kind, event.Carries, event.Failed = harness.AfterTool, true, fields.get("isError").Bool()
		event.Call, err = piCall(event.ToolName, members(fields.get("input")))
		if event.Call.IsCommandLine() {
			event.Output = fields.get("content").Get("0.text").Str
		}
	case "session_compact":
		event.Kind, event.Carries, event.Trigger = harness.Compacted, true, "auto"
		if fields.text("reason") == "manual" {
			event.Trigger = "manual"
		}
		event.Tokens = int(fields.get("compactionEntry").Get("tokensBefore").Int())
	case "agent_settled":
		event.Kind = harness.TurnEnd
	case "session_shutdown":
		event.Kind = harness.End
	}
	event.Shows = name == "" || event.Kind != harness.Ignored && event.Kind != harness.End
	return event, err
}

func piCall(tool string, input object) (action.Call, error) {
	call := action.Call{Path: strings.TrimPrefix(input.text("path"), "@")} // as pi itself does
	switch tool {
	case "write":
		call.Tool, call.Text = action.Write, input.text("content")
		return call, input.need("path", "content")
	case "edit":
		call.Tool, call.Edits = action.Edit, replacements(input.get("edits"), piReplacement)
		if input.need("oldText", "newText") == nil {
			call.Edits = append(call.Edits, piReplacement(input))
		}
		return call, input.need("path")
	case "read":
		call.Tool = action.ReadFile
		return call, input.need("path")
	case "grep":
		call.Tool = action.Search
		return call, nil
	case "bash":
		return action.Call{Tool: action.Shell, Text: input.text("command")}, input.need("command")
	case "powershell":
		return action.Call{Tool: action.PowerShell, Text: input.text("command")}, input.need("command")
	}
	return action.Call{}, nil
}

func piReplacement(edit object) action.Replacement {
	return action.Replacement{Old: edit.text("oldText"), New: edit.text("newText")}
}
