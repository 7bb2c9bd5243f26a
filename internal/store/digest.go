package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"worldmodel/internal/brief"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
)

const (
	// digestLine keeps one long memory from taking a whole brief.
	digestLine = 1000
	// longSpool is the size in bytes from which draining costs less than reading the spool again and again.
	longSpool = 1 << 20
)

func (w *Writer) publish() error {
	return errors.Join(w.publishDigest(), w.publishStandings(), w.publishLearned())
}

// publishDigest does nothing if the one that hooks read is of this generation.
func (w *Writer) publishDigest() error {
	tally, err := w.memoryTally()
	if err != nil || isPublished(w.dir, tally) {
		return err
	}
	memories, err := w.Recent(brief.DigestSize)
	if err != nil {
		return err
	}
	digest := brief.Digest{Generation: tally.Generation, Total: tally.Current, Memories: []brief.Line{}}
	for _, m := range memories {
		digest.Memories = append(digest.Memories, brief.Line{ID: m.ID, Text: m.Line(digestLine)})
	}
	if err := digest.Publish(w.dir); err != nil {
		return fmt.Errorf("the store is up to date, but hooks cannot brief from it: %w", err)
	}
	return nil
}

func isPublished(dir project.Store, tally memoryTally) bool {
	digest, err := brief.ReadDigest(dir)
	return err == nil && digest.Generation == tally.Generation && digest.Total == tally.Current
}

// isBehind reports whether a writer has work to do that should not wait for the next change.
func (r *Reader) isBehind() bool {
	// With no memories the digest may be missing, but a damaged one is mended.
	_, unread := brief.ReadDigest(r.dir)
	if tally, err := r.memoryTally(); err == nil && (tally.Generation > 0 || !errors.Is(unread, fs.ErrNotExist)) && !isPublished(r.dir, tally) {
		return true
	}
	if all, err := r.standings(); err == nil && !all.IsPublished(r.dir) {
		return true
	}
	if all, err := r.Learned(); err == nil && !learned.Publishable(all).IsPublished(r.dir) {
		return true
	}
	var size int64
	entries, _ := os.ReadDir(r.dir.Spool())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return size > longSpool
}

// checkNotLost keeps a new database from overwriting the digest of one that vanished. It looks for the database again
// after the digest, which a writer makes last, so it needs no lock.
func checkNotLost(dir project.Store, exists func() bool) error {
	if exists() {
		return nil
	}
	digest, err := brief.ReadDigest(dir)
	if err != nil || digest.Total == 0 || exists() {
		return nil
	}
	return fmt.Errorf("%w: %s is missing or empty, but there were memories in it (%d). Restore it from a backup, or move %s "+
		"aside to start again; that file holds the newest %d as text", ErrLost, dir.Database(), digest.Total, dir.MemorySnapshot(), len(digest.Memories))
}
