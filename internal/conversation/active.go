package conversation

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"worldmodel/internal/project"
)

// ActiveSince returns the conversations that have not ended and have taken a step since a time.
func ActiveSince(store project.Store, since time.Time) (active []File) {
	entries, _ := os.ReadDir(store.Conversations()) // a missing folder is empty
	for _, entry := range entries {
		name, hasSteps := strings.CutSuffix(entry.Name(), File("").stepsPath())
		if !hasSteps {
			continue
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(since) {
			active = append(active, File(filepath.Join(store.Conversations(), name)))
		}
	}
	return active
}
