// Package pgkv keeps a kv.DB in PostgreSQL, as the rows of one space in the table world_model_kv.
// It keeps no state in a session, so it also works through a pool that lends a connection for each transaction.
package pgkv

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"worldmodel/internal/fingerprint"
	"worldmodel/kv"
)

const (
	connectTimeout = 10 * time.Second

	createTable = `CREATE TABLE IF NOT EXISTS world_model_kv (
	space text COLLATE "C" NOT NULL, key bytea NOT NULL, value bytea NOT NULL, PRIMARY KEY (space, key))`
	// probe fails at once if there is no table, and fixes what a view sees.
	probe     = "SELECT FROM world_model_kv LIMIT 0"
	beginView = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; " + probe
	// The server drops a writer that falls silent, such as a laptop whose lid was closed, since all others wait for its lock.
	beginLocked = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '10s'; " +
		"SET LOCAL lock_timeout = '20s'; SELECT pg_advisory_xact_lock(%d); "
)

// DB is a kv.DB. A transaction's context bounds all of its waits for the server. If Update fails while it commits, as when
// the connection breaks, either all of its changes were made or none.
type DB struct {
	pool  *pgxpool.Pool
	space string
}

// Open takes an address as libpq does, with its environment variables and password file. It connects only for a
// transaction, and the first Update makes the table. Spaces share no key and no lock.
func Open(address, space string) (*DB, error) {
	settings, err := pgxpool.ParseConfig(address)
	if err != nil {
		return nil, asAddressError(err)
	}
	settings.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeExec
	if settings.ConnConfig.ConnectTimeout == 0 {
		settings.ConnConfig.ConnectTimeout = connectTimeout
	}
	if settings.ConnConfig.RuntimeParams["application_name"] == "" {
		settings.ConnConfig.RuntimeParams["application_name"] = "world-model"
	}
	pool, err := pgxpool.NewWithConfig(context.Background(), settings)
	if err != nil {
		return nil, err
	}
	return &DB{pool, space}, nil
}

// View implements kv.DB.
func (db *DB) View(ctx context.Context, read func(kv.Reader) error) error {
	return db.transact(ctx, func(tx *transaction) error {
		if err := tx.exec(beginView); isMissingTable(err) {
			return read(nothing{})
		} else if err != nil {
			return err
		}
		return read(tx)
	})
}

// Update implements kv.DB.
func (db *DB) Update(ctx context.Context, write func(kv.Writer) error) error {
	return db.transact(ctx, func(tx *transaction) error {
		begin := locking("space", db.space) + probe
		err := tx.exec(begin)
		if isMissingTable(err) {
			if err = tx.exec("ROLLBACK; " + locking("table") + createTable + "; COMMIT"); err == nil {
				err = tx.exec(begin)
			}
		}
		if err == nil {
			err = write(tx)
		}
		if err != nil {
			return err
		}
		return tx.flush("COMMIT")
	})
}

func locking(name ...string) string {
	return fmt.Sprintf(beginLocked, fingerprint.Sum(append(name, "world-model")...)>>1)
}

func (db *DB) transact(ctx context.Context, run func(*transaction) error) error {
	conn, err := db.pool.Acquire(ctx)
	if err != nil {
		return translate(err)
	}
	defer conn.Release() // which closes a connection that is still in a transaction
	tx := &transaction{ctx: ctx, conn: conn.Conn(), space: db.space, pending: map[string][]byte{}}
	err = run(tx)
	const idle = 'I'
	if conn.Conn().PgConn().TxStatus() != idle {
		_ = tx.exec("ROLLBACK") // so does the end of the connection
	}
	return err
}

// Close implements kv.DB.
func (db *DB) Close() error {
	db.pool.Close()
	return nil
}

// nothing is what a view sees before the table is made.
type nothing struct{}

func (nothing) Get(string) ([]byte, error) { return nil, kv.ErrNotFound }

func (nothing) Scan(kv.Range, func(string, []byte) (bool, error)) error { return nil }
