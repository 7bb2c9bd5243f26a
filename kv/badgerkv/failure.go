package badgerkv

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/badger/v4"
)

// failures is Badger's logger, which alone hears of what goes wrong on its goroutines.
type failures struct {
	flush atomic.Pointer[error]
	stuck chan struct{} // closed once a call that has not ended since the failure is taken to wait for that flush
}

const stuckAfter = 3 * time.Second

func failuresOf(engine *badger.DB) *failures { return engine.Opts().Logger.(*failures) }

// Errorf ends the goroutine that has failed to make a table from a log. It would try again for ever, while Close waits
// for it with our lock held. The log stays, as after a kill.
func (f *failures) Errorf(format string, args ...any) {
	if strings.HasPrefix(format, "error flushing memtable") {
		f.flush.Store(new(fmt.Errorf("the system refused a write (%s). What was stored before it is kept", firstLine(fmt.Sprint(args...)))))
		time.AfterFunc(stuckAfter, func() { close(f.stuck) })
		runtime.Goexit()
	}
}

func (f *failures) Warningf(string, ...any) {}
func (f *failures) Infof(string, ...any)    {}
func (f *failures) Debugf(string, ...any)   {}

func (f *failures) err() error {
	if err := f.flush.Load(); err != nil {
		return *err
	}
	return nil
}
