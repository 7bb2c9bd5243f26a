//go:build e2e

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"worldmodel/internal/e2e/rig"
)

// The entries are those of docs/reference/http.md.
func TestAHarnessUsesTheServerOverHTTPWithAToken(t *testing.T) {
	inEach(t, []rig.Harness{rig.Claude(), rig.Codex()}, func(t *testing.T, h rig.Harness) {
		p := newProject(t)
		p.Env = append(p.Env, "WORLD_MODEL_HTTP_TOKEN=0123456789abcdef0123456789abcdef")
		url := p.ServeHTTP()
		p.Write(".mcp.json", `{"mcpServers": {"world_model": {"type": "http", "url": "`+url+`",
			"headers": {"Authorization": "Bearer ${WORLD_MODEL_HTTP_TOKEN}"}}}}`)
		p.Write(filepath.Join(p.Home, ".codex/config.toml"),
			"[mcp_servers.world_model]\nurl = \""+url+"\"\nbearer_token_env_var = \"WORLD_MODEL_HTTP_TOKEN\"\n")
		p.CLI("remember", "The depot's owner is "+typedFact)
		recall := rig.MCP("recall", map[string]any{"query": "depot owner"})
		said := p.Play(h, oneTurn(rig.MCP("remember", map[string]any{"text": "The warehouse code is " + fact}), recall))
		promises{
			"its fact is stored":       strings.Contains(p.CLI("export"), fact),
			"a stored fact reaches it": said.Told(recall, typedFact) > 0,
		}.mustHold(t)
	})
}
