package upkeep

import (
	"fmt"
	"strings"
	"time"

	"worldmodel/internal/backup"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

// Backup is one file that can be restored.
type Backup struct {
	Path string `json:"path"`
	backup.State
	Bytes     int64  `json:"bytes"`
	Encrypted bool   `json:"encrypted"`
	Automatic bool   `json:"automatic"`
	Problem   string `json:"problem,omitempty"`
}

// String says that it has been written.
func (b Backup) String() string {
	how := "verified"
	if b.Encrypted {
		how = "encrypted and verified"
	}
	text := fmt.Sprintf("Backed up %s to %s (%s, %s).", b.Contents(), terminal.Line(b.Path), size(b.Bytes), how)
	if b.Automatic {
		text += "\nNewer automatic backups will take its place. For one to keep, or to outlive the repository, name a FILE."
	}
	return text
}

func when(at time.Time) string { return at.Local().Format(time.DateTime) }

// Backups is the copies that world-model has made of a store. Each list is newest first.
type Backups struct {
	Folder    string   `json:"folder"`
	Automatic []Backup `json:"backups"` // each as of the end of its journal
	Replaced  []Backup `json:"replaced"`
	Damaged   []string `json:"damaged_copies"`
}

// ListBackups reads no backup past its header, and does not open the store.
func ListBackups(dir project.Store) Backups {
	shelf := backup.ShelfOf(dir)
	all := Backups{string(shelf), []Backup{}, []Backup{}, store.DamagedCopies(dir)}
	for _, point := range shelf.Points() {
		if point.Path != "" {
			all.Automatic = append(all.Automatic, listed(point))
		}
	}
	for _, path := range shelf.Replaced() {
		all.Replaced = append(all.Replaced, listed(backup.Describe(path)))
	}
	return all
}

func listed(p backup.Point) Backup {
	b := Backup{Path: p.Path, State: p.Start(), Bytes: p.Bytes, Automatic: true}
	if p.Problem != nil {
		b.Problem = p.Problem.Error()
	}
	return b
}

// String has no line end after the last line.
func (all Backups) String() string {
	lines := []string{"There is no automatic backup yet. `world-model backup` takes one now."}
	if len(all.Automatic) > 0 {
		lines = append(table(all.Automatic), "Each has a journal of what followed, which `restore --with-journal` and `doctor --fix` replay.")
	}
	if len(all.Replaced) > 0 {
		lines = append(append(lines, "", "Databases that a restore or a new start has replaced:"), table(all.Replaced)...)
	}
	if len(all.Damaged) > 0 {
		lines = append(lines, "", "Damaged databases, which are yours to delete:")
	}
	for _, path := range all.Damaged {
		lines = append(lines, "  "+terminal.Line(path))
	}
	return strings.Join(lines, "\n")
}

func table(backups []Backup) []string {
	const row = "%-19s%10v%7v%12v%11s  %s"
	lines := []string{fmt.Sprintf(row, "AS OF", "MEMORIES", "RULES", "OPERATIONS", "SIZE", "FILE")}
	for _, b := range backups {
		line := fmt.Sprintf(row, when(b.At), b.Memories, b.Rules, b.Operations, size(b.Bytes), terminal.Line(b.Path))
		if b.Problem != "" {
			line = fmt.Sprintf(row, "unreadable", "", "", "", size(b.Bytes), terminal.Line(b.Path+": "+b.Problem))
		}
		lines = append(lines, line)
	}
	return lines
}
