package store

import (
	"context"
	"errors"
	"fmt"

	"worldmodel/internal/index"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/kv"
	"worldmodel/kv/badgerkv"
)

// Verify reads the whole store: every checksum, every memory against the tally, the spool and the search index,
// which it builds again if that is wrong.
// A store that has not been made yet is sound. The digest is no part of it, as any writer makes that again.
func Verify(ctx context.Context, dir project.Store) error {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	err := read(ctx, dir, (*Reader).verify)
	if errors.Is(err, index.ErrWrong) {
		if rebuildErr := Write(ctx, dir, (*Writer).rebuildIndex); rebuildErr != nil {
			return errors.Join(err, rebuildErr)
		}
		return fmt.Errorf("%w; it has now been built again, and nothing was lost", err)
	}
	return err
}

func (r *Reader) verify(engine *badgerkv.DB) error {
	if engine != nil {
		if err := engine.Verify(); err != nil {
			return err
		}
	}
	if err := r.verifyMemories(); err != nil {
		return err
	}
	if _, err := r.Status(); err != nil {
		return err
	}
	return r.Search((*index.View).Verify)
}

func (r *Reader) verifyMemories() error {
	tally, err := r.memoryTally()
	if err != nil {
		return err
	}
	var found memoryTally
	err = r.view(func(tx kv.Reader) error {
		return memory.All(tx, func(row memory.Row) error {
			if found.All++; row.IsLive() {
				found.Current++
			}
			return nil
		})
	})
	if err == nil && (found.All != tally.All-tally.Removed || found.Current != tally.Current) {
		return fmt.Errorf("%w: it should hold %d memories, %d of them current, but holds %d and %d",
			kv.ErrDamaged, tally.All-tally.Removed, tally.Current, found.All, found.Current)
	}
	return err
}
