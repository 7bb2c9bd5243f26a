package badgerkv

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/dgraph-io/ristretto/v2/z"
)

const (
	lastLevel = 6
	tableSize = 8 << 20 // a table is built in memory
	// levelRatio is how much larger than all above it a level must be to be left alone.
	levelRatio = 10
	// deletionBit is that of Badger's metadata which marks a key as deleted.
	deletionBit = 1
)

// merge replaces the upper levels of a closed database by one. It stands in for Badger's compaction, which takes no
// notice when a new table cannot be written, and deletes the old ones all the same (subcompact in levels.go, v4.9.6).
// Nothing changes until the manifest is replaced, and the next open deletes the tables that a kill has left unlisted.
func merge(dir string) (err error) {
	defer recoverDamage(&err)
	found, err := listFiles(dir)
	if err != nil {
		return err
	}
	live, err := found.liveTables()
	if err != nil {
		return err
	}
	var sizes [lastLevel + 1]int64
	for id, listed := range live {
		if found.tables[id] == nil {
			return damaged("%s is missing", table.IDToFilename(id))
		}
		sizes[listed.Level] += found.tables[id].Size()
	}
	room := int64(math.MaxInt64)
	if free, known := freeSpace(dir); known {
		room = int64(free) - neededSpace
	}
	m := merger{dir: dir, level: deepestWorthMerging(sizes, room)}
	m.isAll = m.level == lastLevel && len(found.logs) == 0
	for id := range found.tables {
		m.lastID = max(m.lastID, id)
	}
	for _, id := range slices.Sorted(maps.Keys(live)) {
		if live[id].Level <= m.level {
			m.old = append(m.old, id)
			delete(live, id)
		}
	}
	if err := m.writeTables(); err != nil {
		m.remove(m.made)
		return fmt.Errorf("the database's tables could not be merged, and stay as they are: %w", err)
	}
	for _, id := range m.made {
		live[id] = badger.TableManifest{Level: m.level}
	}
	syncFolder(dir)
	if err := writeManifest(dir, live); err != nil {
		return err // the next open deletes the tables of whichever manifest has lost
	}
	m.remove(m.old)
	return nil
}

// deepestWorthMerging rewrites a large level only for a tenth as much new data, and only if the disk has room for a copy.
func deepestWorthMerging(sizes [lastLevel + 1]int64, room int64) uint8 {
	level, above := uint8(1), sizes[0]+sizes[1]
	for ; level < lastLevel; level++ {
		next := sizes[level+1]
		if next > 0 && (next > max(tableSize, levelRatio*above) || above+next > room) {
			break
		}
		above += next
	}
	return level
}

// merger makes the tables of one level from the old ones, which are all of that level and those above it.
type merger struct {
	dir       string
	level     uint8
	isAll     bool // no other file holds a value
	lastID    uint64
	old, made []uint64
}

func (m *merger) writeTables() error {
	var inputs []y.Iterator
	var newest uint64
	for _, id := range m.old {
		input, err := openTable(table.NewFilename(id, m.dir))
		if err != nil {
			return err
		}
		defer input.Close(-1) //nolint:errcheck // nothing was written
		inputs, newest = append(inputs, input.NewIterator(table.NOCACHE)), max(newest, input.MaxVersion())
	}
	entries := table.NewMergeIterator(inputs, false)
	defer entries.Close()
	for entries.Rewind(); entries.Valid(); {
		if err := m.writeTable(entries, newest); err != nil {
			return err
		}
	}
	return nil
}

// writeTable takes the latest value of as many keys as fit in a table.
func (m *merger) writeTable(entries y.Iterator, newest uint64) error {
	builder := table.NewTableBuilder(tableOptions())
	defer builder.Close()
	var key []byte
	for entries.Valid() && !builder.ReachedCapacity() {
		key = append(key[:0], entries.Key()...)
		// A deletion goes once it has nothing left to hide. The newest stays, since versions go on from it.
		if value := entries.Value(); value.Meta&deletionBit == 0 || !m.isAll || y.ParseTs(key) == newest {
			builder.Add(key, value, 0)
		}
		for entries.Valid() && y.SameKey(entries.Key(), key) {
			entries.Next()
		}
	}
	if builder.Empty() {
		return nil
	}
	m.lastID++
	file, err := os.OpenFile(table.NewFilename(m.lastID, m.dir), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	m.made = append(m.made, m.lastID)
	_, err = file.Write(builder.Finish())
	return errors.Join(err, file.Sync(), file.Close())
}

func (m *merger) remove(unlisted []uint64) {
	for _, id := range unlisted {
		_ = os.Remove(table.NewFilename(id, m.dir)) // or else the next open does
	}
}

// openTable checks every block first, since a merge would give altered bytes a fresh checksum.
func openTable(path string) (*table.Table, error) {
	if _, err := checkTable(path, true); err != nil {
		return nil, err
	}
	mapped, err := z.OpenMmapFile(path, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	return table.OpenTable(mapped, tableOptions())
}

func tableOptions() table.Options {
	settings := engineOptions("")
	return table.Options{
		TableSize: tableSize, BlockSize: settings.BlockSize, BloomFalsePositive: settings.BloomFalsePositive, Compression: settings.Compression,
	}
}
