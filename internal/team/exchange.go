package team

import (
	"context"
	"errors"
	"fmt"
	"time"

	"worldmodel/internal/learned"
	"worldmodel/internal/store"
	"worldmodel/internal/team/feed"
	"worldmodel/kv"
)

// tripWait bounds one transaction in the team's database, with the connecting before it.
const tripWait = 45 * time.Second

// Exchanged counts memories and rules.
type Exchanged struct {
	Sent     int `json:"sent"`
	Received int `json:"received"`

	purged       int
	acting       []learned.Rule
	needsTidying bool
	refusal      error
}

// exchange goes on until the store and the feed have all of each other's. It never holds the store while it waits for the
// network, and may be cut off anywhere: the next one takes up what is left.
func (m member) exchange(ctx context.Context, db kv.DB) (done Exchanged, err error) {
	ctx = store.Briskly(ctx)
	for isBehind, starts := false, 0; ; {
		out, page, err := m.trip(ctx, db, isBehind, &done)
		if errors.Is(err, store.ErrNotStarted) || errors.Is(err, feed.ErrForked) {
			if starts++; starts > 2 {
				return done, fmt.Errorf("%w, again and again; does its address lead to several servers that differ?", err)
			}
			if err = store.Write(ctx, m.project.Store, func(w *store.Writer) error { return w.StartOver(m.clone) }); err == nil {
				continue
			}
		}
		isStuck := done.refusal != nil && len(out.Entries) > 0
		if err != nil || page.End == out.Cursor && (out.IsIdle() || isStuck) {
			return done, errors.Join(err, done.refusal)
		}
		if isBehind = page.More; page.Appended {
			done.Sent += len(out.Entries)
		}
		if isLast, err := m.receive(ctx, out, page, &done); err != nil || isLast {
			return done, errors.Join(err, done.refusal)
		}
	}
}

// trip makes one transaction in the team's database. A clone that is far behind takes no lock there until it has caught up.
func (m member) trip(ctx context.Context, db kv.DB, isBehind bool, done *Exchanged) (out store.Outgoing, page feed.Page, err error) {
	if err := store.Peek(ctx, m.project.Store, func(r *store.Reader) (err error) {
		out, err = r.Outgoing(m.clone)
		return err
	}); err != nil {
		return out, page, err
	}
	ctx, cancel := context.WithTimeout(ctx, tripWait)
	defer cancel()
	if len(out.Entries) > 0 && !isBehind && done.refusal == nil {
		if page, err = feed.Append(ctx, db, out.Cursor, out.Entries); !errors.Is(err, kv.ErrReadOnly) && !errors.Is(err, kv.ErrBusy) {
			return out, page, err
		}
		done.refusal = fmt.Errorf("the database lets this clone fetch but not send: %w", err)
	}
	page, err = feed.Read(ctx, db, out.Cursor)
	return out, page, err
}

// receive reports whether nothing is left to do.
func (m member) receive(ctx context.Context, out store.Outgoing, page feed.Page, done *Exchanged) (isLast bool, err error) {
	err = store.Write(ctx, m.project.Store, func(w *store.Writer) error {
		received, err := w.Receive(out, page, m.project.SpareStore(m.env))
		if err != nil {
			return err
		}
		done.Received, done.purged, done.acting = done.Received+received.Changed, done.purged+received.Purged, append(done.acting, received.Acting...)
		next, err := w.Outgoing(m.clone)
		isLast, done.needsTidying = err == nil && next.IsIdle() && next.Cursor == page.End && !page.More, w.NeedsMaintenance()
		if isLong := page.More || len(out.Entries) > 100; isLong { // each round leaves a table, and many of those slow the next
			return w.Maintain()
		}
		return nil
	})
	return isLast, err
}
