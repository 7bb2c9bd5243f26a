package upkeep

import (
	"fmt"
	"path/filepath"
	"strings"

	"worldmodel/internal/plural"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

// Restoration is what a restore changed, or would.
type Restoration struct {
	DryRun bool `json:"dry_run"`
	store.RestorePlan
	Kept string `json:"kept,omitempty"` // a backup of what it replaced, or the folder with a damaged database
}

// String has no line end after the last line.
func (r Restoration) String() string {
	lines := []string{fmt.Sprintf("Restored %s, as of %s.", r.Backup.Contents(), when(r.Backup.At))}
	if r.DryRun {
		lines = []string{fmt.Sprintf("The backup is intact. It has %s, as of %s.", r.Backup.Contents(), when(r.Backup.At))}
		switch {
		case r.Broken:
			lines = append(lines, "It would replace a damaged or lost database. What is left of that would be kept.",
				"`world-model doctor --fix` may bring back more, from the automatic backups.")
		case r.ReplacesData():
			lines = append(lines, "It would replace "+r.Replaces.Contents()+", of which a copy would be kept.")
		default:
			lines = append(lines, "Nothing is stored here that it would replace.")
		}
	}
	if r.ReplacesData() && !r.Broken {
		lines = append(append(lines, differences("Memories", r.Memories)...), differences("Learned rules", r.Rules)...)
	}
	if r.LeftOut > 0 {
		lines = append(lines, fmt.Sprintf("Its journal has what followed (operations: %d), which --with-journal brings back too.", r.LeftOut))
	}
	if r.IsOfOther {
		lines = append(lines, "The backup is of another store, perhaps that of another project.")
	}
	if r.IsShared {
		lines = append(lines, "This clone is in a team, which gets whatever the backup has and it lacks. What the team has comes back.")
	}
	switch kept := terminal.Line(r.Kept); {
	case kept != "" && filepath.Ext(kept) == "":
		lines = append(lines, "What was left of the database is kept in "+kept+".")
	case kept != "":
		lines = append(lines, "What it replaced is kept. To go back: world-model restore "+kept)
	}
	return strings.Join(lines, "\n")
}

func differences(title string, d store.Difference) []string {
	lines := []string{fmt.Sprintf("%s: %d added, %d changed, %d removed.", title, d.Added, d.Changed, d.Removed)}
	for _, going := range d.Going {
		lines = append(lines, "  - "+terminal.Line(going.ID)+"  "+going.Text)
	}
	if more := d.Removed - len(d.Going); more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	return lines
}

// DescribeRepair says what was rebuilt and what is lost, in lines.
func DescribeRepair(r store.Repaired) []string {
	lines := []string{fmt.Sprintf("The store was rebuilt from %s. It has %s, as of %s.", terminal.Line(r.From), r.State.Contents(), when(r.State.At))}
	for _, path := range r.Skipped {
		lines = append(lines, "The newer backup "+terminal.Line(path)+" is damaged, and was passed over.")
	}
	lines = append(lines, describeLoss(r)...)
	if r.Kept != "" {
		lines = append(lines, "What it replaced is kept in "+terminal.Line(r.Kept)+".")
	}
	return lines
}

func describeLoss(r store.Repaired) (lines []string) {
	const named, shown = 50, 300
	loss := r.Loss
	switch {
	case loss.Operations > 0:
		numbers := fmt.Sprint("number ", r.State.Operations+1)
		if loss.Operations > 1 {
			numbers = fmt.Sprintf("numbers %d to %d", r.State.Operations+1, r.State.Operations+loss.Operations)
		}
		lines = append(lines, fmt.Sprintf("Lost: %s (%s), made after that and by %s, when the store had %s.",
			plural.Count(loss.Operations, "operation"), numbers, when(loss.Until), plural.Count(loss.Memories, "memory")))
	case len(loss.Changes) > 0:
		lines = append(lines, "Lost: changes that were made after that.")
	case loss.IsKnown:
		lines = append(lines, "No memory, rule or operation is lost.")
	}
	if len(loss.Changes) > 0 {
		lines = append(lines, "Those that a journal or a snapshot still names:")
	}
	for _, c := range loss.Changes[:min(len(loss.Changes), named)] {
		line := fmt.Sprintf("  %s %s  %s", c.What, terminal.Line(c.ID), terminal.Flat(c.Text, shown))
		if c.Operation > 0 {
			line += fmt.Sprintf("  (operation %d, %s)", c.Operation, terminal.Line(c.Action))
		}
		lines = append(lines, line)
	}
	if len(loss.Changes) > 0 {
		lines = append(lines, fmt.Sprintf("All %d are listed in %s.", len(loss.Changes), terminal.Line(filepath.Join(r.Kept, store.LossFile))))
	}
	if loss.Events > 0 {
		lines = append(lines, "Lost: "+plural.Count(loss.Events, "event")+" of hooks, which `stats` and `why` would have shown.")
	} else if loss.IsKnown && !loss.HasAllEvents {
		lines = append(lines, "Any events of hooks since then are lost; `stats` and `why` would have shown them.")
	}
	if !loss.IsKnown {
		lines = append(lines, "The journal and the snapshot are damaged too, so anything else that was stored after that is lost, and nothing names it.")
	}
	return lines
}
