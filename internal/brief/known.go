package brief

import (
	"encoding/binary"

	"worldmodel/internal/fingerprint"
)

// Known is the set of lines that a model has been given, or been told where to find, as a run of hashes.
type Known []byte

const hashSize = 8

func (k Known) set() map[uint64]bool {
	set := make(map[uint64]bool, len(k)/hashSize)
	for ; len(k) >= hashSize; k = k[hashSize:] {
		set[binary.LittleEndian.Uint64(k)] = true
	}
	return set
}

// News returns the lines that are not yet known, and adds them.
func (k *Known) News(lines []Line) []Line {
	set := k.set()
	var news []Line
	for _, line := range lines {
		if hash := fingerprint.Sum(line.ID, line.Text); !set[hash] {
			set[hash] = true
			*k = binary.LittleEndian.AppendUint64(*k, hash)
			news = append(news, line)
		}
	}
	return news
}
