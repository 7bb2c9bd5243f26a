// world-model-llm puts one question to one endpoint of the optional model. Only world-model runs it.
// It is a program and a module of its own because the makers' SDKs are slow to start, and very slow to compile.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// question comes as JSON on standard input, so that the key shows in no list of processes.
// It and reply are private to one release; the other side is internal/consult/ask.go.
type question struct {
	API, URL, Model, Key string
	Timeout              time.Duration
	System, Text         string
	Schema               map[string]any
}

// reply has Text, or says why there is none.
type reply struct {
	Text     string
	Unusable string // the model answered, but not with what was asked for
	Status   int    // of an HTTP error
	Error    string // no model answered
	TimedOut bool
}

func main() {
	if err := run(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "world-model-llm:", err)
		os.Exit(2)
	}
}

func run(stdin io.Reader, stdout io.Writer) error {
	if len(os.Args) > 1 {
		return errors.New("only world-model runs this program; see `world-model consult --help`")
	}
	var q question
	if err := json.NewDecoder(stdin).Decode(&q); err != nil {
		return fmt.Errorf("read the question: %w", err)
	}
	ask := map[string]func(context.Context, question) reply{"anthropic": askAnthropic, "openai": askOpenAI}[q.API]
	if ask == nil || q.URL == "" {
		return fmt.Errorf("no endpoint for the API %q; install all of world-model's programs again", q.API)
	}
	ctx, cancel := context.WithTimeout(context.Background(), q.Timeout)
	defer cancel()
	answer := ask(ctx, q)
	// Not every server or model takes a schema. The instructions describe the answer too, and world-model checks it.
	if answer.Status == http.StatusBadRequest || answer.Status == http.StatusUnprocessableEntity {
		q.Schema = nil
		answer = ask(ctx, q)
	}
	answer.TimedOut = answer.Error != "" && ctx.Err() != nil
	return json.NewEncoder(stdout).Encode(answer)
}
