// Package sysfile reads files and looks up paths for the hook. It never waits on a pipe or a device, never reads past a limit,
// and on Unix it bypasses os.File, whose first use starts the runtime's poller.
package sysfile

import (
	"errors"
	"os"
)

// Reasons for which Read refuses a file that exists.
var (
	ErrTooLarge   = errors.New("file is too large")
	ErrNotRegular = errors.New("not a regular file")
)

// IsDir reports whether path is a folder or a link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Exists reports whether anything is at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// FolderSize returns the bytes of the entries directly in a folder. A missing folder is empty.
func FolderSize(dir string) (size int64) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}
