package embedding

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/vectors"
)

// rest is how long an endpoint that has failed is left alone, in all projects.
const rest = 2 * time.Minute

var errOtherModel = errors.New("the endpoint does not answer as it did when the vectors were made; if its model has changed, run `world-model embed --rebuild`")

type failure struct {
	Settings string    `json:"settings"` // any change to them may be the cure
	At       time.Time `json:"at"`
	Error    string    `json:"error"`
}

func (e *Endpoint) settings() string {
	_, noKey := e.env.Key(e.KeyEnv) // which is so of one shell, and not of the next
	return fmt.Sprint(e.Embeddings, e.KeyEnv, e.Timeout, noKey)
}

func (e *Endpoint) failureFile() string {
	if state := e.env.UserStateDir(); state != "" {
		return filepath.Join(state, "embeddings.json")
	}
	return ""
}

// resting returns the last failure, while it is recent.
func (e *Endpoint) resting() error {
	var last failure
	data, _ := sysfile.Read(e.failureFile(), 64<<10) // mostly there is none
	if json.Unmarshal(data, &last) != nil || last.Settings != e.settings() || time.Since(last.At).Abs() > rest {
		return nil
	}
	return fmt.Errorf("%s (it is tried again from %s)", last.Error, last.At.Add(rest).Local().Format(time.TimeOnly))
}

// note records how a request ended, as far as it can, and returns its error. One that the caller gave up says nothing.
func (e *Endpoint) note(ctx context.Context, err error) error {
	switch file := e.failureFile(); {
	case file == "" || ctx.Err() != nil:
	case err == nil:
		_ = os.Remove(file)
	case os.MkdirAll(filepath.Dir(file), 0o700) == nil:
		data, _ := json.Marshal(failure{e.settings(), time.Now(), err.Error()})
		_ = atomicfile.WriteCache(file, data)
	}
	return err
}

func (e *Endpoint) queryWait() time.Duration { return time.Duration(e.Timeout) * time.Second }

// sameModel allows for batching and other hardware, which change a vector a little.
func sameModel(a, b vectors.Vector) bool { return a.Cosine(b) > 0.95 }

// try sends only fixed sentences, and returns the probe's vector if the model tells them apart and repeats itself.
func (e *Endpoint) try(ctx context.Context, within time.Duration) (vectors.Vector, error) {
	probe, others, err := e.embed(ctx, within, probeText, "git rebase stopped at a merge conflict in go.mod")
	if err == nil && (!sameModel(probe, others[0]) || bytes.Equal(probe, others[1])) {
		err = errors.New("its vectors do not follow from the texts; check that url and model are those of an embedding model")
	}
	return probe, e.note(ctx, err)
}

// Check asks the endpoint as a query would, and compares the answer with the vectors that a store has.
func (e *Endpoint) Check(ctx context.Context, store project.Store) error {
	probe, err := e.try(ctx, e.queryWait())
	set := e.open(store, os.O_RDONLY)
	defer set.Close()
	if err == nil && set != nil && !sameModel(probe, set.Probe) {
		return errOtherModel
	}
	return err
}

// open returns nil unless the store has vectors of this endpoint's model.
func (e *Endpoint) open(store project.Store, flag int) *vectors.Set {
	if store == "" {
		return nil
	}
	set := vectors.Open(store, flag)
	if set != nil && set.Model != e.Model {
		set.Close()
		return nil
	}
	return set
}
