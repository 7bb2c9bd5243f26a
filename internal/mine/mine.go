// Package mine proposes rules from what the user typed in the project's earlier conversations.
package mine

import (
	"context"
	"errors"
	"maps"
	"time"

	"worldmodel/internal/project"
	"worldmodel/internal/proposal"
	"worldmodel/internal/transcript"
)

// A run saves its work after this many bytes or drafts, so that a kill loses little.
const (
	saveAfterBytes  = 64 << 20
	saveAfterDrafts = 200
)

// Options are those of one run.
type Options struct {
	DryRun bool
	// Progress is told, after each row, how much of the transcripts that have changed has been read, from 0 to 1.
	Progress func(done float64)
}

// bookmark is what the next run needs. It holds nothing that was said.
type bookmark struct {
	Files  map[string]mark `json:"files"`
	Taught map[string]bool `json:"taught"` // occasions, of which a rule's evidence keeps only the last few
}

// mark is how far one transcript has been read.
type mark struct {
	End  int64  `json:"end"`  // of the last whole row
	Last uint32 `json:"last"` // that row's sum, which tells a file that was rewritten from one that has grown
	// Replay is the row of the oldest call that the next prompt may be about, or else the last row.
	Replay transcript.Position `json:"replay"`

	// Size and Changed are the file's, once it has been read to its end.
	Size    int64     `json:"size"`
	Changed time.Time `json:"changed"`
}

func (m mark) isCurrent(f transcript.File) bool {
	return m.Size == f.Size && m.Changed.Equal(f.Changed)
}

type run struct {
	Options
	project  project.Project
	library  *transcript.Library
	queue    *proposal.Queue
	known    known
	bookmark bookmark
	summary  Summary

	total, done, unsaved int64 // bytes
}

// Run reads what earlier runs have not. When ctx ends it saves its work, and returns the summary with the context's error.
func Run(ctx context.Context, p project.Project, env project.Env, options Options) (Summary, error) {
	r := &run{Options: options, project: p, queue: proposal.NewQueue(p, env, options.DryRun)}
	var err error
	if r.library, err = transcript.Find(ctx, p, env); err == nil && len(r.library.Files) > 0 {
		err = r.readAll(ctx)
	}
	if r.library != nil {
		r.summary.Transcripts = len(r.library.Files)
		for _, unreadable := range r.library.Unreadable {
			r.summary.skipFile(unreadable)
		}
	}
	r.summary.Tally = r.queue.Tally
	return r.summary, err
}

func (r *run) readAll(ctx context.Context) (err error) {
	saved := proposal.Bookmark[bookmark](r.project.Store.Mined())
	r.bookmark = bookmark{Files: map[string]mark{}, Taught: map[string]bool{}}
	maps.Copy(r.bookmark.Taught, saved.Taught)
	var changed []transcript.File
	for _, f := range r.library.Files {
		m := saved.Files[f.Path]
		if r.bookmark.Files[f.Path] = m; !m.isCurrent(f) {
			changed, r.total = append(changed, f), r.total+unread(f, m)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	if r.known, err = readKnown(ctx, r.project.Store); err != nil {
		return err
	}
	for _, f := range changed {
		end := r.done + unread(f, r.bookmark.Files[f.Path])
		r.summary.Read++
		if err = r.readFile(ctx, f, end); errors.Is(err, errRewritten) {
			r.bookmark.Files[f.Path] = mark{}
			err = r.readFile(ctx, f, end)
		}
		if r.done = end; err != nil {
			break
		}
	}
	if err != nil && ctx.Err() == nil {
		return err // saving has just failed
	}
	if saveErr := r.save(ctx); saveErr != nil {
		return saveErr
	}
	return err
}

func unread(f transcript.File, m mark) int64 { return max(f.Size-m.End, 1) }

var errRewritten = errors.New("the transcript no longer begins as it did")

// readFile reads a transcript from its mark on. Its share of the progress ends at end.
func (r *run) readFile(ctx context.Context, f transcript.File, end int64) error {
	m := r.bookmark.Files[f.Path]
	isReplay := m.End > 0
	var recent window
	for row, err := range f.Rows(m.Replay) {
		if err != nil {
			r.summary.skipFile(err)
			return nil
		}
		after := row.Start.Offset + row.Size
		if isReplay && after >= m.End && (after > m.End || row.Sum != m.Last) {
			return errRewritten
		}
		r.readRow(f, row, &recent, isReplay)
		if isReplay {
			isReplay = after < m.End
			continue
		}
		if !row.Open {
			r.bookmark.Files[f.Path] = mark{End: after, Last: row.Sum, Replay: recent.start(row)}
		}
		if err := r.advance(ctx, row.Size, end); err != nil {
			return err
		}
	}
	if isReplay {
		return errRewritten
	}
	m = r.bookmark.Files[f.Path]
	m.Size, m.Changed = f.Size, f.Changed
	r.bookmark.Files[f.Path] = m
	return nil
}

func (r *run) readRow(f transcript.File, row transcript.Row, recent *window, isReplay bool) {
	worktree, isOurs := r.library.Worktree(row.Dir)
	if !isReplay {
		r.summary.countRow(row, isOurs)
	}
	if row.Fault == transcript.Huge || row.Fault == transcript.Cut || !isOurs {
		*recent = nil // "that" may mean a call that we have not seen
		return
	}
	for _, entry := range row.Entries {
		if recent.follow(row, entry); entry.Who == transcript.User && !isReplay {
			r.summary.Prompts++
			r.learn(prompt{file: f, row: row, entry: entry, worktree: worktree, steps: recent.before(entry)})
		}
	}
}

func (r *run) advance(ctx context.Context, size, end int64) error {
	r.done, r.unsaved = min(r.done+size, end), r.unsaved+size
	if r.Progress != nil {
		r.Progress(float64(r.done) / float64(r.total))
	}
	if err := ctx.Err(); err != nil || r.unsaved < saveAfterBytes && r.queue.Len() < saveAfterDrafts {
		return err
	}
	return r.save(ctx)
}

func (r *run) save(ctx context.Context) error {
	r.unsaved = 0
	return r.queue.Save(ctx, r.project.Store.Mined(), r.bookmark)
}
