// Package spool is a queue on disk that many processes append to, without waiting, and one at a time drains.
package spool

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
)

const (
	currentName = "current"
	maxRecord   = 1 << 20
	// maxFile keeps a spool that nobody can drain from filling the disk.
	maxFile = 256 << 20
)

var (
	errBadRecord = errors.New("a record must be one line of at most 1 MiB")
	errFull      = errors.New("the spool is full, because nothing has drained it")
)

// Append adds a record, which is one line of at most 1 MiB, to the spool in dir. It makes dir if its parent exists;
// if not, the error matches fs.ErrNotExist. It waits neither for a lock nor for the disk.
func Append(dir string, record []byte) error {
	path := dir + string(filepath.Separator) + currentName
	record = bytes.TrimSuffix(record, []byte{'\n'})
	if len(record) > maxRecord || bytes.IndexByte(record, '\n') >= 0 {
		return &fs.PathError{Op: "append", Path: path, Err: errBadRecord}
	}
	// The first newline ends any fragment that a short write left.
	line := make([]byte, 0, len(record)+2)
	line = append(append(append(line, '\n'), record...), '\n')
	if err := appendLine(dir, path, line); err != nil {
		return &fs.PathError{Op: "append", Path: path, Err: err}
	}
	return nil
}
