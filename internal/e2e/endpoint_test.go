//go:build e2e

package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"worldmodel/internal/e2e/rig"
)

// wireFormat is one of the optional model's two APIs, as its maker documents it.
type wireFormat struct {
	api, base, path string
	schemaAt        string // in a request
	answer          string // with the text, then why it stopped
	ended, cutShort string
	refusal         string
	failure         string // with the message
}

var (
	anthropicAPI = wireFormat{
		api: "anthropic", path: "/v1/messages", schemaAt: "output_config.format.schema", ended: "end_turn", cutShort: "max_tokens",
		answer: `{"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": [{"type": "thinking", "thinking": "Hm.", "signature": "s"},
			{"type": "text", "text": %q}], "stop_reason": %q, "usage": {"input_tokens": 1, "output_tokens": 1}}`,
		refusal: `{"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": [], "stop_reason": "refusal"}`,
		failure: `{"type": "error", "error": {"type": "api_error", "message": %q}}`,
	}
	openAIAPI = wireFormat{
		api: "openai", base: "/v1", path: "/v1/chat/completions",
		schemaAt: "response_format.json_schema.schema", ended: "stop", cutShort: "length",
		answer: `{"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m",
			"choices": [{"index": 0, "message": {"role": "assistant", "content": %q, "refusal": null}, "finish_reason": %q}]}`,
		refusal: `{"id": "chatcmpl-1", "object": "chat.completion", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "refusal": "No."}, "finish_reason": "stop"}]}`,
		failure: `{"error": {"message": %q, "type": "server_error", "param": null, "code": null}}`,
	}
)

func sends(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func (f wireFormat) says(text string) http.HandlerFunc {
	return sends(http.StatusOK, fmt.Sprintf(f.answer, text, f.ended))
}

func (f wireFormat) fails(status int, message string) http.HandlerFunc {
	return sends(status, fmt.Sprintf(f.failure, message))
}

func hangs(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// endpoint is a loopback server in the place of a model.
type endpoint struct {
	wireFormat
	*httptest.Server

	mu       sync.Mutex
	requests []request
}

type request struct {
	header http.Header
	body   string
}

// serve answers with each of the replies in turn, and with the last from then on.
func (f wireFormat) serve(t *testing.T, replies ...http.HandlerFunc) *endpoint {
	e := &endpoint{wireFormat: f}
	e.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		e.mu.Lock()
		reply := replies[min(len(e.requests), len(replies)-1)]
		e.requests = append(e.requests, request{r.Header, string(body)})
		e.mu.Unlock()
		if r.Method != http.MethodPost || r.URL.Path != f.path {
			reply = http.NotFound
		}
		reply(w, r)
	}))
	t.Cleanup(func() {
		e.CloseClientConnections()
		e.Close()
	})
	return e
}

func (e *endpoint) got() []request {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.requests)
}

// table is the endpoint as config.toml has it.
func (e *endpoint) table(more ...string) string {
	return "[[model]]\napi = " + strconv.Quote(e.api) + "\nurl = " + strconv.Quote(e.URL+e.base) + "\nname = 'm'\n" + strings.Join(more, "\n") + "\n"
}

func configure(p *rig.Project, tables ...string) {
	p.Write(filepath.Join(p.Home, ".config/world-model/config.toml"), strings.Join(tables, "\n"))
}
