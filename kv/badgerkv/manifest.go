package badgerkv

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"google.golang.org/protobuf/proto"

	"worldmodel/internal/atomicfile"
)

// The sizes of what precedes a manifest's records, and of the length and checksum that precede each.
const manifestHeader, recordHeader = 8, 8

// writeManifest replaces the manifest of a closed database by one record. Each writer adds to that log and each open
// replays it; Badger would shorten it only after 10,000 writers, by when an open takes twice as long.
func writeManifest(dir string, live map[uint64]badger.TableManifest) error {
	path := filepath.Join(dir, badger.ManifestFilename)
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var set pb.ManifestChangeSet
	for _, id := range slices.Sorted(maps.Keys(live)) {
		set.Changes = append(set.Changes, &pb.ManifestChange{
			Id: id, Op: pb.ManifestChange_CREATE, Level: uint32(live[id].Level), KeyId: live[id].KeyID, Compression: uint32(live[id].Compression),
		})
	}
	changes, err := proto.Marshal(&set)
	if err != nil {
		return err
	}
	short := binary.BigEndian.AppendUint32(old[:manifestHeader], uint32(len(changes)))
	short = binary.BigEndian.AppendUint32(short, crc32.Checksum(changes, y.CastagnoliCrcTable))
	return atomicfile.Write(path, append(short, changes...), 0o600)
}

// unlistAbandoned takes back the manifest's last record if that lists a table which is not there. Badger deletes a new
// table when the record cannot be synced, but leaves the record. What the table was made from is still in place.
func unlistAbandoned(dir string) error {
	path := filepath.Join(dir, badger.ManifestFilename)
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var last []byte
	start := 0
	for at := manifestHeader; at+recordHeader <= len(data); at += recordHeader + len(last) {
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
