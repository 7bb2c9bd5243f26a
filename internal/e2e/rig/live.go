//go:build e2e

package rig

import (
	"net/http/httptest"
	"time"
)

const liveTurnLimit = 10 * time.Minute

// Account is where a harness finds its model.
type Account struct {
	URL   string // without /v1
	Key   string
	Model string // "" is the harness's own choice
}

// PlayLive is Play with a model that is not ours to script, so the scenario's steps play no part.
// It asks for no network namespace: the harness reaches whatever the test can, and holds the key.
func (p *Project) PlayLive(h Harness, account Account, scenario Scenario) {
	p.t.Helper()
	printed := p.converse(h, scenario, account, liveTurnLimit, func(_ int, turn Turn, play player) error { return play(turn) })
	p.keep(h.Name, Transcript{Printed: printed})
}

// StandIn serves one turn on loopback in the place of a real API, to test PlayLive. It takes no key but the account's.
func (p *Project) StandIn(h Harness, turn Turn) Account {
	p.t.Helper()
	p.must(checkIsolated())
	script := &model{api: h.api, root: p.Root, key: "stand-in"}
	script.begin(0, turn)
	server := httptest.NewServer(script)
	p.t.Cleanup(server.Close)
	return Account{URL: server.URL, Key: script.key}
}
