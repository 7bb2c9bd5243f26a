package store

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/brief"
	"worldmodel/internal/claim"
	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
	"worldmodel/internal/lesson"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/kv"
	"worldmodel/kv/snapshot"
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

// publishDigest does nothing if the one that hooks read is of this generation, and knows of every use.
func (w *Writer) publishDigest() error {
	tally, err := w.memoryTally()
	var events eventTally
	if err == nil {
		_ = w.view(func(tx kv.Reader) error { return getJSON(tx, keys.EventTally, &events) }) // Verify reports that
	}
	last, _ := brief.ReadDigest(w.dir) // without one, everything is published
	if err != nil || isPublished(w.dir, last, tally) && last.Briefings == events.Briefings {
		return err
	}
	digest := brief.Digest{
		Format: brief.DigestFormat, Total: tally.Current,
		Generation: tally.Generation, Operations: tally.Operations, Changes: tally.Changes, Briefings: events.Briefings,
	}
	var lessons []lesson.Entry
	err = w.view(func(tx kv.Reader) error {
		return errors.Join(fillDigest(tx, &digest, w.now()), memory.Cures(tx, func(row memory.Row) bool {
			if digest.Lessons++; len(lessons) < lesson.MaxPublished {
				lessons = append(lessons, entryOf(row.Memory))
			}
			return true
		}))
	})
	if err != nil {
		return err
	}
	// The digest comes last, since it vouches for the others.
	err = w.view(func(tx kv.Reader) (err error) {
		digest.HasFixes, err = w.publishFixes(tx)
		return errors.Join(err, w.publishFiles(tx, last, digest))
	})
	if err == nil && (len(lessons) > 0 || sysfile.Exists(w.dir.Lessons())) {
		err = lesson.Publish(w.dir, lessons)
	}
	if err == nil {
		digest.HasFiles = brief.FilesAreWhole(w.dir)
		err = digest.Publish(w.dir)
	}
	if err != nil {
		return fmt.Errorf("the store is up to date, but hooks cannot brief from it: %w", err)
	}
	return nil
}

func fillDigest(tx kv.Reader, digest *brief.Digest, now time.Time) error {
	var pinned, tasks, reminders, others []memory.Row
	into := func(rows *[]memory.Row) func(memory.Row) bool {
		return func(row memory.Row) bool {
			if !row.IsBlank() {
				*rows = append(*rows, row)
			}
			return len(*rows) < brief.DigestSize
		}
	}
	passed := 0
	err := errors.Join(
		memory.Listed(tx, memory.Pinned, into(&pinned)),
		memory.Listed(tx, memory.OfKind(memory.Reminder), into(&reminders)),
		memory.Listed(tx, memory.OfKind(memory.Task), into(&tasks)),
		memory.Newest(tx, func(row memory.Row) bool {
			if row.Pinned || row.IsAgenda() {
				passed++
				return passed < 4*brief.DigestSize // a million tasks must not slow a write
			}
			return row.IsCure() || into(&others)(row)
		}))
	disputes := disputesAmong(tx, slices.Concat(pinned, others), now)
	convert := func(rows []memory.Row) []brief.Memory {
		memories, failure := briefed(tx, rows, disputes, now)
		err = errors.Join(err, failure)
		return memories
	}
	digest.Pinned, digest.Agenda, digest.Memories = convert(pinned), convert(append(tasks, reminders...)), convert(others)
	return err
}

// disputesAmong passes over those that have faded, since no model is told them.
func disputesAmong(tx kv.Reader, rows []memory.Row, now time.Time) map[string]string {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row memory.Row) bool {
		if !row.HasFaded(now, memory.Use{}) { // only then can a use matter
			return false
		}
		use, _ := memory.UseOf(tx, row.ID) // briefed reports that
		return row.HasFaded(now, use)
	})
	return claim.Disputes(rows, func(row memory.Row) memory.Memory { return row.Memory })
}

func briefed(tx kv.Reader, rows []memory.Row, disputes map[string]string, now time.Time) ([]brief.Memory, error) {
	memories := make([]brief.Memory, len(rows))
	for i, row := range rows {
		var use memory.Use
		if err := getJSON(tx, keys.Use+row.ID, &use); err != nil {
			return nil, err
		}
		memories[i] = Briefed(row.Memory, use, now)
		memories[i].Dispute = disputes[row.ID]
	}
	return memories, nil
}

// Briefed is a memory as hooks know it.
func Briefed(m memory.Memory, use memory.Use, now time.Time) brief.Memory {
	const steps = 100 // so that the order of a brief does not change from one day to the next
	b := brief.Memory{
		ID: m.ID, Text: m.Line(digestLine), File: m.File, Anchors: m.Anchors,
		Strength: float32(math.Round(m.Strength(now, use)*steps) / steps), Fades: m.FadesAt(use),
	}
	if m.IsAgenda() {
		b.Agenda, b.At, b.Due, b.Topic = string(m.Kind), m.At, m.Due, m.Topic
	}
	return b
}

func entryOf(m memory.Memory) lesson.Entry {
	entry := lesson.Entry{Signature: strings.TrimPrefix(m.Key, memory.ErrorKey), ID: m.ID, Cure: m.Ref, Text: m.Text}
	if len(m.Evidence) > 0 {
		entry.Failed = m.Evidence[0].Event
	}
	return entry
}

func isPublished(dir project.Store, digest brief.Digest, tally memoryTally) bool {
	if digest.Lessons > 0 {
		if lessons, _ := lesson.Read(dir); lessons == "" {
			return false
		}
	}
	if digest.HasFixes {
		if _, err := snapshot.Read(dir.Fixes()); err != nil || !dir.KnowsCode() {
			return false
		}
	}
	return digest.Format == brief.DigestFormat && digest.Generation == tally.Generation && digest.Total == tally.Current &&
		(!digest.HasFiles || brief.FilesAreWhole(dir))
}

// isBehind reports whether a writer has work to do that should not wait for the next change.
func (r *Reader) isBehind() bool {
	if behind, _, err := r.indexIsBehind(); err == nil && behind {
		return true
	}
	return sysfile.FolderSize(r.dir.Spool()) > longSpool || !r.dir.IsSealed() && r.snapshotsAreBehind()
}

func (r *Reader) snapshotsAreBehind() bool {
	// With no memories the digest may be missing, but a damaged one is mended.
	digest, unread := brief.ReadDigest(r.dir)
	if tally, err := r.memoryTally(); err == nil && (tally.Generation > 0 || !errors.Is(unread, fs.ErrNotExist)) && !isPublished(r.dir, digest, tally) {
		return true
	}
	if all, err := r.standings(); err == nil && !all.IsPublished(r.dir) {
		return true
	}
	all, err := r.Learned()
	return err == nil && !learned.Publishable(all).IsPublished(r.dir)
}

// checkNotLost keeps a new database from overwriting the digest of one that vanished. It looks for the database again
// after the digest, which a writer makes last, so it needs no lock.
func checkNotLost(dir project.Store, exists func() bool) error {
	if exists() {
		return nil
	}
	digest, err := brief.ReadDigest(dir)
	if err != nil || digest.Total == 0 && digest.Operations == 0 || exists() {
		return nil
	}
	return fmt.Errorf("%w: %s is missing or empty, but there were memories (%d) or rules in it. %s, or move %s "+
		"aside to start again; that file holds the newest %d as text",
		ErrLost, dir.Database(), digest.Total, howToRestore(dir), dir.MemorySnapshot(), len(digest.Memories))
}
