package store

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"worldmodel/internal/backup"
	"worldmodel/internal/project"
	"worldmodel/kv"
)

// Errors besides those of kv, to be matched with errors.Is. Each error of this package says how to mend it.
var (
	ErrNewerFormat = errors.New("the store was written by a newer world-model")
	ErrLost        = errors.New("the store's database is gone")
	ErrNoMemory    = errors.New("no memory has the id")
)

// explain adds the fix to an error of the engine.
func explain(dir project.Store, err error) error {
	switch {
	case errors.Is(err, kv.ErrDamaged):
		return fmt.Errorf("%w. Nothing was deleted from %s. %s, or move that folder aside to start again "+
			"and `world-model import` your last export", err, dir, howToRestore(dir))
	case errors.Is(err, kv.ErrReadOnly):
		return fmt.Errorf("%w. In a sandbox, such as Codex's shell, call the `remember` tool of the MCP server world_model, "+
			"or run this outside the sandbox; otherwise check the owner and mode of %s", err, dir)
	case errors.Is(err, kv.ErrBusy):
		return fmt.Errorf("%w: another process holds %s, perhaps for an import; try again when it has finished", err, dir.Lock())
	case errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("%w. The store must be a folder; move the file aside, or name a folder in WORLD_MODEL_DB_PATH", err)
	}
	return err
}

func howToRestore(dir project.Store) string {
	if len(backup.ShelfOf(dir).Rolling()) == 0 {
		return "It has no automatic backup; run `world-model restore FILE` if you have one of your own"
	}
	return "Run `world-model doctor --fix` to rebuild it from its automatic backup"
}

func create(dir project.Store) error {
	err := dir.Create()
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return fmt.Errorf("%w: %w", kv.ErrReadOnly, err)
	}
	return err
}
