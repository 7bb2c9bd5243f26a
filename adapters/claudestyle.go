package adapters

import (
	"worldmodel/internal/harness"
	"worldmodel/internal/jsonout"
)

// decodeClaudeStyle reads what Claude Code's payloads, and those of Codex that follow them, have in common.
func decodeClaudeStyle(payload string) (object, harness.Event, error) {
	fields, name, err := open(payload, "hook_event_name")
	event := harness.Event{
		Name: name, Session: fields.text("session_id"), Agent: fields.text("agent_id"), Dir: fields.text("cwd"),
		ToolName: fields.text("tool_name"), CallID: fields.text("tool_use_id"),
	}
	switch name {
	case "SessionStart":
		event.Kind = startKind(fields.text("source"))
	case "SubagentStart":
		event.Kind = harness.Start
	case "UserPromptSubmit":
		event.Kind, event.Text = harness.Prompt, fields.text("prompt")
		event.Typed, event.Transcript = true, fields.text("transcript_path")
	case "PreToolUse":
		event.Kind = harness.BeforeTool
	case "PostToolUse", "PostToolUseFailure":
		event.Kind, event.Failed = harness.AfterTool, name == "PostToolUseFailure"
		event.Took = fields.milliseconds("duration_ms")
	case "Stop": // text for the model here would force another model call
		event.Kind, event.Shows = harness.TurnEnd, true
		return fields, event, err
	case "SessionEnd":
		event.Kind = harness.End
		return fields, event, err
	default:
		event.Shows = name == "" // a notice alone is sound output for any event
		return fields, event, err
	}
	event.Carries, event.Shows = true, true
	return fields, event, err
}

func startKind(source string) harness.Kind {
	switch source {
	case "compact":
		return harness.Compacted
	case "resume":
		return harness.Resume
	}
	return harness.Start
}

// encodeClaudeStyle writes no key that it does not need: one that Codex does not know makes it ignore a denial.
func encodeClaudeStyle(event harness.Event, reply harness.Reply, withAnswer jsonout.Object) []byte {
	if reply.Answer != "" && event.Kind == harness.Prompt {
		return jsonout.Object(nil).Text("decision", "block").Text("reason", reply.Answer).Raw("hookSpecificOutput", withAnswer)
	}
	var specific, whole jsonout.Object
	if reply.Decision != harness.NoObjection && event.Kind == harness.BeforeTool {
		specific = specific.Text("permissionDecision", string(reply.Decision)).Text("permissionDecisionReason", reply.Reason)
	}
	if event.Carries {
		specific = specific.Text("additionalContext", reply.Context)
	}
	if len(specific) > 0 {
		whole = whole.Raw("hookSpecificOutput", specific.Text("hookEventName", event.Name))
	}
	if event.Shows {
		whole = whole.Text("systemMessage", reply.Notice)
	}
	return whole
}
