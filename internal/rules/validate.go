package rules

import (
	"regexp"
	"slices"
)

// KeyError says what is wrong with one key of a rule.
type KeyError struct {
	Key     string // as it is written in TOML
	Problem string // the cause and the fix
}

func (e *KeyError) Error() string { return e.Key + ": " + e.Problem }

// Validate returns a *KeyError for the first key that keeps the rule from working as written.
func (r Rule) Validate() error {
	switch {
	case r.ID == "":
		return &KeyError{"id", `is missing; give the rule a short name such as "no-console-log"`}
	case r.Message == "":
		return &KeyError{"message", "is missing; say what to do instead"}
	case !slices.Contains([]Level{Block, Ask, Warn}, r.Level()):
		return &KeyError{"enforce", `is not a level; use "block", "ask" or "warn"`}
	}
	for _, text := range r.ForbidRegex {
		if _, err := regexp.Compile(text); err != nil {
			return &KeyError{"forbid_regex", err.Error()}
		}
	}
	return nil
}
