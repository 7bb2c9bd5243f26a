// Package upkeep looks after a store: it reports what needs attention, and drops what has piled up.
package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"worldmodel/internal/conversation"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
)

const day = 24 * time.Hour

// Collection is what gc dropped, or would.
type Collection struct {
	DryRun bool `json:"dry_run"`
	store.Collected
	Files       int   `json:"files"`
	BytesBefore int64 `json:"bytes_before"` // of the database and those files
	BytesAfter  int64 `json:"bytes_after"`  // of the database; in a dry run, an estimate
}

// Collect drops what is past its bound, which is never something that a user stored. It makes no store.
func Collect(ctx context.Context, p project.Project, env project.Env, dryRun bool) (c Collection, err error) {
	now, database := time.Now(), p.Store.Database()
	c = Collection{DryRun: dryRun, BytesBefore: sysfile.FolderSize(database)}
	if dryRun {
		err = store.Peek(ctx, p.Store, func(r *store.Reader) (err error) {
			c.Collected, c.BytesAfter, err = r.PlanCollection(now)
			return err
		})
		c.BytesAfter = min(c.BytesAfter, c.BytesBefore)
	} else if sysfile.Exists(p.Store.Lock()) || sysfile.Exists(database) {
		err = store.Write(ctx, p.Store, func(w *store.Writer) (err error) {
			c.Collected, err = w.Collect()
			return err
		})
		c.BytesAfter = sysfile.FolderSize(database)
	}
	if err != nil {
		return c, err
	}
	for _, path := range slices.Concat(expiredFiles(p.Store, now), expiredFiles(p.SpareStore(env), now), unusedRules(p, env, now)) {
		info, fileErr := os.Lstat(path)
		if fileErr == nil && !dryRun {
			fileErr = os.Remove(path)
		}
		if fileErr == nil {
			c.Files, c.BytesBefore = c.Files+1, c.BytesBefore+info.Size()
		} else if !errors.Is(fileErr, fs.ErrNotExist) {
			err = errors.Join(err, fileErr)
		}
	}
	return c, err
}

func expiredFiles(dir project.Store, now time.Time) []string {
	if dir == "" {
		return nil
	}
	paths := conversation.Expired(dir, now)
	for _, path := range dir.WorkingFiles() {
		keptFor := day
		if path == dir.Faults() || filepath.Dir(path) == dir.News() {
			keptFor = 30 * day
		} else if !project.IsTemporary(filepath.Base(path)) {
			continue
		}
		if info, err := os.Lstat(path); err == nil && now.Sub(info.ModTime()) > keptFor {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// String has no line end after the last line.
func (c Collection) String() string {
	format := "Dropped:\n%sFreed %s; the database has %s."
	if c.DryRun {
		format = "Would drop:\n%sThat would free about %s, and leave about %s. Nothing was changed."
	}
	return fmt.Sprintf(format, fmt.Sprintf("%7d tallies, whose counts stay in `stats`\n%7d rows of the compaction audit\n%7d awaited calls\n%7d working files\n",
		c.Tallies, c.Compactions, c.Awaited, c.Files), size(max(0, c.BytesBefore-c.BytesAfter)), size(c.BytesAfter))
}

func size(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%d KiB", (bytes+1023)>>10)
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}
