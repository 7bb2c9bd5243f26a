// Package config holds the user's settings. The hook links it, so the file is read elsewhere: see rulefile.LoadConfig.
package config

// The bounds of BriefTokens.
const (
	MinBriefTokens = 100
	MaxBriefTokens = 20_000
)

// The values of HeadlessAsk.
const (
	Deny  = "deny"
	Defer = "defer"
)

// Config is the user's settings. docs/rules.md explains each key.
type Config struct {
	BriefTokens int    `json:"brief_tokens"` // the most that a brief may cost
	HeadlessAsk string `json:"headless_ask"` // what a rule at the level ask does when nobody can be asked
}

// Default returns the settings of a user who has chosen none.
func Default() Config {
	return Config{BriefTokens: 2000, HeadlessAsk: Deny}
}
