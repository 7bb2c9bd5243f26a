package project

import (
	"path/filepath"

	"worldmodel/internal/sysfile"
)

// Team is the folder of a clone that has joined a team.
func (s Store) Team() string { return s.join("team") }

// Membership is the file that names the clone's table in the user's config. It exists between `team join` and `team leave`.
func (s Store) Membership() string { return filepath.Join(s.Team(), "member") }

// SlowTeam is the file that exists while the team's database has last kept someone waiting.
func (s Store) SlowTeam() string { return filepath.Join(s.Team(), "slow") }

// IsInTeam reports whether the store exchanges rules and memories with a team's database.
func (s Store) IsInTeam() bool { return s != "" && sysfile.Exists(s.Membership()) }
