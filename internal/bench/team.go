//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/pgtest"
)

const (
	fleetClients  = 32
	fleetMemories = 1000 // before the start
	fleetTime     = 45 * time.Second
	loneTime      = 10 * time.Second
	outage        = 3 * time.Second
)

// fleet is clients that each run `remember` and then send a prompt, without a pause: on one store, or each on a clone of its own.
type fleet struct {
	clients []*workload
	address string // of the team's database, if there is one

	lock            sync.Mutex
	written         []string
	writes, prompts []time.Duration
}

func benchTeam(out io.Writer, o options) error {
	server, err := pgtest.Start()
	if err != nil {
		return err
	}
	defer server.Remove()
	fmt.Fprintf(out, "\nClients that each run `remember` and then a prompt's hook, without a pause, beside %d memories. With %d clients the server is\n"+
		"crashed a third of the way in, and started again after %s. All share this machine's cores.\n\n", fleetMemories, fleetClients, outage)
	fmt.Fprintln(out, "| Engine | Clients | Writes | A second | `remember`, median | p95 | Prompt, median | p95 |\n|---|---|---|---|---|---|---|---|")
	for _, clients := range []int{1, fleetClients} {
		for _, engine := range []*pgtest.Server{nil, server} {
			if err := runFleet(out, o, engine, clients); err != nil {
				return err
			}
		}
	}
	fmt.Fprintln(out, "\nEvery write is in every store, and in the team's database, exactly once.")
	return benchFeed(out, server)
}

func runFleet(out io.Writer, o options, server *pgtest.Server, clients int) (err error) {
	scratch, err := os.MkdirTemp("", "world-model-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	f, engine, lasting := &fleet{}, "Badger, one store", loneTime
	if server != nil {
		engine = "PostgreSQL, a clone each"
		if f.address, err = server.NewDatabase(); err != nil {
			return err
		}
	}
	if err := f.prepare(scratch, o, clients); err != nil {
		return err
	}
	restarted := make(chan error, 1)
	if clients > 1 {
		lasting = fleetTime
	}
	go func() {
		if server == nil || clients == 1 {
			restarted <- nil
			return
		}
		time.Sleep(lasting / 3)
		server.Crash()
		time.Sleep(outage)
		restarted <- server.Resume()
	}()
	began := time.Now()
	err = errors.Join(eachAtOnce(clients, func(n int) error { return f.work(n, began.Add(lasting)) }), <-restarted)
	if err == nil { // a write counts once it has arrived
		err = f.syncAll()
	}
	took := time.Since(began)
	if err = errors.Join(err, f.syncAll()); err != nil {
		return err
	}
	fmt.Fprintf(out, "| %s | %d | %d | %.1f | %s | %s | %s | %s |\n", engine, clients, len(f.written), float64(len(f.written))/took.Seconds(),
		percentile(f.writes, 50), percentile(f.writes, 95), percentile(f.prompts, 50), percentile(f.prompts, 95))
	if err := f.verify(server); err != nil {
		return fmt.Errorf("%w: %w", errMissed, err)
	}
	return nil
}

func eachAtOnce(count int, job func(n int) error) error {
	var working sync.WaitGroup
	failures := make([]error, count)
	for n := range failures {
		working.Go(func() { failures[n] = job(n) })
	}
	working.Wait()
	return errors.Join(failures...)
}

func percentile(times []time.Duration, percent int) string {
	return fmt.Sprint(slices.Sorted(slices.Values(times))[(len(times)-1)*percent/100].Milliseconds(), " ms")
}

func (f *fleet) prepare(scratch string, o options, clients int) error {
	for n := range clients {
		if n > 0 && f.address == "" {
			f.clients = append(f.clients, f.clients[0])
			continue
		}
		home := filepath.Join(scratch, fmt.Sprint(n))
		if err := os.MkdirAll(filepath.Join(home, "app", ".world-model"), 0o700); err != nil {
			return err
		}
		w, err := newWorkload(home, o)
		if err == nil && n == 0 {
			memories := filepath.Join(home, "memories.jsonl")
			if err = writeFile(memories, w.memories(fleetMemories)); err == nil {
				_, err = w.output(w.cli, "import", memories)
			}
		}
		if err == nil && f.address != "" {
			_, err = w.output(w.cli, "team", "join", "--id", "bench", f.address)
		}
		if f.clients = append(f.clients, w); err != nil {
			return err
		}
	}
	return nil
}

func (f *fleet) work(n int, end time.Time) error {
	w := f.clients[n]
	timed := func(input []byte, program string, args ...string) (time.Duration, error) {
		cmd, began := exec.Command(program, args...), time.Now()
		cmd.Dir, cmd.Env, cmd.Stdin = w.root, w.env, bytes.NewReader(input)
		if printed, err := cmd.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%s: %w: %s", args[0], err, printed)
		}
		return time.Since(began), nil
	}
	for round := 0; time.Now().Before(end); round++ {
		f.lock.Lock()
		text, words := fmt.Sprintf("mark%dx%dx %s", n, round, f.clients[0].sentence(12)), f.clients[0].sentence(10)
		f.lock.Unlock()
		payload, _ := json.Marshal(object{"hook_event_name": "UserPromptSubmit", "session_id": fmt.Sprint("conversation-", n), "cwd": w.root, "prompt": words})
		write, writeErr := timed(nil, w.cli, "remember", text)
		prompt, promptErr := timed(payload, w.hook, "claude")
		if err := errors.Join(writeErr, promptErr); err != nil {
			return err
		}
		f.lock.Lock()
		f.written, f.writes, f.prompts = append(f.written, text), append(f.writes, write), append(f.prompts, prompt)
		f.lock.Unlock()
	}
	return nil
}

func (f *fleet) syncAll() error {
	if f.address == "" {
		return nil
	}
	return eachAtOnce(len(f.clients), func(n int) error {
		_, err := f.clients[n].output(f.clients[n].cli, "team", "sync")
		return err
	})
}

func (f *fleet) verify(server *pgtest.Server) error {
	once := func(where, lines, path string) error {
		var texts []string
		for line := range strings.Lines(lines) {
			texts = append(texts, gjson.Get(line, path).Str)
		}
		if len(texts) != fleetMemories+len(f.written) {
			return fmt.Errorf("%d memories and %d writes have left %d in %s", fleetMemories, len(f.written), len(texts), where)
		}
		return verifyOnce(f.written, texts)
	}
	for _, w := range slices.Compact(f.clients) {
		exported, err := w.output(w.cli, "export")
		if err := errors.Join(err, once("a store", string(exported), "text"), w.checkNoFaults()); err != nil {
			return err
		}
	}
	if server == nil {
		return nil
	}
	rows, err := server.SQL(f.address, "SELECT convert_from(value, 'UTF8') FROM world_model_kv") // an entry that was sent twice leaves an empty one
	return errors.Join(err, once("the team's database", rows, "record.text"))
}
