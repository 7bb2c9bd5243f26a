package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"worldmodel/internal/backup"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
)

const backupsArea = "backups"

// checkBackups takes the operations of a sound store, and nil for one that cannot be read. It finds no fault, since
// guarding and briefing need no backup.
func checkBackups(dir project.Store, points []backup.Point, operations *uint64) (checks []Check) {
	const takeOne = "Run `world-model doctor --fix`, or `world-model backup`."
	shelf := backup.ShelfOf(dir)
	holding, holds := store.NewestHolding(points)
	switch problem := backupProblem(points, operations); {
	case holds && operations != nil && *operations == 0:
		checks = append(checks, Check{
			backupsArea, Note, "the store is empty, but a backup has " + holding.Contents(),
			"Run `world-model doctor --fix` to bring them back, or delete " + string(shelf) + ".",
		})
	case problem != nil && operations != nil:
		checks = append(checks, Check{backupsArea, Note, problem.Error(), takeOne})
	case problem != nil:
		checks = append(checks, Check{backupsArea, Note, problem.Error(), ""})
	case len(points) > 0:
		checks = append(checks, Check{backupsArea, OK, fmt.Sprintf("%s, as of %s, in %s", points[0].Contents(), ago(time.Since(points[0].At).Abs()), shelf), ""})
	}
	if fuller, ok := fullerBackup(shelf, points, operations); ok {
		checks = append(checks, Check{
			backupsArea, Note, "the database seems to have been replaced; a backup of the one before has " + fuller.Contents(),
			"If you want that one back: world-model restore --with-journal " + fuller.Path,
		})
	}
	if failure := shelf.Failure(); failure != "" && operations != nil {
		checks = append(checks, Check{backupsArea, Note, "the last one failed: " + failure, takeOne})
	}
	for _, path := range store.DamagedCopies(dir) {
		checks = append(checks, Check{backupsArea, Note, "a damaged database is kept in " + path, "Delete it when you no longer need it; `purge` cannot clean it."})
	}
	return checks
}

// fullerBackup finds what was there before a database was started again, or was replaced by an old copy.
func fullerBackup(shelf backup.Shelf, points []backup.Point, operations *uint64) (backup.Point, bool) {
	if len(points) == 0 || operations == nil || *operations == 0 {
		return backup.Point{}, false
	}
	candidates := []backup.Point{points[0]}
	for _, path := range shelf.Replaced() {
		candidates = append(candidates, backup.Describe(path))
	}
	earlier, _ := backup.Earlier(points)
	fuller := slices.MaxFunc(append(candidates, earlier), func(a, b backup.Point) int { return cmp.Compare(a.Operations, b.Operations) })
	return fuller, fuller.Path != "" && fuller.Operations > *operations
}

// backupProblem says why a repair would not bring back all of the store.
func backupProblem(points []backup.Point, operations *uint64) error {
	if len(points) == 0 {
		if operations != nil && *operations == 0 {
			return nil
		}
		return errors.New("there is no automatic backup")
	}
	if err := points[0].Verify(); err != nil {
		return fmt.Errorf("%s cannot be used whole: %w", points[0].Path, err)
	}
	if operations != nil && points[0].Operations < *operations {
		return fmt.Errorf("the newest lacks the last %d of %d operations", *operations-points[0].Operations, *operations)
	}
	return nil
}

// mendBackups takes a backup of a sound store unless the newest would bring back all of it.
func mendBackups(ctx context.Context, dir project.Store) (done []string, err error) {
	var operations uint64
	if store.Peek(ctx, dir, func(r *store.Reader) (err error) {
		_, operations, err = r.Extent()
		return err
	}) != nil || operations == 0 { // the report says what is wrong with the store
		return nil, nil
	}
	if shelf := backup.ShelfOf(dir); backupProblem(shelf.Points(), &operations) == nil && shelf.Failure() == "" {
		return nil, nil
	}
	if _, err := store.Roll(ctx, dir); err != nil {
		return nil, fmt.Errorf("no backup was taken: %w", err)
	}
	return []string{"took a new automatic backup"}, nil
}
