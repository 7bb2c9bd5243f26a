//go:build !linux

package sysfile

import (
	"io/fs"
	"time"
)

// ChangeTime is when the file was last written.
func ChangeTime(info fs.FileInfo) time.Time { return info.ModTime() }
