// Package config holds the user's settings. The hook links it, so the file is read elsewhere: see rulefile.LoadConfig.
package config

// The bounds of the numbers.
const (
	MinBriefTokens   = 100
	MaxBriefTokens   = 20_000
	MaxEscalateAfter = 1000
)

// The values of HeadlessAsk.
const (
	Deny  = "deny"
	Defer = "defer"
)

// Config is the user's settings. docs/rules.md explains each key.
type Config struct {
	BriefTokens   int    `json:"brief_tokens"`   // the most that a brief may cost
	EscalateAfter int    `json:"escalate_after"` // the breaches after which a rule that warns asks instead; 0 for never
	HeadlessAsk   string `json:"headless_ask"`   // what a rule at the level ask does when nobody can be asked

	Models []Model `json:"model"` // in the order in which they are tried; a hook's copy has none

	Embeddings Embeddings `json:"embeddings"` // nor has it this
	Linters    []Linters  `json:"linters"`    // or these

	Teams map[string]Team `json:"team"` // by the name of a clone; a hook's copy has none
}

// Default returns the settings of a user who has chosen none.
func Default() Config {
	return Config{BriefTokens: 2000, EscalateAfter: 5, HeadlessAsk: Deny}
}
