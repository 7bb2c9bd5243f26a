// Package protect is the part of self-protection that the hook links: it tells from names alone which calls could take
// away a rule, our hook entries or the store. Package judge, in the world-model binary, says what such a call does take.
// docs/security.md describes both.
package protect

import (
	"worldmodel/internal/action"
	"worldmodel/internal/rules"
)

// RuleID is the id of the built-in rule.
const RuleID = "self-protect"

// Rule returns the built-in rule, before any word of the user's on it.
func Rule() rules.Rule {
	return rules.Rule{
		ID: RuleID, Enforce: rules.Ask, Source: rules.Source{File: rules.BuiltIn},
		Message: "Removing or weakening a rule, world-model's hooks or its store is for the user to decide.",
	}
}

// Request is what the hook hands over, as JSON.
type Request struct {
	Harness  string
	Roots    []string // of the projects whose rules the changes may touch
	Changes  []Change
	Commands []action.Command
}

// Change keeps a text that is not UTF-8 as it is.
type Change struct {
	action.Change
	Before, After []byte
}

// Reply is the answer to a Request.
type Reply struct {
	Level   rules.Level // of the built-in rule
	Losses  []Loss
	Sources map[string][]string // for each of the Roots, the files that its instructions are read from
}

// Loss is one thing that a call takes away.
type Loss struct {
	Path string // as shown to people; "" for a command
	Line int
	What string // a phrase that follows "this call"
}
