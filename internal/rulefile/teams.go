package rulefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/config"
	"worldmodel/internal/project"
	"worldmodel/internal/tomledit"
)

// TeamOff begins each problem in a [team.NAME] table.
const TeamOff = "this team table is not used: "

var teamKeys = []string{"url", "project"}

func namesTeam(name string) bool { return knownAs(name, []string{"team", "teams"}) != "" }

// addTeams stores the sound tables of one block. It quotes no value, which may hold a password.
func addTeams(settings *config.Config, value any) (problem string) {
	const howTo = TeamOff + "remove it, and run `world-model team join URL` in the project, which writes one"
	tables, ok := value.(map[string]any)
	if !ok {
		return howTo
	}
	for _, clone := range slices.Sorted(maps.Keys(tables)) {
		table, ok := tables[clone].(map[string]any)
		if !ok {
			return howTo
		}
		team, fault := readTeam(table)
		if fault != "" {
			problem = cmp.Or(problem, TeamOff+fault)
			continue
		}
		if settings.Teams == nil {
			settings.Teams = map[string]config.Team{}
		}
		settings.Teams[strings.ToLower(clone)] = team
	}
	return problem
}

func readTeam(table map[string]any) (team config.Team, fault string) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		text, _ := table[key].(string)
		switch knownAs(key, teamKeys) {
		case "url":
			team.URL = strings.TrimSpace(text)
		case "project":
			team.Project = strings.ToLower(strings.TrimSpace(text))
		default:
			return team, "it has the key " + quoted(key) + ", but takes only url and project"
		}
	}
	if team.URL == "" || team.Project == "" {
		return team, "it needs a url and a project, each in quotes"
	}
	return team, ""
}

// SetTeam writes a clone's table into the user's config, or with the zero Team removes it. Every other byte stays.
// With isSecret the file is first made private.
func SetTeam(env project.Env, clone string, team config.Team, isSecret bool) error {
	place := Place{path: env.UserConfigFile(), shown: fromHome(env.UserConfigFile(), env)}
	if place.path == "" {
		return errors.New("there is no home folder for your config; set HOME or XDG_CONFIG_HOME")
	}
	if err := place.makeFolder(); err != nil {
		return err
	}
	unlock, err := place.lock()
	if err != nil {
		return err
	}
	defer unlock()
	data, err := Read(place.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", place.shown, err)
	}
	edited, err := withTeam(data, tomledit.Table{Parent: "team", Name: clone}, team)
	if err != nil {
		return fmt.Errorf("%s was left alone: %w", place.shown, err)
	} else if bytes.Equal(edited, data) {
		return nil
	}
	if info, statErr := os.Stat(place.path); statErr == nil && info.Mode().Perm()&0o222 == 0 {
		return fmt.Errorf("%s is read-only, and was left alone; make it writable", place.shown)
	} else if statErr == nil && isSecret {
		err = os.Chmod(place.path, info.Mode().Perm()&0o700)
	}
	if err == nil {
		err = atomicfile.Write(place.path, edited, 0o600)
	}
	if err != nil {
		return place.unwritable(err)
	}
	return nil
}

func withTeam(data []byte, table tomledit.Table, team config.Team) ([]byte, error) {
	text, enc := decode(data)
	if !bytes.Equal(enc.encode(text), data) || standard(text) != strings.ReplaceAll(text, "\r\n", "\n") {
		return nil, errors.New("it is neither sound UTF-8 nor UTF-16; save it as UTF-8")
	}
	had, err := table.Get(text)
	values := map[string]any{"url": team.URL, "project": team.Project}
	switch isLeaving := team == (config.Team{}); {
	case err != nil || isLeaving && had == nil:
	case isLeaving:
		text, err = table.Remove(text)
	case had != nil:
		text, err = table.Rewrite(text, values)
	default:
		pairs, _ := toml.Marshal(values) // they are only text
		text, err = table.Add(text, strings.Split(strings.TrimSpace(string(pairs)), "\n")...)
	}
	return enc.encode(text), err
}
