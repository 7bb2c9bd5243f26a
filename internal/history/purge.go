package history

import (
	"fmt"
	"strings"

	"worldmodel/internal/plural"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

// Purge is what a purge erased, or would.
type Purge struct {
	DryRun bool `json:"dry_run"`
	store.Purged
}

// String has no line end after the last line.
func (p Purge) String() string {
	const named = 20
	verb := "Purged "
	if p.DryRun {
		verb = "Would purge "
	}
	lines := []string{verb + joined(plural.Count(len(p.Memories), "memory"), plural.Count(len(p.Rules), "learned rule"),
		plural.Count(p.Changes, "change")+" in the ledger", plural.Count(p.Records, "other record")) +
		" and what quotes them in " + plural.Count(len(p.Files), "working file") + "."}
	for _, list := range [][]store.Erased{p.Memories, p.Rules} {
		for _, erased := range list[:min(len(list), named)] {
			lines = append(lines, strings.TrimRight("  "+terminal.Line(erased.ID)+"  "+erased.Text, " "))
		}
		if len(list) > named {
			lines = append(lines, "  and more, which --json lists")
		}
	}
	if p.Team > 0 {
		shared := fmt.Sprint(p.Team, " memories or rules")
		if p.Team == 1 {
			shared = "1 memory or rule"
		}
		lines = append(lines, "For the team too, at this clone's next exchange with it, or when it joins again: "+shared+".")
	}
	if len(p.Kept) > 0 {
		lines = append(lines, "These have the same text in them, and stay unless you purge them too: "+terminal.Clip(strings.Join(p.Kept, " "), 400))
	}
	if !p.DryRun {
		lines = append(lines, "Exports, backups and the harnesses' transcripts may still have it. If it was a secret, replace the secret.")
	}
	return strings.Join(lines, "\n")
}
