//go:build e2e

package rig

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"time"
)

// turnLimit only ends a run that hangs, so it leaves room for a busy machine.
const turnLimit = 3 * time.Minute

// Harness drives one real harness.
type Harness struct {
	Name      string // of its executable, and in our install command
	Command   string // how a user starts our command in a prompt
	Subagents bool

	api api
	// open starts the harness. It adds only what points it at the model, and leaves our configuration as it is.
	open func(p *Project, scenario Scenario, modelURL string) (*process, player)
}

// player sends one turn to a harness and returns when the turn is over.
type player func(Turn) error

// Harnesses lists those that every scenario runs in.
func Harnesses() []Harness { return []Harness{Claude(), Codex(), Pi()} }

// Play holds one conversation in the project, in one process of the harness, as a user's would be.
// The test ends if a turn fails or a step is left over.
func (p *Project) Play(h Harness, scenario Scenario) Transcript {
	p.t.Helper()
	if err := checkIsolated(); err != nil {
		p.t.Fatalf("refusing to start %s: %v", h.Name, err)
	}
	script := &model{api: h.api, root: p.Root}
	server := httptest.NewServer(script)
	defer server.Close()
	running, play := h.open(p, scenario, server.URL)
	defer running.stop()

	var transcript Transcript
	for number, turn := range scenario.Turns {
		script.begin(number, turn)
		watchdog := time.AfterFunc(turnLimit, running.kill)
		err := play(turn)
		if !watchdog.Stop() {
			err = fmt.Errorf("not over after %v", turnLimit)
		}
		if left := script.unplayed(); err == nil && left > 0 {
			err = fmt.Errorf("it ended with %d steps to go", left)
		}
		transcript.Printed = append(transcript.Printed, running.takePrinted())
		if err != nil {
			running.stop()
			p.t.Fatalf("%s, turn %d: %v\nstdout: %s\nstderr: %s", h.Name, number, err, tail(transcript.Printed[number]), tail(running.stderr.String()))
		}
	}
	running.stop()
	server.Close()
	transcript.Requests = script.requests
	p.keep(h.Name, transcript)
	return transcript
}

// keep saves a transcript among the test's artifacts, which `go test -artifacts` leaves on disk.
func (p *Project) keep(name string, transcript Transcript) {
	var text strings.Builder
	for _, request := range transcript.Requests {
		fmt.Fprintf(&text, "==== turn %d, %s request\n%s\n", request.Turn, request.Kind, request.Text)
	}
	for turn, printed := range transcript.Printed {
		fmt.Fprintf(&text, "==== turn %d, output\n%s\n", turn, printed)
	}
	p.played++
	p.Write(fmt.Sprintf("%s/%s-%s-%d.txt", p.t.ArtifactDir(), p.id(), name, p.played), text.String())
}

func tail(text string) string { return text[max(0, len(text)-4000):] }
