package sysfile

import (
	"io/fs"
	"syscall"
	"time"
)

// ChangeTime moves with every write, also when a tool such as `cp -p` puts the old modification time back.
func ChangeTime(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctim.Unix())
	}
	return info.ModTime()
}
