package upkeep

import (
	"strings"

	"worldmodel/internal/history"
	"worldmodel/internal/plural"
	"worldmodel/internal/terminal"
)

// Purge is what a purge did, or would do, to the store and to its copies.
type Purge struct {
	history.Purge
	Fresh string `json:"fresh_backup,omitempty"`
}

// String has no line end after the last line.
func (p Purge) String() string {
	lines := []string{p.Purge.String()}
	list := func(title string, paths []string) {
		if len(paths) > 0 {
			lines = append(lines, title)
		}
		for _, path := range paths {
			lines = append(lines, "  "+terminal.Line(path))
		}
	}
	deleted := "Deleted " + plural.Count(len(p.Backups), "file") + " of automatic backups"
	switch {
	case p.DryRun:
		list("These files of automatic backups would be deleted, and a fresh backup taken:", p.Backups)
	case p.Fresh != "":
		lines = append(lines, deleted+", and took a fresh one.")
	default:
		lines = append(lines, deleted+". No fresh one could be taken; `world-model backup` says why.")
	}
	list("These damaged copies cannot be cleaned, and may have it. Delete them when you no longer need them:", p.Damaged)
	return strings.Join(append(lines, "Backups that you made with `world-model backup FILE` are not covered."), "\n")
}
