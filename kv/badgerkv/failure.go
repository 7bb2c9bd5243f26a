package badgerkv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/table"
	"google.golang.org/protobuf/proto"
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

// unlistAbandoned takes back the manifest's last record if that lists a table which is not there. Badger deletes a new
// table when the record cannot be synced, but leaves the record. What the table was made from is still in place.
func unlistAbandoned(dir string) error {
	const fileHeader, recordHeader = 8, 8 // a record's is its length and its checksum
	path := filepath.Join(dir, badger.ManifestFilename)
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var last []byte
	start := 0
	for at := fileHeader; at+recordHeader <= len(data); at += recordHeader + len(last) {
		end := int64(at+recordHeader) + int64(binary.BigEndian.Uint32(data[at:]))
		if end > int64(len(data)) {
			return nil // it was cut short, and Badger passes over it
		}
		start, last = at, data[at+recordHeader:end]
	}
	var record pb.ManifestChangeSet
	if err := proto.Unmarshal(last, &record); err != nil {
		return err
	}
	isAbandoned := false
	for _, change := range record.Changes {
		switch isGone := isMissing(table.NewFilename(change.Id, dir)); {
		case change.Op == pb.ManifestChange_CREATE:
			isAbandoned = isAbandoned || isGone
		case isGone: // so the record took effect
			return nil
		}
	}
	if !isAbandoned {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(start)), file.Sync(), file.Close())
}
