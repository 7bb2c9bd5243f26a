// Package team shares a project's rules and memories through a PostgreSQL database. Each clone keeps its own store and
// works from that alone; an exchange sends what has changed there, and fetches what teammates have sent.
package team

import (
	"errors"
	"fmt"
	"strings"

	"worldmodel/internal/config"
	"worldmodel/internal/project"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/sysfile"
	"worldmodel/kv/pgkv"
)

// ErrNoTeam is returned for a project that has not joined one.
var ErrNoTeam = errors.New("this project is in no team; `world-model team join URL` joins one")

// member is a clone in a team. The store holds only its random name, and the user's config what that stands for, so no
// file that comes with a project can make us reach a host.
type member struct {
	config.Team
	clone   string
	project project.Project
	env     project.Env
}

// cloneOf is "" for a store that is in no team, or whose file is damaged.
func cloneOf(dir project.Store) string {
	name, _ := readMembership(dir)
	return name
}

func readMembership(dir project.Store) (clone string, joinedAt project.Store) {
	data, _ := sysfile.Read(dir.Membership(), 8<<10)
	name, path, _ := strings.Cut(strings.TrimSpace(string(data)), "\n")
	if !isName(name) || strings.Contains(name, ".") {
		return "", ""
	}
	return name, project.Store(path)
}

// isCopy reports whether a store's table in the config is that of another, from which it was copied.
func isCopy(dir project.Store) bool {
	clone, joinedAt := readMembership(dir)
	return joinedAt != "" && sysfile.Resolved(string(joinedAt)) != sysfile.Resolved(string(dir)) && cloneOf(joinedAt) == clone
}

func findMember(p project.Project, env project.Env) (member, error) {
	m := member{clone: cloneOf(p.Store), project: p, env: env}
	if !p.Store.IsInTeam() {
		return m, ErrNoTeam
	}
	settings, _ := rulefile.LoadConfig(env) // doctor and status name its problems
	if m.Team = settings.Teams[m.clone]; m.URL == "" {
		return m, fmt.Errorf("%s has no sound [team.%s] table for this clone; run `world-model team join URL` again, or `world-model team leave --force`",
			env.UserConfigFile(), m.clone)
	}
	return m, nil
}

func (m member) open() (*pgkv.DB, error) { return pgkv.Open(m.URL, "project/"+m.Project) }

// oneLine joins what the driver says of each attempt to connect.
func oneLine(err error) string {
	var parts []string
	for line := range strings.Lines(err.Error()) {
		if line = strings.TrimSpace(line); len(parts) == 0 || parts[len(parts)-1] != line {
			parts = append(parts, line)
		}
	}
	return strings.Join(parts, " ")
}
