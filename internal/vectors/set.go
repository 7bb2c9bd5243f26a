// Package vectors keeps the memories' embeddings in two flat files beside the database, whose merges they would slow.
// Each file has a slot for each memory's number, which begins with a stamp of the model and the text.
// They are changed only while the store is open, so that a purge is never overtaken.
package vectors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

const (
	stampSize = 8
	// maxText, in bytes, fits the 512 tokens that small models read, for most prose.
	maxText = 1500
)

// Excerpt is as much of a text as is embedded.
func Excerpt(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxText)], "") }

// Set is one model's vectors. Close it.
type Set struct {
	Model string `json:"model"`
	// Probe is the model's vector for a fixed sentence, by which it is known again.
	Probe Vector `json:"probe"`
	// The memories up to the number Last have been seen to, as they were after the operation with the number Operation.
	Last      uint64 `json:"last"`
	Operation uint64 `json:"operation"`

	dir           string
	signs, values slots
}

type slots struct {
	*os.File
	size int
}

func (f slots) read(number uint64, slot []byte) (stamp uint64) {
	if _, err := f.ReadAt(slot, int64(number)*int64(f.size)); err != nil {
		return 0
	}
	return binary.LittleEndian.Uint64(slot)
}

func (f slots) write(number, stamp uint64, content []byte) error {
	slot := make([]byte, f.size)
	binary.LittleEndian.PutUint64(slot, stamp)
	copy(slot[stampSize:], content)
	_, err := f.WriteAt(slot, int64(number)*int64(f.size))
	return err
}

// Open returns a store's vectors, or nil if it has none that can be used. The flag is os.O_RDONLY or os.O_RDWR.
func Open(store project.Store, flag int) *Set {
	s := &Set{dir: store.Vectors()}
	data, err := sysfile.Read(s.stateFile(), 2*maxSize)
	if err != nil || json.Unmarshal(data, s) != nil || len(s.Probe) == 0 || s.open(flag) != nil {
		return nil
	}
	return s
}

// Create makes an empty set in place of any other.
func Create(store project.Store, model string, probe Vector) (*Set, error) {
	s := &Set{Model: model, Probe: probe, dir: store.Vectors()}
	if err := errors.Join(os.RemoveAll(s.dir), os.Mkdir(s.dir, 0o700), s.open(os.O_RDWR|os.O_CREATE), s.Save()); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Set) stateFile() string { return filepath.Join(s.dir, "state.json") }

func (s *Set) open(flag int) error {
	signs, err := os.OpenFile(filepath.Join(s.dir, "signs"), flag, 0o600)
	values, otherErr := os.OpenFile(filepath.Join(s.dir, "values"), flag, 0o600)
	s.signs, s.values = slots{signs, stampSize + signsSize(len(s.Probe))}, slots{values, stampSize + len(s.Probe)}
	if err = errors.Join(err, otherErr); err != nil {
		s.Close()
	}
	return err
}

// Close may be called on nil.
func (s *Set) Close() {
	if s != nil {
		_, _ = s.signs.Close(), s.values.Close() // Save has synced what matters
	}
}

// Save records Last and Operation, once the vectors that they vouch for are on disk.
func (s *Set) Save() error {
	if err := errors.Join(s.values.Sync(), s.signs.Sync()); err != nil {
		return err
	}
	data, _ := json.Marshal(s) // it is only text and numbers
	return atomicfile.WriteCache(s.stateFile(), data)
}

// stamp is never 0, which marks an empty slot.
func (s *Set) stamp(m memory.Memory) uint64 {
	return fingerprint.Sum(s.Model, Excerpt(m.Searchable())) | 1
}

// Has reports whether there is a vector for the memory as it now reads.
func (s *Set) Has(row memory.Row) bool {
	slot, stamp := make([]byte, max(s.signs.size, s.values.size)), s.stamp(row.Memory)
	return s.signs.read(row.Number, slot[:s.signs.size]) == stamp && s.values.read(row.Number, slot[:s.values.size]) == stamp
}

// Put stores a memory's vector, which has the size of the probe.
func (s *Set) Put(row memory.Row, v Vector) error {
	stamp := s.stamp(row.Memory)
	return errors.Join(s.values.write(row.Number, stamp, v), s.signs.write(row.Number, stamp, v.signs()))
}

// Prune overwrites every vector but those of the rows that each visits, as they now read.
func Prune(store project.Store, each func(visit func(memory.Row) error) error) error {
	s := Open(store, os.O_RDWR)
	if s == nil {
		return os.RemoveAll(store.Vectors())
	}
	defer s.Close()
	kept := map[uint64]bool{}
	err := each(func(row memory.Row) error {
		kept[row.Number] = s.Has(row)
		return nil
	})
	for _, file := range []slots{s.values, s.signs} {
		var info fs.FileInfo
		if err == nil {
			info, err = file.Stat()
		}
		for number := uint64(0); err == nil && int64(number)*int64(file.size) < info.Size(); number++ {
			if !kept[number] {
				err = file.write(number, 0, nil)
			}
		}
	}
	return errors.Join(err, s.Save())
}
