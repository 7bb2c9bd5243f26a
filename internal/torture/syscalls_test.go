//go:build linux && amd64

package torture

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// step is a system call that changes a file, or makes a change last.
type step struct {
	name, path string
	needsRoom  bool
}

// stepIn reports whether the call is a step in a folder. Badger writes through memory maps, and calls msync after each write.
func (c systemCall) stepIn(dir string) (step, bool) {
	var s step
	switch c.regs.Orig_rax {
	case unix.SYS_OPENAT:
		if c.regs.Rdx&(unix.O_CREAT|unix.O_TRUNC) != 0 {
			s = step{"create", c.pathAt(), true}
			_, err := os.Lstat(s.path)
			s.needsRoom = err != nil
		}
	case unix.SYS_MKDIRAT:
		s = step{"mkdir", c.pathAt(), true}
	case unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2:
		s = step{"rename", c.pathAt(), false}
	case unix.SYS_LINKAT:
		s = step{"link", c.pathAt(), true}
	case unix.SYS_UNLINKAT:
		s = step{"unlink", c.pathAt(), false}
	case unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_WRITEV:
		s = step{"write", c.openFile(), true}
	case unix.SYS_FTRUNCATE, unix.SYS_FALLOCATE:
		s = step{"truncate", c.openFile(), false}
	case unix.SYS_FSYNC, unix.SYS_FDATASYNC:
		s = step{"sync", c.openFile(), true}
	case unix.SYS_MSYNC:
		s = step{"msync", c.mappedFile(), true}
	}
	name, inside := strings.CutPrefix(s.path, dir)
	s.path = name
	return s, inside
}

func (c systemCall) openFile() string {
	path, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", c.thread, int32(c.regs.Rdi)))
	return path
}

func (c systemCall) pathAt() string {
	var text []byte
	for at := c.regs.Rsi; !strings.Contains(string(text), "\x00"); at += 8 {
		text = binary.LittleEndian.AppendUint64(text, word(c.thread, at))
	}
	path, _, _ := strings.Cut(string(text), "\x00")
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.openFile(), path)
}

func (c systemCall) mappedFile() string {
	mappings, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", c.thread))
	for line := range strings.Lines(string(mappings)) {
		start, _, _ := strings.Cut(line, "-")
		_, path, isFile := strings.Cut(line, "/")
		if address, _ := strconv.ParseUint(start, 16, 64); address == c.regs.Rdi && isFile {
			return "/" + strings.TrimSpace(path)
		}
	}
	return ""
}
