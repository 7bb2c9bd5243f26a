package badgerkv

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"

	"worldmodel/internal/atomicfile"
)

const (
	lastLevel = 6
	tableSize = 8 << 20 // a table is built in memory
	// writeSize is small, since Linux caches a large write in large pages, and a reader then maps megabytes for each block.
	writeSize = 64 << 10
)

// levelWriter makes the tables of one level of a closed database, from keys that ascend.
type levelWriter struct {
	dir     string
	level   uint8
	lastID  uint64
	made    []uint64
	builder *table.Builder
}

func (w *levelWriter) add(key []byte, value y.ValueStruct) error {
	if w.builder == nil {
		w.builder = table.NewTableBuilder(tableOptions())
	}
	if w.builder.Add(key, value, 0); w.builder.ReachedCapacity() {
		return w.flush()
	}
	return nil
}

func (w *levelWriter) flush() error {
	if w.builder == nil {
		return nil
	}
	defer w.release()
	if err := checkRoom(w.dir); err != nil {
		return err
	}
	w.lastID++
	file, err := os.OpenFile(table.NewFilename(w.lastID, w.dir), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	w.made = append(w.made, w.lastID)
	for piece := range slices.Chunk(w.builder.Finish(), writeSize) {
		if _, err = file.Write(piece); err != nil {
			break
		}
	}
	return errors.Join(err, file.Sync(), file.Close())
}

func (w *levelWriter) release() {
	if w.builder != nil {
		w.builder.Close()
		w.builder = nil
	}
}

// list makes the flushed tables, and the others given, the database's content. If it fails, that may be the old or the new.
func (w *levelWriter) list(others map[uint64]badger.TableManifest) error {
	for _, id := range w.made {
		others[id] = badger.TableManifest{Level: w.level}
	}
	if err := atomicfile.SyncFolder(w.dir); err != nil {
		return err
	}
	if err := writeManifest(w.dir, others); err != nil {
		return err
	}
	return atomicfile.SyncFolder(w.dir)
}

// checkRoom is asked before each table, since a backup does not say how much room it takes.
func checkRoom(dir string) error {
	if free, known := freeSpace(dir); known && free < neededSpace {
		return fmt.Errorf("the disk has less than %d MiB free; make room on it", neededSpace>>20)
	}
	return nil
}

func tableOptions() table.Options {
	settings := engineOptions("")
	return table.Options{
		TableSize: tableSize, BlockSize: settings.BlockSize, BloomFalsePositive: settings.BloomFalsePositive, Compression: settings.Compression,
	}
}
