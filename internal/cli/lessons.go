package cli

import (
	"context"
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
	if err := a.readFromHook("lessons", &batch); err != nil {
		return err
	}
	news, err := teach.Store(ctx, p, a.env, batch)
	for _, line := range news {
		fmt.Fprintln(a.stdout, line)
	}
	return err
}
