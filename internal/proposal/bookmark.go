package proposal

import (
	"context"
	"fmt"

	"worldmodel/kv/snapshot"
)

// Bookmark returns what Save left at path.
func Bookmark[T any](path string) T {
	bookmark, _ := snapshot.ReadJSON[T](path) // without a sound one, reading starts over, which costs only time
	return bookmark
}

// Save stores the drafts, even after an interrupt, and only then notes how far the records have been read.
func (q *Queue) Save(ctx context.Context, path string, bookmark any) error {
	if err := q.flush(context.WithoutCancel(ctx)); err != nil || q.Tally.DryRun {
		return err
	}
	err := q.project.Store.Create()
	if err == nil {
		err = snapshot.WriteJSON(path, bookmark)
	}
	if err != nil {
		return fmt.Errorf("cannot note how far this run has read: %w; run it where the store can be written, or with --dry-run", err)
	}
	return nil
}
