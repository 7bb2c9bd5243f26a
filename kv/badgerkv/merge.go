package badgerkv

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/dgraph-io/ristretto/v2/z"
)

const (
	// levelRatio is how much larger than all above it a level must be to be left alone.
	levelRatio = 10
	// deletionBit is that of Badger's metadata which marks a key as deleted.
	deletionBit = 1

	anySize = math.MaxInt64
)

// merge replaces the upper levels of a closed database by one, and takes in no lower level that would bring them over
// most bytes. It stands in for Badger's compaction, which takes no notice when a new table cannot be written, and deletes
// the old ones all the same (subcompact in levels.go, v4.9.6). Nothing changes until the manifest is replaced, and the
// next open deletes the tables that a kill or a failure has left unlisted.
func merge(dir string, most int64) (err error) {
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
	room := int64(anySize)
	if free, known := freeSpace(dir); known {
		room = int64(free) - neededSpace
	}
	if sizes[0] == 0 || sizes[0]+sizes[1] > room {
		return nil // unmerged tables are only slower
	}

	merged := &levelWriter{dir: dir, level: deepestWorthMerging(sizes, min(most, room)), lastID: slices.Max(slices.Collect(maps.Keys(found.tables)))}
	defer merged.release()
	var old []uint64
	for id, listed := range live {
		if listed.Level <= merged.level {
			old = append(old, id)
			delete(live, id)
		}
	}
	if err := copyLatest(merged, old, merged.level == lastLevel && len(found.logs) == 0); err != nil {
		removeUnlisted(dir, merged.made)
		return fmt.Errorf("the database's tables could not be merged, and stay as they are: %w", err)
	}
	if err := merged.list(live); err != nil {
		return err
	}
	removeUnlisted(dir, old)
	return nil
}

// deepestWorthMerging rewrites a large level only for a tenth as much new data, and only if there is room for a copy.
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

// copyLatest writes the latest value of each key in some tables. If no other file holds a value, a deletion has nothing
// left to hide, and goes. The newest stays even then, since versions go on from it.
func copyLatest(to *levelWriter, from []uint64, areAll bool) error {
	var inputs []y.Iterator
	var newest uint64
	for _, id := range from {
		input, err := openTable(table.NewFilename(id, to.dir))
		if err != nil {
			return err
		}
		defer input.Close(-1)
		inputs, newest = append(inputs, input.NewIterator(table.NOCACHE)), max(newest, input.MaxVersion())
	}
	entries := table.NewMergeIterator(inputs, false)
	defer entries.Close()
	var key []byte
	for entries.Rewind(); entries.Valid(); entries.Next() {
		if y.SameKey(entries.Key(), key) {
			continue
		}
		key = append(key[:0], entries.Key()...)
		if value := entries.Value(); value.Meta&deletionBit == 0 || !areAll || y.ParseTs(key) == newest {
			if err := to.add(key, value); err != nil {
				return err
			}
		}
	}
	return to.flush()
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

func removeUnlisted(dir string, ids []uint64) {
	for _, id := range ids {
		_ = os.Remove(table.NewFilename(id, dir)) // or else the next open does
	}
}
