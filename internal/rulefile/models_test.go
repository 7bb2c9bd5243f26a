package rulefile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"worldmodel/internal/config"
)

const localModel = "[[model]]\napi = 'openai'\nurl = 'http://localhost:11434/v1'\nname = 'small'\n"

var local = config.Model{API: config.OpenAI, URL: "http://localhost:11434/v1", Name: "small", Timeout: config.DefaultTimeout}

func TestModelsKeepTheirOrderHoweverTheyAreWritten(t *testing.T) {
	want := []config.Model{{API: config.Anthropic, URL: "https://models.example", Name: "large", KeyEnv: "MY_KEY", Timeout: 30}, local}
	const keys = "API = 'Anthropic'\nurl = 'https://models.example'\nname = 'large'\nkey-env = 'MY_KEY'\ntimeout = 30"
	for _, first := range []string{"[[model]]\n" + keys, "[Models]\n" + keys, "model = [{" + strings.ReplaceAll(keys, "\n", ", ") + "}]"} {
		for form, text := range savedForms("brief_tokens = 500\n" + first + "\n" + localModel) {
			if got, problems := ParseConfig([]byte(text), ""); !slices.Equal(got.Models, want) || got.BriefTokens != 500 || len(problems) > 0 {
				t.Errorf("%s, %s: got %+v, %q", first, form, got, problems)
			}
		}
	}
}

func TestAModelAtFaultIsLeftOutAndNoKeyIsRepeated(t *testing.T) {
	const key = "hunter2hunter2"
	with := func(old, text string) string { return strings.Replace(localModel, old, text, 1) }
	for text, want := range map[string]string{
		"model = 'small'\n":                          "write [[model]]",
		with("openai", "ollama"):                     "api must be",
		with("name = 'small'", ""):                   "name is missing",
		with("url =", "#"):                           "url must be",
		with("http://", ""):                          "url must be",
		with("//", "//me:"+key+"@"):                  "no user, password",
		with("/v1", "/v1?key="+key):                  "no user, password",
		with("url", "base_url"):                      "unknown key",
		localModel + "api_key = '" + key + "'\n":     "does not belong in this file",
		localModel + "key_env = '" + key + "'\n":     "never the key",
		localModel + "key_env = " + key + "\n":       "no quotes",
		localModel + "timeout = 0\n":                 "from 1 to 1800",
		localModel + "brief_tokens = 500\n":          "top of the file",
		"[model.local]\napi = 'openai'\nurl = 'x'\n": "unknown key",
	} {
		got, problems := ParseConfig([]byte(text+localModel), "")
		if said := fmt.Sprint(problems); !slices.Equal(got.Models, []config.Model{local}) || !strings.Contains(said, want) || strings.Contains(said, key) {
			t.Errorf("%s: got %+v, %s", text, got.Models, said)
		}
	}
	if got, problems := ParseConfig([]byte(strings.Repeat(localModel, config.MaxModels+1)), ""); len(got.Models) != config.MaxModels || len(problems) != 1 {
		t.Errorf("past the limit: got %d, %q", len(got.Models), problems)
	}
}
