package hooks

import (
	"os"
	"path/filepath"
	"strings"

	"worldmodel/internal/handover"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

const (
	maxNewsSize = 4 << 10
	maxNewsTold = 5 // at one event
)

// consultModel starts the optional model on what waits for it, and does not wait itself: a harness takes no prompt
// until this hook has ended, and a local model can take minutes.
func (r *run) consultModel() {
	if r.home.Store == "" || r.Event.Agent != "" || sysfile.FolderSize(r.home.Store.ModelQueue()) == 0 {
		return
	}
	if err := r.Core.Start(r.home.dir, handover.Service, handover.Consult); err != nil {
		r.storeTrouble(err)
	}
}

// tellNews passes on what was learned with no hook there to tell it, in whichever conversation comes first.
func (r *run) tellNews() {
	if r.home.Store == "" || r.Event.Agent != "" || !r.Event.Shows && (r.Harness.Can.Notify || !r.Event.Carries) {
		return
	}
	entries, _ := os.ReadDir(r.home.Store.News()) // mostly there is no folder
	for _, entry := range entries[:min(len(entries), maxNewsTold)] {
		path := filepath.Join(r.home.Store.News(), entry.Name())
		line, err := sysfile.Read(path, maxNewsSize)
		// Of two hooks, the one that removes the file tells it.
		if err == nil && filepath.Ext(path) == ".txt" && os.Remove(path) == nil {
			r.notice(entry.Name(), strings.ReplaceAll(string(line), project.CommandMark, r.Harness.Command))
		}
	}
}
