package check

import (
	"encoding/json"
	"net/url"
	"os"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
)

func officialSchema(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	data, err := os.ReadFile("testdata/sarif-schema-2.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	// The library lacks draft 4, and the keywords that this schema uses mean the same in draft 7.
	schema.Schema = "http://json-schema.org/draft-07/schema#"
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func TestSARIFIsValidAndKeepsEachPlace(t *testing.T) {
	schema := officialSchema(t)
	paths := []string{"src/a.ts", "a b/ü#?%.ts", "c:d.ts", "line\nbreak\xff.ts"}
	var full Report
	for i, path := range paths {
		full.Violations = append(full.Violations, Violation{
			Rule: []string{"one", "two"}[i%2], Path: path, Line: i, Message: "Use a[0](x), not {0}.", Found: "has `b`", Level: rules.Levels()[i],
		})
	}
	full.Judge(rules.Pushback, []rulefile.Problem{{File: "AGENTS.md", Line: 3, Text: "bad fence"}})

	var text []byte
	var log map[string]any
	for _, report := range []Report{{}, full} {
		text, _ = json.Marshal(report.SARIF())
		if err := json.Unmarshal(text, &log); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(log); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
	}
	log["runs"].([]any)[0].(map[string]any)["results"].([]any)[0].(map[string]any)["level"] = "block"
	if schema.Validate(log) == nil {
		t.Error("the schema takes a level that SARIF lacks, so it proves nothing")
	}

	run := gjson.GetBytes(text, "runs.0")
	for i, path := range paths {
		result := run.Get("results").Array()[i]
		place := result.Get("locations.0.physicalLocation")
		uri, err := url.Parse(place.Get("artifactLocation.uri").Str)
		if err != nil || uri.IsAbs() || uri.Path != path || place.Get("region.startLine").Int() != int64(max(i, 1)) {
			t.Errorf("%q is at %s (%v)", path, place, err)
		}
		if id := run.Get("tool.driver.rules." + result.Get("ruleIndex").Raw + ".id").Str; id != result.Get("ruleId").Str {
			t.Errorf("the index of %s leads to %q", result, id)
		}
	}
	if got := run.Get("results.#.level").Raw; got != `["error","error","error","warning"]` {
		t.Errorf("the levels are %s", got)
	}
}
