package consult

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"worldmodel/internal/config"
	"worldmodel/internal/handover"
	"worldmodel/internal/project"
	"worldmodel/internal/redact"
	"worldmodel/internal/terminal"
)

// program speaks the APIs, and is all of world-model that links their SDKs. Its main.go has the other side of these types.
const program = "world-model-llm"

type question struct {
	API, URL, Model, Key string
	Timeout              time.Duration
	System, Text         string
	Schema               json.RawMessage
}

type reply struct {
	Text, Unusable, Error string
	Status                int
	TimedOut              bool
}

const (
	maxComplaint = 300
	// grace is for the program to start, and to say itself that its time is up.
	grace = 10 * time.Second
)

// ask returns a model's answer. Its errors name the fix, and never hold the key.
func ask(ctx context.Context, model config.Model, env project.Env, text string) (string, error) {
	key, err := env.Key(model.KeyEnv)
	if err != nil {
		return "", err
	}
	hide := func(text string) string {
		if key != "" {
			text = strings.ReplaceAll(text, key, redact.Mark)
		}
		return text
	}
	got, err := run(ctx, question{
		API: model.API, URL: model.URL, Model: model.Name, Key: key, Timeout: time.Duration(model.Timeout) * time.Second,
		System: instructions, Text: text, Schema: answerSchema,
	})
	complaint := terminal.Flat(redact.Text(hide(got.Error)), maxComplaint)
	switch {
	case err != nil:
		return "", err
	case got.TimedOut:
		return "", fmt.Errorf("no answer within %d s; raise timeout, or choose a smaller model", model.Timeout)
	case got.Status != 0:
		return "", fmt.Errorf("HTTP %d (%s); %s", got.Status, complaint, remedy(got.Status, model))
	case got.Error != "":
		return "", fmt.Errorf("%s; check api and url, and that the server runs", complaint)
	case got.Unusable != "":
		return "", fmt.Errorf("%w: %s", errUnusable, got.Unusable)
	}
	return hide(got.Text), nil
}

func remedy(status int, model config.Model) string {
	switch isDenied := status == http.StatusUnauthorized || status == http.StatusForbidden; {
	case isDenied && model.KeyEnv == "":
		return "name the variable that holds its key in key_env"
	case isDenied:
		return "check the key in " + model.KeyEnv
	case status == http.StatusTooManyRequests:
		return "wait, or check your quota"
	case status >= http.StatusInternalServerError:
		return "the server is at fault, so try later"
	}
	return "check api, url and name"
}

func findProgram() (string, error) {
	path, err := handover.Sibling(program)
	if err != nil {
		return "", fmt.Errorf("%s is neither beside world-model nor on PATH; run `make install-llm` in world-model's source", program)
	}
	return path, nil
}

func run(ctx context.Context, q question) (got reply, err error) {
	path, err := findProgram()
	if err != nil {
		return got, err
	}
	input, err := json.Marshal(q)
	if err != nil {
		return got, err
	}
	ctx, cancel := context.WithTimeout(ctx, q.Timeout+grace)
	defer cancel()
	child := exec.CommandContext(ctx, path)
	child.Stdin = bytes.NewReader(input)
	output, err := child.Output()
	if ctx.Err() != nil {
		return reply{TimedOut: true}, nil
	}
	if err == nil {
		err = json.Unmarshal(output, &got)
	}
	if err != nil {
		return reply{}, fmt.Errorf("%s failed (%w); run `make install-llm` in world-model's source", path, err)
	}
	return got, nil
}
