package hooks

import (
	"encoding/json"
	"errors"
	"os"
	"time"

	"worldmodel/internal/handover"
)

const (
	// childrenWait is for all of an event's children together. It leaves time to answer before the hook gives up.
	childrenWait = 6500 * time.Millisecond
	compileWait  = 5 * time.Second
	// After a compiler that did not answer, calls wait only this long for a while, so that the agent can work.
	impatientWait = 500 * time.Millisecond
	impatientFor  = time.Minute
)

// child runs world-model in the project at dir.
func (r *run) child(within time.Duration, dir string, args ...string) (handover.Output, error) {
	if within = min(within, childrenWait-r.waited); within <= 0 {
		return handover.Output{}, handover.ErrTooSlow
	}
	began := time.Now()
	defer func() { r.waited += time.Since(began) }()
	return r.Core.Run(within, dir, args...)
}

// feed has a service read input in the project at dir.
func (r *run) feed(input []byte, within time.Duration, dir string, service ...string) (handover.Output, error) {
	r.Core.Input = input
	defer func() { r.Core.Input = nil }()
	return r.child(within, dir, append([]string{handover.Service}, service...)...)
}

// askChild is feed for a service that reads and prints JSON.
func (r *run) askChild(request, reply any, within time.Duration, dir, service string) error {
	input, err := json.Marshal(request)
	if err != nil {
		return err
	}
	output, err := r.feed(input, within, dir, service)
	if err != nil {
		return err
	}
	return json.Unmarshal(output.Stdout, reply)
}

// compile returns the book of one of a place's folders.
func (r *run) compile(at *place, folder string) ([]byte, error) {
	if r.compilerHangs {
		return nil, handover.ErrTooSlow
	}
	store, wait := r.workingStore(at), compileWait
	if info, err := os.Stat(store.Slow()); store != "" && err == nil && r.Now.Sub(info.ModTime()).Abs() < impatientFor {
		wait = impatientWait
	}
	isWholeWait := wait == compileWait && r.waited+wait <= childrenWait
	output, err := r.child(wait, at.dir, handover.Service, handover.Compile, "--", folder)
	r.compilerHangs = errors.Is(err, handover.ErrTooSlow)
	if r.compilerHangs && isWholeWait && store != "" {
		// If this is lost, the next call waits as long.
		_ = os.WriteFile(store.Slow(), nil, 0o600)
		_ = os.Chtimes(store.Slow(), r.Now, r.Now)
	}
	return output.Stdout, err
}
