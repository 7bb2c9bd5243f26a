package consult

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/config"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

// ledger is what one session leaves for the next, and for doctor. Losing it costs a few repeated questions.
type ledger struct {
	Last    map[string]Attempt `json:"last,omitempty"`    // by endpoint
	Stalled time.Time          `json:"stalled,omitzero"`  // when no endpoint could read a text, unless one has since
	Advised []string           `json:"advised,omitempty"` // the ids of the sentences that have been read
}

// Attempt is one question to an endpoint.
type Attempt struct {
	At    time.Time `json:"at"`
	Error string    `json:"error,omitempty"`
}

func ledgerPath(store project.Store) string { return filepath.Join(store.Model(), "state.json") }

func readLedger(store project.Store) (l ledger) {
	if data, err := sysfile.Read(ledgerPath(store), maxFileSize); err != nil || json.Unmarshal(data, &l) != nil || l.Last == nil {
		return ledger{Last: map[string]Attempt{}}
	}
	return l
}

func (l ledger) write(store project.Store) {
	data, _ := json.Marshal(l) // it is only text and times
	_ = atomicfile.WriteCache(ledgerPath(store), data)
}

// endpointKey changes with each setting that could mend a failure.
func endpointKey(m config.Model) string {
	return fmt.Sprint(m.API, " ", m, " ", m.KeyEnv, " ", m.Timeout)
}

func (l *ledger) note(model config.Model, err error) {
	attempt := Attempt{At: time.Now()}
	if err == nil {
		l.Stalled = time.Time{}
	} else {
		attempt.Error = err.Error()
	}
	l.Last[endpointKey(model)] = attempt
}

// Health is what can be known without a call.
type Health struct {
	Barred            error // why the user's endpoints are not used in this project
	Endpoints         []Endpoint
	Waiting, SetAside int
	IsFull            bool
}

// Endpoint is one of the user's.
type Endpoint struct {
	config.Model
	Unready error   // what would keep a question from being sent
	Last    Attempt // zero if it has had none
}

// Examine sends nothing.
func Examine(p project.Project, env project.Env) (health Health) {
	all, err := models(p, env)
	if !errors.Is(err, errOff) {
		health.Barred = err
	}
	var past ledger
	if p.Store != "" {
		past = readLedger(p.Store)
		queue := readQueue(p.Store)
		health.Waiting, health.IsFull = len(queue), isFull(p.Store)
		for _, it := range queue {
			if it.isSetAside() {
				health.SetAside++
			}
		}
	}
	for _, model := range all {
		_, noProgram := findProgram()
		_, noKey := env.Key(model.KeyEnv)
		health.Endpoints = append(health.Endpoints, Endpoint{model, cmp.Or(noProgram, noKey), past.Last[endpointKey(model)]})
	}
	return health
}
