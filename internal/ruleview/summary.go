package ruleview

import "worldmodel/internal/rules"

// Summary names a rule in a report.
type Summary struct {
	ID      string       `json:"id"`
	Level   string       `json:"level"`
	Source  rules.Source `json:"source"`
	Message string       `json:"message"`
	Note    string       `json:"note,omitempty"`
}

// Summarize returns a rule without its patterns.
func Summarize(r rules.Rule) Summary { return Summary{r.ID, Level(r), r.Source, r.Message, r.Note} }
