//go:build e2e

package rig

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Codex is `codex app-server`, the engine behind Codex's terminal interface, against the OpenAI Responses API.
// The project counts as trusted for the one conversation, and the user approves its hooks as in the terminal.
func Codex() Harness {
	return Harness{
		Name: "codex", Command: "$world-model", Subagents: true, open: openCodex,
		api: api{path: "/v1/responses", fallback: `{"models": []}`, kind: codexKind, events: codexEvents, awaits: true},
	}
}

func openCodex(p *Project, scenario Scenario, account Account) (*process, player) {
	codex := &codexClient{project: p, resumes: scenario.Resumes, model: account.Model, process: p.start("codex", []string{
		"app-server",
		"-c", `model_provider="rig"`,
		"-c", fmt.Sprintf(`model_providers.rig={name="rig", base_url="%s/v1", env_key="RIG_API_KEY", wire_api="responses"}`, account.URL),
		"-c", fmt.Sprintf(`projects={%s={trust_level="trusted"}}`, encode(p.Root)),
		"-c", "analytics.enabled=false",
		"-c", "check_for_update_on_startup=false",
	}, "RIG_API_KEY="+account.Key)}
	return codex.process, codex.play
}

// codexClient speaks the app server's JSON-RPC.
type codexClient struct {
	*process
	project *Project
	resumes bool
	model   string
	thread  string
	calls   int64
}

func (c *codexClient) play(turn Turn) error {
	if c.thread == "" {
		if err := c.openThread(); err != nil {
			return err
		}
	}
	method, params := "turn/start", object{"threadId": c.thread, "input": []object{{"type": "text", "text": turn.prompt}}}
	if turn.compact {
		method, params = "thread/compact/start", object{"threadId": c.thread}
	}
	if _, err := c.call(method, params); err != nil {
		return err
	}
	// A subagent's turns are reported too, under its own thread.
	completed, err := c.until(func(message gjson.Result) bool {
		return message.Get("method").Str == "turn/completed" && message.Get("params.threadId").Str == c.thread
	})
	if completed.Get("params.turn.status").Str == "failed" {
		return fmt.Errorf("it failed: %s", completed.Get("params.turn.error"))
	}
	return err
}

func (c *codexClient) openThread() error {
	if _, err := c.call("initialize", object{"clientInfo": object{"name": "rig", "version": "1"}}); err != nil {
		return err
	}
	c.send(object{"method": "initialized"})
	if err := c.approveHooks(); err != nil {
		return err
	}
	method, params := "thread/start", object{"cwd": c.project.Root}
	if c.model != "" {
		params["model"] = c.model
	}
	if c.resumes {
		method, params["threadId"] = "thread/resume", c.project.codexThread
	}
	started, err := c.call(method, params)
	c.thread = started.Get("thread.id").Str
	c.project.codexThread = c.thread
	return err
}

// approveHooks does what "Trust all" does. It fails if Codex objects to an entry, as to a timeout over its limit.
func (c *codexClient) approveHooks() error {
	listed, err := c.call("hooks/list", object{"cwds": []string{c.project.Root}})
	if err != nil {
		return err
	}
	if objections := listed.Get("data.0.[errors,warnings].@flatten"); objections.Get("0").Exists() {
		return fmt.Errorf("it objects to the hooks: %s", objections)
	}
	state := object{}
	for _, hook := range listed.Get("data.0.hooks").Array() {
		state[hook.Get("key").Str] = object{"trusted_hash": hook.Get("currentHash").Str}
	}
	_, err = c.call("config/batchWrite", object{
		"edits": []object{{"keyPath": "hooks.state", "mergeStrategy": "upsert", "value": state}}, "reloadUserConfig": true,
	})
	return err
}

func (c *codexClient) call(method string, params object) (gjson.Result, error) {
	c.calls++
	c.send(object{"id": c.calls, "method": method, "params": params})
	reply, err := c.until(func(message gjson.Result) bool {
		return !message.Get("method").Exists() && message.Get("id").Int() == c.calls
	})
	if failure := reply.Get("error"); failure.Exists() {
		err = fmt.Errorf("%s: %s", method, failure)
	}
	return reply.Get("result"), err
}

// until reads up to the wanted message. On the way it plays a user who allows MCP calls and declines all else.
func (c *codexClient) until(wanted func(gjson.Result) bool) (gjson.Result, error) {
	for {
		message, err := c.receive()
		if err != nil || wanted(message) {
			return message, err
		}
		if method, id := message.Get("method"), message.Get("id"); method.Exists() && id.Exists() {
			answer := object{"decision": "decline"}
			if method.Str == "mcpServer/elicitation/request" {
				answer = object{"action": "accept", "content": object{}}
			}
			c.send(object{"id": id.Value(), "result": answer})
		}
	}
}

func codexKind(_ http.Header, body gjson.Result) Kind {
	metadata := gjson.Parse(body.Get("client_metadata.x-codex-turn-metadata").Str)
	switch kind := metadata.Get("request_kind").Str; {
	case kind == "compaction":
		return Compaction
	case kind != "turn":
		return Other
	case metadata.Get("agent_name").Str != "/root":
		return Subagent
	}
	return Main
}

func codexEvents(m move) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": m.text}}}
	if m.step != nil {
		item = codexCall(m.step)
		item["call_id"] = "call_" + m.id
	}
	tokens := m.tokens(10_000_000)
	usage := object{"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
	return []object{
		{"type": "response.created", "response": object{"id": "resp_" + m.id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": "resp_" + m.id, "usage": usage}},
	}
}

// codexCall calls a tool as Codex's default model does: from JavaScript, unless it is about subagents.
func codexCall(step *Step) object {
	script := func(tool string, input any) object {
		return object{"type": "custom_tool_call", "name": "exec", "input": fmt.Sprintf("text(await tools.%s(%s));", tool, encode(input))}
	}
	patch := func(section string) object {
		return script("apply_patch", "*** Begin Patch\n"+section+"*** End Patch\n")
	}
	collaborate := func(tool string, input object) object {
		return object{"type": "function_call", "namespace": "collaboration", "name": tool, "arguments": encode(input)}
	}
	switch step.verb {
	case write:
		return patch("*** Add File: " + step.path + "\n" + marked("+", step.text))
	case edit:
		return patch("*** Update File: " + step.path + "\n@@\n" + marked("-", step.old) + marked("+", step.text))
	case read:
		return script("exec_command", object{"cmd": "cat '" + step.path + "'"})
	case mcp:
		return script("mcp__world_model__"+step.text, step.args)
	case delegate:
		return collaborate("spawn_agent", object{"task_name": "part", "message": step.text, "fork_turns": "none"})
	case await:
		return collaborate("wait_agent", object{"timeout_ms": turnLimit.Milliseconds()})
	}
	return script("exec_command", object{"cmd": step.text})
}

func marked(mark, text string) string {
	return mark + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+mark) + "\n"
}
