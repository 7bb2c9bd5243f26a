package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"worldmodel/internal/backup"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/kv"
)

// checkStore also returns when each harness last called, which is nil if the store cannot tell.
func checkStore(ctx context.Context, dir project.Store) ([]Check, map[string]time.Time) {
	const area = "store"
	if dir == "" {
		return nil, nil
	}
	var status store.Status
	var operations uint64
	var points []backup.Point
	err := store.Verify(ctx, dir)
	if err == nil {
		err = store.Read(ctx, dir, func(reader *store.Reader) (err error) {
			points = backup.ShelfOf(dir).Points() // while no writer can get ahead of them
			if status, err = reader.Status(); err == nil {
				_, operations, err = reader.Extent()
			}
			return err
		})
	}
	if errors.Is(err, kv.ErrBusy) {
		return []Check{{area, Note, "not checked: " + err.Error(), ""}}, nil
	} else if err != nil {
		return append([]Check{{area, Fault, err.Error(), ""}}, checkBackups(dir, backup.ShelfOf(dir).Points(), nil)...), nil // the store's errors end in their fix
	}

	checks := []Check{{area, OK, fmt.Sprintf("%s (memories: %d, events: %d)", dir, status.Memories, status.Events), ""}}
	if _, err := os.Lstat(string(dir)); err == nil && !dir.Ready() {
		checks = append(checks, Check{
			area, Fault, "it cannot be written from here, so nothing is remembered or recorded",
			"Make it a folder that you can write, or set WORLD_MODEL_DB_PATH. Inside a harness's sandbox this is normal: hooks run outside it.",
		})
	}
	if status.LastCalls == nil {
		status.LastCalls = map[string]time.Time{}
	}
	return append(checks, checkBackups(dir, points, &operations)...), status.LastCalls
}

func checkOldStores(p project.Project, env project.Env) (checks []Check) {
	for _, dir := range p.OldStoresToImport(env) {
		checks = append(checks, Check{"store", Note, project.ImportHint(dir), ""})
	}
	return checks
}
