package pgkv

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"worldmodel/internal/pgtest"
	"worldmodel/kv"
	"worldmodel/kv/internal/contract"
)

func open(t *testing.T, address, space string) *DB {
	t.Helper()
	db, err := Open(address, space)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func count(tx kv.Writer) error {
	value, _ := tx.Get("n")
	n, _ := strconv.Atoi(string(value))
	return tx.Set("n", []byte(strconv.Itoa(n+1)))
}

func expectCount(t *testing.T, db kv.DB, want string) {
	t.Helper()
	if err := db.View(t.Context(), func(tx kv.Reader) error {
		got, err := tx.Get("n")
		if string(got) != want || (want == "") != errors.Is(err, kv.ErrNotFound) {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

func TestPostgreSQL(t *testing.T) {
	server := pgtest.New(t)

	t.Run("it keeps the contract", func(t *testing.T) {
		address := server.Database(t)
		contract.Run(t, func(t *testing.T) func() kv.DB {
			return func() kv.DB { return open(t, address, t.Name()) }
		})
	})

	t.Run("clients that all find no table make one, and take turns", func(t *testing.T) {
		address := server.Database(t)
		expectCount(t, open(t, address, "a"), "")
		var group sync.WaitGroup
		for range 8 {
			db := open(t, address, "a")
			group.Go(func() {
				if err := db.Update(t.Context(), count); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		expectCount(t, open(t, address, "a"), "8")
		expectCount(t, open(t, address, "a'; --"), "")
	})

	t.Run("a role that may only read is told so", func(t *testing.T) {
		address := server.Database(t)
		err := open(t, address, "a").Update(t.Context(), count)
		if _, grant := server.SQL(address, "CREATE ROLE guest LOGIN PASSWORD '"+pgtest.Password+"'; GRANT SELECT ON world_model_kv TO guest"); err != nil || grant != nil {
			t.Fatal(err, grant)
		}
		guest := open(t, strings.Replace(address, "team:", "guest:", 1), "a")
		if err := guest.Update(t.Context(), count); !errors.Is(err, kv.ErrReadOnly) {
			t.Errorf("got %v", err)
		}
		expectCount(t, guest, "1")
	})

	t.Run("a crash fails the update that it meets, and keeps the others", func(t *testing.T) {
		db := open(t, server.Database(t), "a")
		before := db.Update(t.Context(), count)
		during := db.Update(t.Context(), func(tx kv.Writer) error {
			defer server.Crash()
			return count(tx)
		})
		if err := errors.Join(before, server.Resume()); err != nil || during == nil {
			t.Fatal(err, during)
		}
		expectCount(t, db, "1")
	})

	t.Run("a writer that waits for the lock heeds its context", func(t *testing.T) {
		db := open(t, server.Database(t), "a")
		if err := db.Update(t.Context(), func(tx kv.Writer) error {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			if err := db.Update(ctx, count); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
			return count(tx)
		}); err != nil {
			t.Fatal(err)
		}
		expectCount(t, db, "1")
	})
}

func TestABadAddressIsNotRepeated(t *testing.T) {
	for _, address := range []string{"postgres://me:hun/ter2@db:x/app", "postgres://me:hunter2@db/app?sslmode=maybe", "postgres://me:hunter2%zz@db", "password=hunter2 '"} {
		if _, err := Open(address, "a"); err == nil || strings.Contains(err.Error(), "hun") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
