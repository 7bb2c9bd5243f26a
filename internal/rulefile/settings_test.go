package rulefile

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"worldmodel/internal/config"
	"worldmodel/internal/project"
)

func TestSettingsAreReadHoweverTheyAreSaved(t *testing.T) {
	for name, text := range savedForms("# Café\nBrief-Tokens = 1_500\nheadless_ask = 'Defer'\n") {
		w := newWorld(t)
		w.write(project.Env(w.env).UserConfigFile(), text)
		if got, problems := LoadConfig(w.env); !reflect.DeepEqual(got, config.Config{BriefTokens: 1500, EscalateAfter: 5, HeadlessAsk: config.Defer}) || len(problems) > 0 {
			t.Errorf("%s: got %+v, %q", name, got, problems)
		}
	}
}

func TestWithoutAFileOrAHomeSettingsAreTheDefaults(t *testing.T) {
	for _, env := range []project.Env{newWorld(t).env, func(string) string { return "" }} {
		if got, problems := LoadConfig(env); !reflect.DeepEqual(got, config.Default()) || len(problems) > 0 {
			t.Errorf("got %+v, %q", got, problems)
		}
	}
}

func TestABadSettingKeepsItsDefaultAndSparesTheOthers(t *testing.T) {
	for line, want := range map[string]string{
		"brief_tokens = 5":      "from 100 to 20000",
		"brief_tokens = 20001":  "from 100 to 20000",
		"brief_tokens = 'many'": "stays 2000",
		"brief_tokens = 1,500":  "not valid TOML",
		"brief_token = 500":     "did you mean brief_tokens?",
		"headless_ask = 'deny'": "set twice",
		"[brief]\ntokens = 500": "under no header",
		"[[rule]]":              "move them to rules.toml",
	} {
		w := newWorld(t)
		w.write(project.Env(w.env).UserConfigFile(), "headless_ask = 'defer'\n"+line)
		got, problems := LoadConfig(w.env)
		said := fmt.Sprint(problems)
		if !reflect.DeepEqual(got, config.Config{BriefTokens: 2000, EscalateAfter: 5, HeadlessAsk: config.Defer}) || !strings.Contains(said, want) ||
			!strings.HasPrefix(said, "[~/.config/world-model/config.toml:2: ") {
			t.Errorf("%s: got %+v, %s", line, got, said)
		}
	}
}
