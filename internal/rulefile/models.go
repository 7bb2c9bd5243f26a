package rulefile

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"worldmodel/internal/config"
	"worldmodel/internal/redact"
)

var modelKeys = []string{"api", "url", "name", "key_env", "timeout"}

func namesModels(name string) bool { return knownAs(name, []string{"model", "models"}) != "" }

// addModels stores the sound endpoints of one block, and says what is wrong with the first that is not.
// No problem quotes a value, since it may be a key that was put in the wrong place.
func addModels(settings *config.Config, value any) (problem string) {
	var tables []any
	switch value := value.(type) {
	case []map[string]any:
		for _, table := range value {
			tables = append(tables, table)
		}
	case []any:
		tables = value
	default:
		tables = []any{value}
	}
	for _, table := range tables {
		model, fault := readModel(table)
		if len(settings.Models) == config.MaxModels {
			fault = fmt.Sprintf("there are more than %d; remove some", config.MaxModels)
		}
		if fault == "" {
			settings.Models = append(settings.Models, model)
		} else {
			problem = cmp.Or(problem, "this model is not used: "+fault)
		}
	}
	return problem
}

func readModel(value any) (model config.Model, fault string) {
	table, ok := value.(map[string]any)
	if !ok {
		return model, "it is no table; write [[model]], and api, url and name below it"
	}
	texts := map[string]string{"timeout": fmt.Sprint(config.DefaultTimeout)}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		name := knownAs(key, modelKeys)
		if name == "" {
			return model, strayInModel(key)
		}
		texts[name] = strings.TrimSpace(fmt.Sprint(table[key]))
	}
	apis := []string{config.Anthropic, config.OpenAI}
	model = config.Model{API: knownAs(texts["api"], apis), URL: texts["url"], Name: texts["name"], KeyEnv: texts["key_env"]}
	switch {
	case model.API == "":
		return model, "api must be " + oneOf(apis) + ", which Ollama speaks too"
	case model.Name == "":
		return model, "name is missing; give the model's name at that endpoint"
	case !isVariable(model.KeyEnv):
		return model, `key_env must be the name of an environment variable in capitals, as in key_env = "MY_MODEL_KEY", and never the key`
	case setNumber(&model.Timeout, "timeout", texts["timeout"], 1, config.MaxTimeout) != "":
		return model, fmt.Sprintf("timeout must be a whole number of seconds from 1 to %d", config.MaxTimeout)
	}
	return model, urlFault(model.URL)
}

func strayInModel(key string) string {
	if knownAs(key, []string{"key", "api_key", "token"}) != "" {
		return "a key does not belong in this file; put it in an environment variable, and name that in key_env"
	}
	if setting := knownAs(key, settingNames); setting != "" && !namesModels(key) {
		return setting + " stands below it; move that to the top of the file"
	}
	return "it has the unknown key " + quoted(redact.Text(key)) + "; use " + oneOf(modelKeys)
}

func isVariable(name string) bool {
	return strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == "" && redact.Text(name) == name
}

// urlFault allows no default, so that text goes only to an address that the user wrote.
func urlFault(text string) string {
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "":
		return `url must be the endpoint's base URL, such as "https://api.anthropic.com" or "http://localhost:11434/v1"`
	case address.User != nil || strings.ContainsAny(text, "?#"):
		return "url must have no user, password, query or fragment; name the variable that holds a key in key_env"
	}
	return ""
}
