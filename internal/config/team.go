package config

// Team is the database with which one clone shares its rules and memories. docs/teams.md explains each key.
type Team struct {
	URL     string `json:"url"`
	Project string `json:"project"`
}
