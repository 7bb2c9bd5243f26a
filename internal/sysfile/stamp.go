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
)

// Stamp tells whether any of some files has changed, without reading them.
type Stamp struct {
	Bytes     []byte
	Found     bool // one of the files exists
	Unsettled bool // one was written just now, so a further write might leave Bytes the same
}

// Add takes the file at path into the stamp.
func (s *Stamp) Add(path string, now time.Time) {
	info, err := os.Stat(path)
	if err != nil {
		s.Bytes = append(s.Bytes, 0)
		return
	}
	changed := changeTime(info)
	s.Found, s.Bytes = true, append(s.Bytes, 1)
	for _, number := range [...]int64{info.Size(), info.ModTime().UnixNano(), changed.UnixNano(), int64(identity(info))} {
		s.Bytes = binary.AppendVarint(s.Bytes, number)
	}
	step := fineStep
	if changed.Nanosecond() == 0 {
		step = coarseStep
	}
	if now.Sub(changed).Abs() < step {
		s.Unsettled = true
	}
}
