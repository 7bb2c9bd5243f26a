package badgerkv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/dgraph-io/badger/v4"
)

// closeEngine gives up on a database whose folder has been deleted, or whose logs queue behind one that could not be
// flushed. Badger would try for ever.
func closeEngine(engine *badger.DB) error {
	began, closed := time.Now(), make(chan error, 1)
	go func() {
		var err error
		defer func() { closed <- err }()
		defer recoverDamage(&err)
		err = engine.Close()
		if failure := failuresOf(engine).err(); failure != nil {
			err = errors.Join(err, failure, unlistAbandoned(engine.Opts().Dir))
		}
	}()
	for {
		select {
		case err := <-closed:
			return err
		case <-time.After(100 * time.Millisecond):
			if failure := failuresOf(engine).err(); failure != nil && time.Since(began) > stuckAfter {
				return failure
			}
			if _, err := os.Stat(engine.Opts().Dir); errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("the database was deleted while it was open: %w", err)
			}
		}
	}
}
