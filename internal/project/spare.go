package project

import (
	"path/filepath"
	"slices"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/sysfile"
)

// SpareStore is where hooks keep their working files when the project's store cannot be written, or when there is
// no project. It never holds a database. It is "" without a home folder.
func (p Project) SpareStore(env Env) Store {
	state := env.UserStateDir()
	if state == "" {
		return ""
	}
	return Store(filepath.Join(state, "spare", fingerprint.Of(string(p.Store))))
}

// WorkingStore is the store, or else the spare one, made ready for working files. It is "" if neither takes any.
func (p Project) WorkingStore(env Env) Store {
	if p.Store.Ready() {
		return p.Store
	}
	if spare := p.SpareStore(env); spare.Ready() {
		return spare
	}
	return ""
}

// PendingFolders returns where what was learned may wait for the database: in the store, or else in the spare one.
func (p Project) PendingFolders(env Env) (folders []string) {
	for _, store := range []Store{p.Store, p.SpareStore(env)} {
		if store != "" {
			folders = append(folders, store.Pending())
		}
	}
	return folders
}

// HasPending reports whether anything waits there.
func (p Project) HasPending(env Env) bool {
	return slices.ContainsFunc(p.PendingFolders(env), sysfile.Exists)
}
