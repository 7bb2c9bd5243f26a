package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"worldmodel/internal/lesson"
	"worldmodel/internal/lesson/teach"
	"worldmodel/internal/project"
)

// lessonsWait is short, since lessons that a busy store keeps out wait on disk.
const lessonsWait = 500 * time.Millisecond

// storeLessons prints a line for the user about each.
func (a *app) storeLessons(ctx context.Context, p project.Project) error {
	var batch lesson.Batch
	if err := json.NewDecoder(a.stdin).Decode(&batch); err != nil {
		return fmt.Errorf("read the lessons from the hook: %w", err)
	}
	news, err := teach.Store(ctx, p, a.env, batch)
	for _, line := range news {
		fmt.Fprintln(a.stdout, line)
	}
	return err
}
