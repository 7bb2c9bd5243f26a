package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/backup"
	"worldmodel/internal/keys"
	"worldmodel/internal/learned"
	"worldmodel/kv"
	"worldmodel/kv/badgerkv"
)

// markKey holds the backup.Mark by which a journal's entries are chained to the database and to each other.
const markKey = "tally/backup"

// journaled is a writer's database. It collects what is committed, for the journal of the automatic backups.
type journaled struct {
	*badgerkv.DB
	turn       sync.Mutex
	from       string
	mark       backup.Mark
	isMarked   bool // the mark has been committed
	changes    []byte
	written    int64 // bytes, in changes or not
	hasGap     bool  // the changes are not all
	rewritten  bool
	maintained bool // so nothing waits for this writer
}

func newJournaled(engine *badgerkv.DB) (*journaled, error) {
	db := &journaled{DB: engine}
	return db, engine.View(context.Background(), func(tx kv.Reader) error {
		last, err := readMark(tx)
		db.from, db.mark = last.Step, backup.Mark{Store: cmp.Or(last.Store, backup.NewStep()), Step: backup.NewStep()}
		return err
	})
}

func readMark(tx kv.Reader) (mark backup.Mark, err error) {
	if err = getJSON(tx, markKey, &mark); err == nil && mark.Step == "" {
		if _, absent := tx.Get(keys.Format); !errors.Is(absent, kv.ErrNotFound) {
			mark.Step = backup.Unmarked
		}
	}
	return mark, err
}

// isDerived is true of the search index, which no backup holds.
func isDerived(key string) bool {
	return strings.HasPrefix(key, keys.Index) || strings.HasPrefix(key, keys.AnyOutdated)
}

func (db *journaled) Update(ctx context.Context, write func(kv.Writer) error) error {
	db.turn.Lock()
	defer db.turn.Unlock()
	tx, isComplete := &journaledTx{db: db, changes: db.changes, isMarked: db.isMarked}, false
	err := db.DB.Update(ctx, func(inner kv.Writer) error {
		tx.Writer = inner
		err := write(tx)
		isComplete = err == nil
		return err
	})
	if err == nil {
		db.changes, db.isMarked, db.written = tx.changes, tx.isMarked, db.written+tx.written
	}
	// A commit that failed may yet have reached the disk.
	if db.hasGap = db.hasGap || err != nil && isComplete || db.written > backup.MaxEntry; db.hasGap {
		db.changes = nil
	}
	return err
}

func (db *journaled) Rewrite(source kv.DB, ready func() error) error {
	db.rewritten = true
	if err := db.breakChain(); err != nil {
		return err
	}
	return db.DB.Rewrite(source, ready)
}

// breakChain moves the mark, so that even after a kill no later entry is taken to follow an earlier one.
func (db *journaled) breakChain() error {
	db.hasGap = true
	return db.Update(context.Background(), func(tx kv.Writer) error { return setJSON(tx, markKey, db.mark) })
}

type journaledTx struct {
	kv.Writer
	db       *journaled
	changes  []byte
	written  int64
	isMarked bool
}

func (tx *journaledTx) Set(key string, value []byte) error {
	if err := tx.Writer.Set(key, value); err != nil {
		return err
	}
	return tx.note(backup.Record{Kind: backup.Key, Name: key, Value: value})
}

func (tx *journaledTx) Delete(key string) error {
	if err := tx.Writer.Delete(key); err != nil || len(key) > kv.MaxKey {
		return err
	}
	return tx.note(backup.Record{Kind: backup.Deletion, Name: key})
}

func (tx *journaledTx) note(record backup.Record) error {
	if isDerived(record.Name) {
		return nil
	}
	if tx.written += int64(len(record.Name) + len(record.Value)); !tx.db.hasGap {
		tx.changes = record.AppendTo(tx.changes)
	}
	if tx.isMarked {
		return nil
	}
	tx.isMarked = true
	mark, _ := json.Marshal(tx.db.mark) // it is only text
	return tx.Set(markKey, mark)
}

// noteChanges fails no write. What the journal lacks shows as a gap, which makes a backup due.
func (w *Writer) noteChanges() {
	if !w.engine.isMarked {
		return
	}
	header, err := describe(w.engine, w.now())
	if err != nil {
		return
	}
	entry := backup.Entry{From: w.engine.from, Header: header, Changes: w.engine.changes}
	if w.engine.hasGap {
		entry.From, entry.Changes = header.Step, nil
	}
	_ = backup.ShelfOf(w.dir).Note(entry)
}

func describe(db kv.DB, now time.Time) (header backup.Header, err error) {
	var memories memoryTally
	var events eventTally
	err = db.View(context.Background(), func(tx kv.Reader) (err error) {
		header.Mark, err = readMark(tx)
		return errors.Join(err, getJSON(tx, keys.Format, &header.Format), getJSON(tx, keys.MemoryTally, &memories), getJSON(tx, keys.EventTally, &events),
			tx.Scan(kv.Range{Prefix: keys.Learned}, func(_ string, rule []byte) (bool, error) {
				if gjson.GetBytes(rule, "state").Str != string(learned.Ended) {
					header.Rules++
				}
				return true, nil
			}))
	})
	header.At, header.Memories, header.Operations, header.Events = now.UTC(), memories.Current, memories.Operations, events.Events
	return header, err
}
