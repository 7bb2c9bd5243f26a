package team

import (
	"context"
	"errors"
	"time"

	"worldmodel/internal/learned"
	"worldmodel/internal/store"
	"worldmodel/internal/team/feed"
	"worldmodel/kv"
)

const (
	// tripWait bounds one transaction in the team's database, with the connecting before it.
	tripWait = 45 * time.Second
	// maxRetries bounds the rounds that are not for the next page or batch.
	maxRetries = 50
)

var errUnsettled = errors.New("the database's content keeps changing under it; the next exchange goes on")

// Exchanged counts memories and rules.
type Exchanged struct {
	Sent        int  `json:"sent"`
	Received    int  `json:"received"`
	FetchesOnly bool `json:"fetches_only,omitempty"` // there was something to send, but the database may only be read

	purged       int
	acting       []learned.Rule
	needsTidying bool
}

// exchange is the rounds in which a store and a feed come to have all that the other had when it began.
type exchange struct {
	Exchanged
	member
	db       kv.DB
	sender   *sender
	isBehind bool // so it takes no lock in the database until it has caught up
}

// exchange never holds the store while it waits for the network. It may be cut off anywhere: the next takes up what is left.
func (m member) exchange(ctx context.Context, db kv.DB) (Exchanged, error) {
	e := exchange{member: m, db: db, sender: senderOf(m.project.Store)}
	ctx = store.Briskly(ctx)
	for retries := 0; retries < maxRetries; {
		next, err := e.round(ctx)
		if errors.Is(err, store.ErrNotStarted) || errors.Is(err, feed.ErrForked) {
			next, err = retry, store.Write(ctx, m.project.Store, func(w *store.Writer) error { return w.StartOver(m.clone) })
		}
		switch {
		case err != nil:
			return e.Exchanged, err
		case next == finished:
			e.sender.retire()
			return e.Exchanged, nil
		case next == retry:
			retries++
		}
	}
	return e.Exchanged, errUnsettled
}

// sequel is what a round leaves to do.
type sequel int

const (
	finished sequel = iota
	nextPart
	retry // with what was merged
)

func (e *exchange) round(ctx context.Context) (next sequel, err error) {
	var out store.Outgoing
	if err := store.Peek(ctx, e.project.Store, func(r *store.Reader) (err error) {
		out, err = r.Outgoing(e.clone)
		return err
	}); err != nil {
		return next, err
	}
	page, err := e.trip(ctx, out)
	isParked := e.FetchesOnly && len(out.Entries) > 0
	if err != nil || page.End == out.Cursor && (out.IsIdle() || isParked) {
		return finished, err
	}
	if e.isBehind = page.More; page.Appended {
		e.Sent += len(out.Entries)
	}
	isUnsent := len(out.Entries) > 0 && !page.Appended
	received, err := e.receive(ctx, out, page)
	switch {
	case page.More || out.IsPart && !isUnsent && !received.IsRepeated:
		return nextPart, err
	case isUnsent || received.IsRepeated:
		return retry, err
	}
	return finished, err
}

// trip makes one transaction in the team's database.
func (e *exchange) trip(ctx context.Context, out store.Outgoing) (feed.Page, error) {
	ctx, cancel := context.WithTimeout(ctx, tripWait)
	defer cancel()
	if len(out.Entries) > 0 && !e.isBehind && !e.FetchesOnly {
		page, err := feed.Append(ctx, e.db, out.Cursor, out.Entries, e.sender.sign)
		if e.FetchesOnly = errors.Is(err, kv.ErrReadOnly); !e.FetchesOnly {
			return page, err
		}
	}
	return feed.Read(ctx, e.db, out.Cursor)
}

func (e *exchange) receive(ctx context.Context, out store.Outgoing, page feed.Page) (received store.Received, err error) {
	err = store.Write(ctx, e.project.Store, func(w *store.Writer) (err error) {
		if received, err = w.Receive(out, page, e.sender.name, e.project.SpareStore(e.env)); err != nil {
			return err
		}
		if e.needsTidying = w.NeedsMaintenance(); page.More || out.IsPart { // each round leaves a table, and many of those slow the next
			return w.Maintain()
		}
		return nil
	})
	e.Received, e.purged, e.acting = e.Received+received.Changed, e.purged+received.Purged, append(e.acting, received.Acting...)
	return received, err
}
