package rulefile

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"worldmodel/internal/config"
	"worldmodel/internal/project"
)

var settingNames = []string{"brief_tokens", "escalate_after", "headless_ask", "model", "embeddings", "linters", "team"}

// LoadConfig reads the user's settings. One that is at fault keeps its default, and leaves the others alone.
func LoadConfig(env project.Env) (config.Config, []Problem) {
	settings, path := config.Default(), env.UserConfigFile()
	data, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	shown := fromHome(path, env)
	if err != nil {
		return settings, []Problem{{File: shown, Text: err.Error()}}
	}
	return ParseConfig(data, shown)
}

// ParseConfig is LoadConfig for a text.
func ParseConfig(data []byte, shown string) (config.Config, []Problem) {
	settings := config.Default()
	text, _ := decode(data)
	var problems []Problem
	seen := map[string]bool{}
	for _, b := range outline(text, false) {
		values, problem := b.parse(text)
		if problem == nil {
			problem = &Problem{Line: b.line, Text: apply(&settings, b, values[b.name], seen)}
		}
		if problem.Text != "" && namesLinters(b.name) {
			problem.Text = LintersOff + problem.Text
		}
		if problem.File = shown; problem.Text != "" {
			problems = append(problems, *problem)
		}
	}
	return settings, InOrder(problems)
}

// apply stores one setting, or says what is wrong with it.
func apply(settings *config.Config, b *block, value any, seen map[string]bool) (problem string) {
	name := knownAs(b.name, settingNames)
	switch {
	case namesRules(b.name):
		return "rules in this file are ignored; move them to rules.toml beside it"
	case namesModels(b.name):
		return addModels(settings, value)
	case namesEmbeddings(b.name):
		return setEmbeddings(settings, value)
	case namesLinters(b.name):
		return addLinters(settings, value)
	case namesTeam(b.name):
		return addTeams(settings, value)
	case b.kind != topKey:
		return "the table " + quoted(b.name) + " is ignored; settings go at the top of the file, under no header"
	case b.name == "$schema":
		return ""
	case name == "":
		if meant := nearest(strings.ToLower(b.name), settingNames); meant != "" {
			return "unknown setting " + quoted(b.name) + "; did you mean " + meant + "?"
		}
		return "unknown setting " + quoted(b.name) + "; remove it, or upgrade world-model if a later release has it"
	case seen[name]:
		return name + " is set twice, and only the first counts; keep one"
	}
	seen[name] = true
	text := strings.TrimSpace(fmt.Sprint(value))
	switch name {
	case "brief_tokens":
		return setNumber(&settings.BriefTokens, name, text, config.MinBriefTokens, config.MaxBriefTokens)
	case "escalate_after":
		return setNumber(&settings.EscalateAfter, name, text, 0, config.MaxEscalateAfter)
	case "headless_ask":
		choices := []string{config.Deny, config.Defer}
		if knownAs(text, choices) == "" {
			return fmt.Sprintf("headless_ask cannot be %s, so it stays %q; use %s", quoted(text), settings.HeadlessAsk, oneOf(choices))
		}
		settings.HeadlessAsk = knownAs(text, choices)
	}
	return ""
}

func setNumber(setting *int, name, text string, least, most int) (problem string) {
	number, err := strconv.Atoi(text)
	if err != nil || number < least || number > most {
		return fmt.Sprintf("%s cannot be %s, so it stays %d; use a whole number from %d to %d", name, quoted(text), *setting, least, most)
	}
	*setting = number
	return ""
}
