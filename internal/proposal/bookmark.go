package proposal

import (
	"context"
	"encoding/json"
	"fmt"

	"worldmodel/kv/snapshot"
)

// Bookmark returns what Save left at path. Without a sound one, reading starts over, which costs only time.
func Bookmark[T any](path string) (bookmark T) {
	var saved T
	if data, err := snapshot.Read(path); err == nil && json.Unmarshal(data, &saved) == nil {
		return saved
	}
	return bookmark
}

// Save stores the drafts, even after an interrupt, and only then notes how far the records have been read.
func (q *Queue) Save(ctx context.Context, path string, bookmark any) error {
	if err := q.flush(context.WithoutCancel(ctx)); err != nil || q.Tally.DryRun {
		return err
	}
	data, err := json.Marshal(bookmark)
	if err == nil {
		err = q.project.Store.Create()
	}
	if err == nil {
		err = snapshot.Write(path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot note how far this run has read: %w; run it where the store can be written, or with --dry-run", err)
	}
	return nil
}
