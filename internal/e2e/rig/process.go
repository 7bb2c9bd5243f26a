//go:build e2e

package rig

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// exitLimit is how long a harness may take over its last hooks once its input has ended.
const exitLimit = 20 * time.Second

// process is a running harness that speaks JSON Lines on its standard streams.
type process struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	stdout  *bufio.Reader
	stderr  strings.Builder // safe to read after stop
	printed strings.Builder
	stopped sync.Once
}

func (p *Project) start(name string, args []string, env ...string) *process {
	p.t.Helper()
	cmd := p.command(p.harnessFile(name), args...)
	cmd.Env = append(cmd.Env, env...)
	cmd.WaitDelay = time.Second
	running := &process{cmd: cmd}
	cmd.Stderr = &running.stderr
	stdout, err := cmd.StdoutPipe()
	p.must(err)
	running.stdout = bufio.NewReader(stdout)
	running.stdin, err = cmd.StdinPipe()
	p.must(err)
	p.must(startGroup(cmd))
	return running
}

// send drops an error, since the next receive reports that the harness has gone.
func (r *process) send(message object) {
	_, _ = fmt.Fprintln(r.stdin, encode(message))
}

func (r *process) receive() (gjson.Result, error) {
	line, err := r.stdout.ReadString('\n')
	r.printed.WriteString(line)
	if err != nil {
		return gjson.Result{}, fmt.Errorf("the harness exited: %w", err)
	}
	return gjson.Parse(line), nil
}

func (r *process) takePrinted() string {
	defer r.printed.Reset()
	return r.printed.String()
}

// stop ends the input, which ends the conversation, and then whatever the harness left running.
func (r *process) stop() {
	r.stopped.Do(func() {
		_ = r.stdin.Close()
		defer time.AfterFunc(exitLimit, r.kill).Stop()
		_, _ = io.Copy(io.Discard, r.stdout)
		_ = r.cmd.Wait()
		r.kill()
	})
}

func (r *process) kill() { killGroup(r.cmd) }
