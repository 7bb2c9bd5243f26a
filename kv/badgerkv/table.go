package badgerkv

import (
	"encoding/binary"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4/fb"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/dgraph-io/ristretto/v2/z"
	"google.golang.org/protobuf/proto"
)

// checkTable verifies a table's index and its last block, which Badger parses on a goroutine of its own where a panic
// cannot be caught, or else the whole of it. It returns the newest version of any key in the table.
func checkTable(path string, whole bool) (version uint64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil {
		return 0, err
	} else if info.Size() > 0 && info.Mode().IsRegular() {
		data, err := z.Mmap(file, false, info.Size())
		if err != nil {
			return 0, err
		}
		defer z.Munmap(data) //nolint:errcheck // nothing was written
		if version, ok := verifyTable(data, whole); ok {
			return version, nil
		}
	}
	return 0, damaged("%s fails its checksum", filepath.Base(path))
}

// A table is its blocks, its index and a checksum. A block is its entries and a checksum.
func verifyTable(data []byte, whole bool) (version uint64, ok bool) {
	data, sum := cutLast(data)
	blocks, encoded := cutLast(data)
	if !matches(encoded, sum) {
		return 0, false
	}
	index := fb.GetRootAsTableIndex(encoded, 0)
	for i := index.OffsetsLength() - 1; i >= 0; i-- {
		var place fb.BlockOffset
		index.Offsets(&place, i)
		end := int64(place.Offset()) + int64(place.Len())
		if end > int64(len(blocks)) || !matches(cutLast(blocks[place.Offset():end])) {
			return 0, false
		}
		if !whole {
			break
		}
	}
	return index.MaxVersion(), true
}

// cutLast splits off a part that is followed by its length. Both results are nil if there is no such part.
func cutLast(data []byte) (rest, part []byte) {
	end := int64(len(data)) - 4
	if end < 0 {
		return nil, nil
	}
	start := end - int64(binary.BigEndian.Uint32(data[end:]))
	if start < 0 {
		return nil, nil
	}
	return data[:start], data[start:end]
}

func matches(data, encodedSum []byte) bool {
	var sum pb.Checksum
	return len(data) > 0 && proto.Unmarshal(encodedSum, &sum) == nil && sum.Algo == pb.Checksum_CRC32C &&
		y.VerifyChecksum(data, &sum) == nil
}
