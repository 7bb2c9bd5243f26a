// Package handover lets the hook binary have the world-model binary do what needs the store or a parser.
// That runs as a child with a deadline, so whatever happens to it, the hook still answers its harness.
package handover

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// Service is the hidden command under which the two binaries talk. It is private to one release.
const Service = "hook-service"

// What Service can do.
const (
	Compile  = "compile"  // print the project's rulebook
	Sync     = "sync"     // publish the snapshots if they are behind
	Maintain = "maintain" // the same, and drain the spool and tidy the store
	Consult  = "consult"  // have the optional model read its queue; nobody waits for this one
	Embed    = "embed"    // give new memories their vectors; nor for this one
	Index    = "index"    // refresh the code index; nor for this one
	Upgrade  = "upgrade"  // bring a large store to this release's format; nor for this one
	Listen   = "listen"   // learn from the message on standard input
	Edits    = "edits"    // learn from how the files of the note on standard input have changed
	Lessons  = "lessons"  // store the lessons on standard input
	Inspect  = "inspect"  // check the code that the call on standard input has changed
	Recall   = "recall"   // answer the question about memories on standard input
	Remind   = "remind"   // make the reminders that the message on standard input asks for
	Exchange = "exchange" // send to a team's database and fetch from it; the wait for this one is short
	Protect  = "protect"  // say what the call on standard input would take away
)

// exitFindings is the status of a command that has printed what it found, which is no failure.
const exitFindings = 1

// ErrTooSlow marks a child that was stopped at its deadline.
var ErrTooSlow = errors.New("world-model did not answer in time")

// Program is the world-model binary.
type Program struct {
	Path    string // "" is the one beside this executable, or else the one on PATH
	Environ []string
	Input   []byte
}

// Output is what a child printed.
type Output struct {
	Stdout []byte
	Stderr string
}

// Run runs one command in the project at dir. If it fails, the error holds the first line of its complaint.
func (p Program) Run(within time.Duration, dir string, args ...string) (Output, error) {
	if p.Input == nil {
		return p.run(nil, &printed{}, within, dir, args)
	}
	return p.run(bytes.NewReader(p.Input), &printed{}, within, dir, args)
}

// Begin is Run for a caller that goes on while the child starts. It must call give once, with the child's input.
// Wait returns as soon as the child has printed one whole JSON value, since its exit takes another millisecond.
func (p Program) Begin(within time.Duration, dir string, args ...string) (give func(input []byte), wait func() (Output, error)) {
	reader, writer := io.Pipe()
	answered, ended := make(chan []byte, 1), make(chan struct{})
	var output Output
	var err error
	go func() {
		defer close(ended)
		defer reader.Close()
		output, err = p.run(reader, &printed{whole: answered}, within, dir, args)
	}()
	give = func(input []byte) {
		go func() {
			_, _ = writer.Write(input) // a child that has failed reads none
			_ = writer.Close()
		}()
	}
	return give, sync.OnceValues(func() (Output, error) {
		select {
		case answer := <-answered:
			return Output{Stdout: answer}, nil
		case <-ended:
			return output, err
		}
	})
}

// printed gathers a child's output.
type printed struct {
	data  []byte
	whole chan<- []byte // unless nil, gets the data once it is JSON
}

func (p *printed) Write(more []byte) (int, error) {
	if p.data = append(p.data, more...); p.whole != nil && bytes.HasSuffix(p.data, []byte("}\n")) && json.Valid(p.data) {
		p.whole <- p.data
		p.whole = nil
	}
	return len(more), nil
}

func (p Program) run(input io.Reader, stdout *printed, within time.Duration, dir string, args []string) (Output, error) {
	path, err := p.find()
	if err != nil {
		return Output{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), within)
	defer cancel()
	var stderr bytes.Buffer
	child := exec.CommandContext(ctx, path, append([]string{"--project-dir", dir}, args...)...)
	child.Env, child.Stdout, child.Stderr, child.WaitDelay = p.Environ, stdout, &stderr, 100*time.Millisecond
	child.Stdin = input
	switch err := child.Run(); {
	case err == nil, ctx.Err() == nil && child.ProcessState.ExitCode() == exitFindings && len(stdout.data) > 0 && stderr.Len() == 0:
		return Output{stdout.data, stderr.String()}, nil
	case ctx.Err() != nil:
		return Output{}, ErrTooSlow
	default:
		complaint, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return Output{}, errors.New(cmp.Or(strings.TrimPrefix(complaint, "world-model: "), err.Error()))
	}
}

// Start leaves a command running. It shares no stream or process group with the hook, so no harness waits for it.
func (p Program) Start(dir string, args ...string) error {
	_, err := p.detach(dir, args)
	return err
}

func (p Program) detach(dir string, args []string) (ended <-chan struct{}, err error) {
	path, err := p.find()
	if err != nil {
		return nil, err
	}
	child := exec.Command(path, append([]string{"--project-dir", dir}, args...)...)
	child.Env, child.SysProcAttr = p.Environ, detached()
	if err := child.Start(); err != nil {
		return nil, err
	}
	over := make(chan struct{})
	go func() { // which also keeps a server from collecting zombies
		_ = child.Wait() // it records its own faults
		close(over)
	}()
	return over, nil
}

func (p Program) find() (string, error) {
	if p.Path != "" {
		return p.Path, nil
	}
	return Sibling("world-model")
}

// Sibling finds one of our binaries: beside this executable, or else on PATH.
func Sibling(name string) (string, error) {
	self, _ := os.Executable() // without it, PATH remains
	if self, err := filepath.EvalSymlinks(self); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return beside, nil
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is neither beside %s nor on PATH; install both into one folder", name, self)
	}
	return path, nil
}
