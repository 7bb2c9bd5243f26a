package edits

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"worldmodel/internal/project"
	"worldmodel/kv/snapshot"
)

const (
	keptFor      = 90 * 24 * time.Hour
	maxSightings = 500
)

// sighting is one occasion, a file after one turn, on which the user replaced a habit or kept it. It holds no line of code.
type sighting struct {
	habit
	To   string    `json:"to,omitempty"`
	Kept bool      `json:"kept,omitempty"`
	File string    `json:"file"`
	Turn time.Time `json:"turn"` // when it ended
}

// history is the sightings in all of a project's worktrees, oldest first.
type history []sighting

// update gives change the history, and saves what it returns. A damaged one starts again.
func update(ctx context.Context, store project.Store, now time.Time, change func(history) history) error {
	lock := flock.New(store.Edits() + ".lock")
	if locked, err := lock.TryLockContext(ctx, time.Millisecond); !locked && ctx.Err() != nil {
		return nil
	} else if !locked {
		return cmp.Or(err, errors.New("the record of edits is locked"))
	}
	defer lock.Close()

	had, _ := snapshot.ReadJSON[history](store.Edits())
	all := change(slices.DeleteFunc(slices.Clone(had), func(s sighting) bool { return now.Sub(s.Turn) > keptFor }))
	if all = all[max(0, len(all)-maxSightings):]; slices.Equal(all, had) {
		return nil
	}
	return snapshot.WriteJSON(store.Edits(), all)
}

// with adds a sighting once. Of the times that a habit was kept in a file, only the last matters.
func (h history) with(s sighting) history {
	return append(slices.DeleteFunc(h, func(had sighting) bool {
		return had.habit == s.habit && had.File == s.File && had.Kept == s.Kept && (s.Kept || had.Turn.Equal(s.Turn) && had.aim() == s.aim())
	}), s)
}

// replaced returns the habits that the user has replaced at least once.
func (h history) replaced() (habits []habit) {
	for _, s := range h {
		if !s.Kept && !slices.Contains(habits, s.habit) {
			habits = append(habits, s.habit)
		}
	}
	return habits
}

// aim is the same for replacements that make one point: logger.debug and logger.info, or let and const.
func (s sighting) aim() string {
	if receiver, _ := split(s.To); receiver != "" && !s.IsImport {
		return receiver
	} else if s.To == "let" {
		return "const"
	}
	return s.To
}
