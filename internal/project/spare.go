package project

import (
	"path/filepath"

	"worldmodel/internal/fingerprint"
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
