//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"worldmodel/internal/pgtest"
	"worldmodel/internal/team/feed"
	"worldmodel/kv/pgkv"
)

const feedTime = 5 * time.Second

// benchFeed leaves out the clients' processes and stores, which in a real team run on other machines. As in the product,
// each exchange makes a connection of its own.
func benchFeed(out io.Writer, server *pgtest.Server) error {
	address, err := server.NewDatabase()
	if err != nil {
		return err
	}
	var cursors [fleetClients]feed.Place
	rate := func(exchange func(db *pgkv.DB, n, round int) (feed.Page, error)) (float64, error) {
		var done atomic.Int64
		began := time.Now()
		err := eachAtOnce(fleetClients, func(n int) error {
			for round := 0; time.Since(began) < feedTime; round++ {
				db, err := pgkv.Open(address, "bench")
				if err != nil {
					return err
				}
				page, err := exchange(db, n, round)
				if cursors[n] = page.End; errors.Join(err, db.Close()) != nil {
					return err
				}
				done.Add(1)
			}
			return nil
		})
		return float64(done.Load()) / time.Since(began).Seconds(), err
	}
	record := []byte(`"` + strings.Repeat("x", 300) + `"`)
	appends, appendErr := rate(func(db *pgkv.DB, n, round int) (feed.Page, error) {
		page, err := feed.Append(context.Background(), db, cursors[n], []feed.Entry{{Subject: fmt.Sprintf("m/%d-%d", n, round), Record: record}},
			func() (string, error) { return "bench", nil })
		if err == nil && !page.Appended {
			err = errors.New("an entry was not appended")
		}
		return page, err
	})
	polls, pollErr := rate(func(db *pgkv.DB, n, _ int) (feed.Page, error) { return feed.Read(context.Background(), db, cursors[n]) })
	if err := errors.Join(appendErr, pollErr); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nThe feed alone, from %d clients in one process, with a new connection each time: %.0f appends a second, or %.0f looks for news.\n", fleetClients, appends, polls)
	return nil
}
