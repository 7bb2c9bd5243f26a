package embedding

import (
	"context"
	"os"

	"worldmodel/internal/handover"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
)

// CatchUp starts a process that embeds what is new, if the user has an endpoint, and does not wait for it.
func CatchUp(p project.Project, env project.Env) {
	if e, err := Find(p, env); err == nil {
		e.start(p)
	}
}

func (e *Endpoint) start(p project.Project) {
	if _, err := e.env.Key(e.KeyEnv); err == nil && e.resting() == nil && p.Store.Ready() {
		_ = handover.Program{}.Start(p.Root, handover.Service, handover.Embed) // doctor shows what has no vector
	}
}

// Lacking counts the live memories without a vector. A store that cannot be read has none.
func (e *Endpoint) Lacking(ctx context.Context, dir project.Store) (count int) {
	if dir == "" {
		return 0
	}
	set := e.open(dir, os.O_RDONLY)
	defer set.Close()
	_ = store.Peek(ctx, dir, func(r *store.Reader) error {
		return r.EachRow(func(row memory.Row) error {
			if row.IsLive() && (set == nil || !set.Has(row)) {
				count++
			}
			return nil
		})
	})
	return count
}
