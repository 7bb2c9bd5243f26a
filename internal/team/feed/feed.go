// Package feed is what a team's database holds: every version of a memory or a rule that a clone has sent, in one order.
// A version that has been replaced is emptied, but keeps its place. docs/teams.md describes the format.
package feed

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"worldmodel/kv"
)

// format is raised when an entry or its record gains a field, since an older release would drop that.
const format = 1

const (
	prefix       = "feed/"
	numberDigits = 16
	pageEntries  = 4000
	pageBytes    = 4 << 20
)

// The most that one Append takes. MaxBytes leaves room for the entry that passes it.
const (
	MaxEntries = kv.MaxWrites / 4
	MaxBytes   = kv.MaxWriteBytes - 200<<10
)

// Errors to be matched with errors.Is.
var (
	ErrForked      = errors.New("the team's database no longer holds what this clone last read")
	ErrNewerFormat = errors.New("a teammate uses a newer world-model; upgrade this one")
)

// Place is where an entry stands: its number, then a random part. That tells it from one which got the same number in
// another database, or after this one was restored from a dump. "" is before the first.
type Place string

func (p Place) next(random string) Place {
	number, _ := strconv.ParseUint(string(p[:min(len(p), numberDigits)]), 16, 64) // 0 for ""
	return Place(fmt.Sprintf("%0*x-%s", numberDigits, number+1, random))
}

// Gone says why an entry has no record.
type Gone string

// The reasons.
const (
	Removed Gone = "removed" // its making was undone
	Purged  Gone = "purged"
)

// Entry is one version of a memory or a rule.
type Entry struct {
	Format   int             `json:"format"`
	Subject  string          `json:"subject"`       // "m/" or "r/", and the id
	Key      string          `json:"key,omitempty"` // a hash of what a current memory gives a value for
	Revision uint64          `json:"revision"`
	At       time.Time       `json:"at"`
	Sender   string          `json:"sender"` // random, so that a clone knows an entry whose commit it never heard of
	Change   uint64          `json:"change"` // how many changes the sender's ledger had
	Gone     Gone            `json:"gone,omitempty"`
	Record   json.RawMessage `json:"record,omitempty"`

	Place    Place `json:"-"`
	Replaces Place `json:"-"` // the version that Append is to empty
}

// Size is about what an entry takes in a transaction.
func (e Entry) Size() int { return len(e.Record) + len(e.Subject) + 300 }

// Page is the entries that follow a place. One that cannot be read has only its Place.
type Page struct {
	Entries  []Entry
	End      Place // of the last, which may be an emptied one
	More     bool
	Appended bool // it ends with the entries that Append was given
}

// Read returns the next page, or ErrForked.
func Read(ctx context.Context, db kv.DB, after Place) (page Page, err error) {
	err = db.View(ctx, func(tx kv.Reader) (err error) {
		page, err = read(tx, after)
		return err
	})
	return page, err
}

func read(tx kv.Reader, after Place) (Page, error) {
	page, isJoined, size := Page{End: after}, after == "", 0
	err := tx.Scan(kv.Range{Prefix: prefix, From: prefix + string(after)}, func(key string, value []byte) (bool, error) {
		place := Place(strings.TrimPrefix(key, prefix))
		if !isJoined {
			isJoined = place == after
			return isJoined, nil
		}
		if page.More = len(page.Entries) >= pageEntries || size >= pageBytes; page.More {
			return false, nil
		}
		if page.End, size = place, size+len(key)+len(value); len(value) == 0 {
			return true, nil
		}
		entry, err := decode(value)
		entry.Place = place
		page.Entries = append(page.Entries, entry)
		return true, err
	})
	if err == nil && !isJoined {
		err = ErrForked
	}
	return page, err
}

func decode(value []byte) (entry Entry, err error) {
	err = json.Unmarshal(value, &entry)
	switch {
	case entry.Format > format:
		return Entry{}, ErrNewerFormat
	case err != nil || entry.Format < 1:
		return Entry{}, nil
	}
	return entry, nil
}

// Append is Read, which then adds entries, all or none. It adds none if the sender has more to read, or if an entry that
// it has not seen has the subject or the key of one of them: it must take that in first. So nothing is overwritten unseen,
// and what is sent again after a broken connection is not added twice. Sign gives the sender, once they are to be added.
func Append(ctx context.Context, db kv.DB, after Place, entries []Entry, sign func() (string, error)) (page Page, err error) {
	err = db.Update(ctx, func(tx kv.Writer) (err error) {
		if page, err = read(tx, after); err != nil || page.More || clashes(page.Entries, entries) {
			return err
		}
		sender, err := sign()
		if err != nil {
			return err
		}
		var random [6]byte
		_, _ = rand.Read(random[:]) // it never fails
		for _, entry := range entries {
			entry.Format, entry.Sender, entry.Place = format, sender, page.End.next(hex.EncodeToString(random[:]))
			if err := put(tx, entry); err != nil {
				return err
			}
			page.Entries, page.End = append(page.Entries, entry), entry.Place
		}
		page.Appended = true
		return nil
	})
	return page, err
}

func put(tx kv.Writer, entry Entry) error {
	var value bytes.Buffer
	encoder := json.NewEncoder(&value)
	encoder.SetEscapeHTML(false) // which could make a record six times as long
	err := encoder.Encode(entry)
	if err == nil && entry.Replaces != "" {
		err = tx.Set(prefix+string(entry.Replaces), nil)
	}
	return errors.Join(err, tx.Set(prefix+string(entry.Place), bytes.TrimSpace(value.Bytes())))
}

func clashes(unseen, own []Entry) bool {
	subjects, keys := map[string]bool{}, map[string]bool{}
	for _, entry := range unseen {
		subjects[entry.Subject], keys[entry.Key] = true, true
	}
	for _, entry := range own {
		if subjects[entry.Subject] || entry.Key != "" && keys[entry.Key] {
			return true
		}
	}
	return false
}
