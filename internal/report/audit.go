package report

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"worldmodel/internal/journal"
	"worldmodel/internal/moment"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

// Audit is a list of compactions, newest first.
type Audit struct {
	Count   int          `json:"count"`
	Entries []Compaction `json:"entries"`
}

// Compaction is a row of the audit, with its counts under the names that World Model MCP gives them.
type Compaction struct {
	journal.Compaction
	RulesInjected    int `json:"constraints_injected"`
	MemoriesInjected int `json:"facts_injected"`
}

// GatherAudit reads up to limit rows: of one session, or of all if that is "".
func GatherAudit(ctx context.Context, dir project.Store, session string, limit int) (Audit, error) {
	audit := Audit{Entries: []Compaction{}}
	err := store.Read(ctx, dir, func(r *store.Reader) error {
		rows, err := r.Compactions(session, limit)
		for _, row := range rows {
			rules, memories := row.Injected()
			audit.Entries = append(audit.Entries, Compaction{row, rules, memories})
		}
		return err
	})
	audit.Count = len(audit.Entries)
	return audit, err
}

// String is a table, with no line end after its last row.
func (a Audit) String() string {
	if a.Count == 0 {
		return "No compaction is on record."
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "WHEN\tHARNESS\tTRIGGER\tBRIEF\tRULES\tMEMORIES\tLEFT OUT\tSESSION")
	for _, row := range a.Entries {
		delivery, session := string(row.Delivery), row.Session
		if row.Via != "" {
			delivery += " at " + row.Via
		}
		if row.Agent != "" {
			session += " (subagent " + row.Agent + ")"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%d\t%d\t%s\n", moment.Minute(row.At), terminal.Line(row.Harness), terminal.Line(row.Trigger),
			terminal.Line(delivery), row.RulesInjected, row.MemoriesInjected, row.LeftOut, terminal.Line(session))
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return strings.TrimSuffix(text.String(), "\n")
}
