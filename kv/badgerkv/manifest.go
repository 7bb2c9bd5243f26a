package badgerkv

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/y"
	"google.golang.org/protobuf/proto"

	"worldmodel/internal/atomicfile"
)

const manifestMagicSize = 8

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
	short := binary.BigEndian.AppendUint32(old[:manifestMagicSize], uint32(len(changes)))
	short = binary.BigEndian.AppendUint32(short, crc32.Checksum(changes, y.CastagnoliCrcTable))
	return atomicfile.Write(path, append(short, changes...), 0o600)
}
