// Package snapshot keeps a checksummed file that one process publishes and many read without a lock.
// A snapshot is only ever a copy: whoever finds it missing or damaged has it made again.
package snapshot

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io/fs"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/sysfile"
)

const (
	magic      = "WMS1"
	headerSize = len(magic) + 4
	maxSize    = 256 << 20
)

// ErrDamaged marks a file that is not what Write left.
var ErrDamaged = errors.New("snapshot is damaged")

// Write publishes payload at path. A reader gets the whole of either the old payload or the new.
func Write(path string, payload []byte) error {
	header := binary.LittleEndian.AppendUint32([]byte(magic), crc32.ChecksumIEEE(payload))
	return atomicfile.WriteCache(path, append(header, payload...))
}

// Read returns the payload last published at path, which the caller must not change.
// A large one stays mapped until the process ends. The error matches fs.ErrNotExist if there is none.
func Read(path string) ([]byte, error) {
	data, err := sysfile.View(path, maxSize)
	if err != nil {
		return nil, err
	}
	if len(data) < headerSize || !bytes.HasPrefix(data, []byte(magic)) ||
		binary.LittleEndian.Uint32(data[len(magic):]) != crc32.ChecksumIEEE(data[headerSize:]) {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrDamaged}
	}
	return data[headerSize:], nil
}

// WriteJSON publishes a value as JSON.
func WriteJSON(path string, value any) error {
	payload, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return Write(path, payload)
}

// ReadJSON returns the value that WriteJSON published. With an error, which is as from Read, it returns the zero value.
func ReadJSON[T any](path string) (value T, err error) {
	payload, err := Read(path)
	if err != nil {
		return value, err
	}
	var decoded T
	if err := json.Unmarshal(payload, &decoded); err != nil {
		return value, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return decoded, nil
}
