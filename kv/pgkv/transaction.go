package pgkv

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"worldmodel/kv"
)

// A scan fetches pages, each larger than the last, since most want only a few rows and a visit may need the connection.
const (
	firstPage   = 64
	largestPage = 1024
)

const (
	getValue = "SELECT value FROM world_model_kv WHERE space = $1 AND key = $2"
	scanKeys = "SELECT key, value FROM world_model_kv WHERE space = $1 AND key >= $2 AND key < $3 ORDER BY key "
	setKeys  = "INSERT INTO world_model_kv SELECT $1, * FROM unnest($2::bytea[], $3::bytea[]) " +
		"ON CONFLICT (space, key) DO UPDATE SET value = excluded.value"
	deleteKeys = "DELETE FROM world_model_kv WHERE space = $1 AND key = ANY ($2::bytea[])"
)

// transaction holds writes back until a scan or the commit, and then sends them in one round trip.
type transaction struct {
	ctx     context.Context
	conn    *pgx.Conn
	space   string
	pending map[string][]byte // nil for a deletion
}

func (t *transaction) exec(statements string) error {
	return translate(t.conn.PgConn().Exec(t.ctx, statements).Close())
}

func (t *transaction) Get(key string) (value []byte, err error) {
	if value, changed := t.pending[key]; changed && value == nil {
		return nil, kv.ErrNotFound
	} else if changed {
		return bytes.Clone(value), nil
	}
	err = t.conn.QueryRow(t.ctx, getValue, t.space, []byte(key)).Scan(&value)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, kv.ErrNotFound
	}
	return value, translate(err)
}

type row struct{ Key, Value []byte }

func (t *transaction) Scan(keys kv.Range, visit func(string, []byte) (bool, error)) error {
	if err := t.flush(); err != nil {
		return err
	}
	low, high := bounds(keys)
	query := scanKeys + "LIMIT $4"
	if keys.Reverse {
		query = scanKeys + "DESC LIMIT $4"
	}
	for size := firstPage; ; size = min(4*size, largestPage) {
		rows, _ := t.conn.Query(t.ctx, query, t.space, []byte(low), []byte(high), size) // the rows carry the error
		page, err := pgx.CollectRows(rows, pgx.RowToStructByPos[row])
		if err != nil {
			return translate(err)
		}
		for _, r := range page {
			if more, err := visit(string(r.Key), r.Value); !more || err != nil {
				return err
			}
		}
		if len(page) < size {
			return nil
		} else if last := string(page[size-1].Key); keys.Reverse {
			high = last
		} else {
			low = last + "\x00"
		}
	}
}

// bounds returns the lowest key that a range may hold, and one above the highest.
func bounds(keys kv.Range) (low, high string) {
	low, high = keys.Prefix, keys.Prefix+strings.Repeat("\xff", kv.MaxKey+1)
	if keys.From != "" && keys.Reverse {
		return low, min(high, keys.From+"\x00")
	}
	return max(low, keys.From), high
}

func (t *transaction) Set(key string, value []byte) error {
	if len(key) > kv.MaxKey || len(value) > kv.MaxValue {
		return kv.ErrTooLarge
	}
	if value == nil {
		value = []byte{}
	}
	t.pending[key] = value
	return nil
}

func (t *transaction) Delete(key string) error {
	t.pending[key] = nil
	return nil
}

// flush sends the writes that were held back, and then some statements.
func (t *transaction) flush(then ...string) error {
	var set, values, deleted [][]byte
	for key, value := range t.pending {
		if value == nil {
			deleted = append(deleted, []byte(key))
		} else {
			set, values = append(set, []byte(key)), append(values, value)
		}
	}
	clear(t.pending)
	var batch pgx.Batch
	if len(set) > 0 {
		batch.Queue(setKeys, t.space, set, values)
	}
	if len(deleted) > 0 {
		batch.Queue(deleteKeys, t.space, deleted)
	}
	for _, statement := range then {
		batch.Queue(statement).Exec(notRolledBack)
	}
	if batch.Len() == 0 {
		return nil
	}
	return translate(t.conn.SendBatch(t.ctx, &batch).Close())
}

// notRolledBack is needed since the server answers the commit of a transaction in which a statement failed with no error.
func notRolledBack(done pgconn.CommandTag) error {
	if done.String() == "ROLLBACK" {
		return pgx.ErrTxCommitRollback
	}
	return nil
}
