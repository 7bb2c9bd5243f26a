package sysfile

import (
	"encoding/binary"
	"os"
	"time"
)

// A file system's clock moves in steps, and two writes within one step leave the same time.
const (
	fineStep   = 20 * time.Millisecond
	coarseStep = 2 * time.Second
	// A time further ahead than a process runs is from a wrong clock, and not from a write that was made meanwhile.
	longestRun = 10 * time.Second
)

// Stamp tells whether any of some files has changed, without reading them.
type Stamp struct {
	Bytes     []byte
	Unsettled bool // one was written just before now, or since, so a further write might leave Bytes the same
}

// Add takes the file at path into the stamp, and reports whether there is one.
func (s *Stamp) Add(path string, now time.Time) bool {
	if path == "" {
		return false
	}
	info, err := os.Stat(path)
	if err != nil {
		s.Bytes = append(s.Bytes, 0)
		return false
	}
	changed := ChangeTime(info)
	s.Bytes = append(s.Bytes, 1)
	for _, number := range [...]int64{info.Size(), info.ModTime().UnixNano(), changed.UnixNano(), int64(identity(info))} {
		s.Bytes = binary.AppendVarint(s.Bytes, number)
	}
	step := fineStep
	if changed.Nanosecond() == 0 {
		step = coarseStep
	}
	if age := now.Sub(changed); age < step && age > -longestRun {
		s.Unsettled = true
	}
	return true
}
