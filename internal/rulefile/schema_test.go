package rulefile

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/google/jsonschema-go/jsonschema"

	"worldmodel/internal/config"
	"worldmodel/internal/rules"
)

func (w *world) schema(name string) (*jsonschema.Schema, *jsonschema.Resolved) {
	data, err := os.ReadFile("../../schemas/" + name + ".schema.json")
	w.must(err)
	var schema jsonschema.Schema
	w.must(json.Unmarshal(data, &schema))
	resolved, err := schema.Resolve(nil)
	w.must(err)
	return &schema, resolved
}

// sameKeys compares a published schema with the fields of T, and with the names that the reader knows.
func sameKeys[T any](w *world, published *jsonschema.Schema, known []string) {
	inferred, err := jsonschema.For[T](nil)
	w.must(err)
	for _, unwritten := range []string{"source", "origin", "note"} {
		delete(inferred.Properties, unwritten)
	}
	delete(published.Properties, "$schema")
	want := slices.Sorted(maps.Keys(inferred.Properties))
	if got := slices.Sorted(maps.Keys(published.Properties)); !slices.Equal(got, want) || !slices.Equal(slices.Sorted(slices.Values(known)), want) {
		w.Fatalf("the type has %q, the schema %q and the reader %q", want, got, known)
	}
	for name, field := range inferred.Properties {
		got := published.Properties[name]
		if field.Items != nil && field.Items.Type == "object" { // tables, whose keys are compared apart
			continue
		}
		if got.Type != field.Type || slices.Contains(field.Types, "array") != (got.Ref == "#/$defs/strings") || got.Description == "" {
			w.Errorf("%s has another type in the schema, or no description", name)
		}
	}
}

func TestTheRulesSchemaFollowsTheGoType(t *testing.T) {
	w := newWorld(t)
	schema, _ := w.schema("rules")
	rule := schema.Defs["rule"]
	sameKeys[rules.Rule](w, rule, keyNames)
	for _, k := range keysOf(new(rules.Rule)) {
		if got, _ := stringsOf(rule.Properties[k.name].Enum); !slices.Equal(got, k.choices) {
			t.Errorf("%s is one of %q in the schema, want %q", k.name, got, k.choices)
		}
	}
}

func TestTheConfigSchemaFollowsTheGoType(t *testing.T) {
	w := newWorld(t)
	schema, _ := w.schema("config")
	sameKeys[config.Config](w, schema, settingNames)
	sameKeys[config.Embeddings](w, schema.Properties["embeddings"], embeddingsKeys)
	linters := schema.Properties["linters"].Items
	sameKeys[config.Linters](w, linters, lintersKeys)
	sameKeys[config.Team](w, schema.Properties["team"].AdditionalProperties, teamKeys)
	if got, _ := stringsOf(linters.Properties["run"].Items.Enum); !slices.Equal(got, linterNames) {
		t.Errorf("the schema has the linters %q", got)
	}
	model := schema.Properties["model"].Items
	sameKeys[config.Model](w, model, modelKeys)
	if timeout := model.Properties["timeout"]; string(timeout.Default) != strconv.Itoa(config.DefaultTimeout) || *timeout.Maximum != config.MaxTimeout ||
		!reflect.DeepEqual(model.Properties["api"].Enum, []any{config.Anthropic, config.OpenAI}) {
		t.Error("a default, a bound or a choice of a model differs in the schema")
	}
	tokens, ask := schema.Properties["brief_tokens"], schema.Properties["headless_ask"]
	var defaults config.Config
	w.must(json.Unmarshal(tokens.Default, &defaults.BriefTokens))
	w.must(json.Unmarshal(schema.Properties["escalate_after"].Default, &defaults.EscalateAfter))
	w.must(json.Unmarshal(ask.Default, &defaults.HeadlessAsk))
	if !reflect.DeepEqual(defaults, config.Default()) || *tokens.Minimum != config.MinBriefTokens || *tokens.Maximum != config.MaxBriefTokens ||
		!reflect.DeepEqual(ask.Enum, []any{config.Deny, config.Defer}) {
		t.Error("a default, a bound or a choice differs in the schema")
	}
}

func TestTheManualsExamplesLoadAndFitTheSchemas(t *testing.T) {
	w := newWorld(t)
	manual, err := os.ReadFile("../../docs/rules.md")
	w.must(err)
	examples := regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	for _, example := range examples {
		text, name := example[1], "config"
		if strings.Contains(text, "[[rule]]") {
			name = "rules"
			if problems := w.loadText(text).Problems(); len(problems) > 0 {
				t.Error(problems)
			}
		}
		var values map[string]any
		w.must(toml.Unmarshal([]byte(text), &values))
		_, schema := w.schema(name)
		w.must(schema.Validate(values))
	}
}
