// Package embedding has the user's endpoint turn texts into vectors, and finds memories by them. docs/reference/models.md
// says what is sent, and when.
package embedding

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"worldmodel/internal/config"
	"worldmodel/internal/project"
	"worldmodel/internal/redact"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
	"worldmodel/internal/vectors"
)

const (
	maxResponse  = 16 << 20
	maxComplaint = 200
	// probeText leads every request. Its vector shows whether the answer is sense, and from the same model as before.
	probeText = "The lighthouse keeper waters her geraniums at dawn."
)

// ErrOff is returned by Find if the user has set no endpoint.
var ErrOff = errors.New("embeddings are off")

// errRefused marks a failure that one of the texts, or their number, may have caused.
var errRefused = errors.New("the request was refused")

// Endpoint is the one in the user's config.
type Endpoint struct {
	config.Embeddings
	env    project.Env
	client *http.Client
}

// Find returns the endpoint that a project may use.
func Find(p project.Project, env project.Env) (*Endpoint, error) {
	settings, problems := rulefile.LoadConfig(env)
	switch file := env.UserConfigFile(); {
	case settings.Embeddings.URL == "" && len(problems) > 0:
		return nil, fmt.Errorf("%w; %s", ErrOff, problems[0])
	case settings.Embeddings.URL == "":
		return nil, fmt.Errorf("%w; add [embeddings] with url and model to %s", ErrOff, file)
	case sysfile.IsInside(p.Root, file):
		// A harness's committed settings can set XDG_CONFIG_HOME, and so pass a file of the repository off as the user's.
		return nil, fmt.Errorf("embeddings are off in this project, since %s lies inside it and so could have come with it", file)
	}
	// The key and the texts go to the endpoint alone: no redirect is followed, and no proxy sees a request in the clear.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }, Transport: &http.Transport{DisableKeepAlives: true}}
	if strings.HasPrefix(strings.ToLower(settings.Embeddings.URL), "https:") {
		client.Transport = http.DefaultTransport
	}
	return &Endpoint{settings.Embeddings, env, client}, nil
}

// embed returns the probe's vector and one for each text. Its errors name the fix, and never hold the key.
func (e *Endpoint) embed(ctx context.Context, within time.Duration, texts ...string) (probe vectors.Vector, rest []vectors.Vector, err error) {
	input := []string{probeText}
	for _, text := range texts {
		input = append(input, vectors.Excerpt(redact.Text(text)))
	}
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	answer, err := e.post(ctx, input)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, nil, fmt.Errorf("no answer within %v; raise timeout, or choose a smaller model", within)
	} else if err != nil {
		return nil, nil, err
	}
	all, err := parseAnswer(answer, len(input))
	if err != nil {
		return nil, nil, fmt.Errorf("%w; check that url and model are those of an embedding model", err)
	}
	return all[0], all[1:], nil
}

func (e *Endpoint) post(ctx context.Context, input []string) ([]byte, error) {
	body, _ := json.Marshal(map[string]any{"model": e.Model, "input": input}) // it is only text
	address := strings.TrimSuffix(strings.TrimRight(e.URL, "/"), "/embeddings") + "/embeddings"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	key, err := e.env.Key(e.KeyEnv)
	if err != nil {
		return nil, err
	} else if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := e.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxResponse))
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("%s; check url, and that the server runs", complaint(err.Error(), key))
	case response.StatusCode != http.StatusOK:
		return nil, e.statusError(response.StatusCode, complaint(string(body), key))
	}
	return body, nil
}

func complaint(text, key string) string {
	if key != "" {
		text = strings.ReplaceAll(text, key, redact.Mark)
	}
	return terminal.Flat(redact.Text(text[:min(len(text), 10*maxComplaint)]), maxComplaint)
}

func (e *Endpoint) statusError(status int, said string) error {
	remedy := "check url and model"
	switch status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return fmt.Errorf("%w with HTTP %d (%s); %s", errRefused, status, said, remedy)
	case http.StatusUnauthorized, http.StatusForbidden:
		remedy = "check that key_env names the variable that holds its key"
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		remedy = "try later"
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		remedy = "redirects are not followed, so set url to the final address"
	}
	return fmt.Errorf("HTTP %d (%s); %s", status, said, remedy)
}

// parseAnswer returns count vectors of one size, in the order of the request.
func parseAnswer(body []byte, count int) ([]vectors.Vector, error) {
	var answer struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float64 `json:"embedding"`
		} `json:"data"`
	}
	if json.Unmarshal(body, &answer) != nil || len(answer.Data) != count {
		return nil, errors.New("the answer does not list a vector for each text")
	}
	all := make([]vectors.Vector, count)
	for i, item := range answer.Data {
		if count > 1 && answer.Data[0].Index == answer.Data[1].Index { // some servers number none
			item.Index = i
		}
		v, ok := vectors.Quantize(item.Embedding)
		if !ok || len(v) != len(answer.Data[0].Embedding) || item.Index < 0 || item.Index >= count || all[item.Index] != nil {
			return nil, errors.New("the answer has a vector that is empty, of another size or out of place")
		}
		all[item.Index] = v
	}
	return all, nil
}
