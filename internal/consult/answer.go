package consult

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"worldmodel/internal/terminal"
)

const (
	maxProposals = 3
	maxList      = 10
	// maxSent bounds each text of a deed, so that a question fits the small context that local models start with.
	maxSent = 1200
)

// errUnusable marks a model that answered, but not with what was asked for.
var errUnusable = errors.New("no usable answer")

//go:embed instructions.txt
var instructions string

// answerSchema keeps to the part of JSON Schema that both APIs can hold a model to.
//
//go:embed answer.schema.json
var answerSchema []byte

// proposal is one rule as a model gives it. It has no message, level or id: those are not a model's to choose.
type proposal struct {
	Kind                               string
	Patterns, Paths, Except, Bad, Good []string
}

// question is all that is sent about an item.
func (it item) question() string {
	input := struct {
		Words string `json:"words"`
		File  string `json:"file,omitempty"`
		Deeds []deed `json:"agent_did,omitempty"`
	}{Words: it.Words}
	if it.advice != nil {
		input.File = it.advice.Source.File
	}
	cut := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxSent)], "") }
	for _, d := range it.Deeds {
		d.Ran, d.Old, d.New = cut(d.Ran), "", cut(d.New)
		input.Deeds = append(input.Deeds, d)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(input) // it is only text
	return strings.TrimSpace(text.String())
}

// parseAnswer takes nothing from an answer that departs from the schema anywhere.
func parseAnswer(text string) ([]proposal, error) {
	data := []byte(unwrapped(text))
	var value any
	if json.Unmarshal(data, &value) != nil {
		return nil, fmt.Errorf("%w: it is not JSON", errUnusable)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(answerSchema, &schema); err != nil {
		return nil, err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil, err
	}
	var answer struct{ Rules []proposal }
	if err := errors.Join(resolved.Validate(value), json.Unmarshal(data, &answer)); err != nil {
		return nil, fmt.Errorf("%w: it is JSON of another shape", errUnusable)
	}
	if len(answer.Rules) > maxProposals {
		return nil, fmt.Errorf("%w: it has more than %d rules", errUnusable, maxProposals)
	}
	for _, p := range answer.Rules {
		matched := strings.Join(slices.Concat(p.Patterns, p.Paths, p.Except), "")
		if max(len(p.Patterns), len(p.Paths), len(p.Except)) > maxList || terminal.Line(matched) != matched {
			return nil, fmt.Errorf("%w: a rule has too many patterns, or one with control characters", errUnusable)
		}
	}
	return answer.Rules, nil
}

// unwrapped drops the thoughts and the fence that a model adds where its server does not enforce the schema.
func unwrapped(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
		text = strings.TrimSpace(text)
	}
	if strings.HasPrefix(text, "```") {
		_, text, _ = strings.Cut(strings.TrimSuffix(text, "```"), "\n")
	}
	return text
}
