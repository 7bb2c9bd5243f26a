package backup

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"worldmodel/kv"
)

// Kind says what a record is.
type Kind byte

// The kinds. Only a journal has deletions, and only a backup has files.
const (
	end Kind = iota
	Key
	File
	Deletion
)

// MaxFile is the size of the largest file that a backup can hold.
const MaxFile = 16 << 20

// Record is a key of the database or a small file of the store.
type Record struct {
	Kind  Kind
	Name  string
	Value []byte
}

// Records visits records in order until visit fails. Visit may not keep a value.
type Records func(visit func(Record) error) error

// AppendTo encodes the record: its kind, and then its name and its value, each after its length.
func (r Record) AppendTo(data []byte) []byte {
	data = append(binary.AppendUvarint(append(data, byte(r.Kind)), uint64(len(r.Name))), r.Name...)
	return append(binary.AppendUvarint(data, uint64(len(r.Value))), r.Value...)
}

type recordReader struct {
	in     *bufio.Reader
	buffer []byte
}

func (r *recordReader) next() (Record, error) {
	first, err := r.in.ReadByte()
	record, limit := Record{Kind: Kind(first)}, uint64(kv.MaxValue)
	switch {
	case err != nil, record.Kind == end:
		return record, err
	case record.Kind > Deletion:
		return record, errors.New("a record is of no known kind")
	case record.Kind == File:
		limit = MaxFile
	}
	name, err := r.field(kv.MaxKey)
	if record.Name = string(name); err == nil {
		record.Value, err = r.field(limit)
	}
	return record, err
}

func (r *recordReader) field(limit uint64) ([]byte, error) {
	size, err := binary.ReadUvarint(r.in)
	if err != nil {
		return nil, err
	} else if size > limit {
		return nil, errors.New("a record is too long")
	}
	r.buffer = slices.Grow(r.buffer[:0], int(size))[:size]
	_, err = io.ReadFull(r.in, r.buffer)
	return r.buffer, err
}
