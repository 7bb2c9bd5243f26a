//go:build !unix

package sysfile

import (
	"io/fs"
	"os"
)

// Read returns the content of a regular file of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	case info.Size() > limit:
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return os.ReadFile(path)
}

// IsWritableDir reports whether path is a folder. Whether it takes files shows only when one is written.
func IsWritableDir(path string) bool { return IsDir(path) }

func identity(fs.FileInfo) uint64 { return 0 }
