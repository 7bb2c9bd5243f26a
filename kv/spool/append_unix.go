//go:build unix

package spool

import (
	"errors"
	"io"
	"syscall"
)

// maxAttempts is far more than the drains that can overtake one writer.
const maxAttempts = 16

var errNotRegular = errors.New("not a regular file")

// appendLine bypasses os.File, whose first use starts the runtime's poller.
func appendLine(dir, path string, line []byte) error {
	for attempt := 1; ; attempt++ {
		fd, err := openCurrent(dir, path)
		if err != nil {
			return err
		}
		ours, err := claim(fd, path)
		// A drainer locks only files that it has renamed, so a lock that lasts is a stranger's and protects nothing.
		done := err != nil || ours || attempt == maxAttempts
		if done && err == nil {
			err = writeOnce(fd, line)
		}
		_ = syscall.Close(fd)
		if done {
			return err
		}
	}
}

func openCurrent(dir, path string) (int, error) {
	const flags = syscall.O_WRONLY | syscall.O_APPEND | syscall.O_CREAT | syscall.O_CLOEXEC | syscall.O_NONBLOCK
	for made := false; ; {
		fd, err := syscall.Open(path, flags, 0o600)
		switch {
		case errors.Is(err, syscall.EINTR):
		case errors.Is(err, syscall.ENOENT) && !made:
			made = true
			if err := syscall.Mkdir(dir, 0o700); err != nil && !errors.Is(err, syscall.EEXIST) {
				return 0, err
			}
		default:
			return fd, err
		}
	}
}

// claim takes a shared lock, and reports whether the file is still the one at path, which a drainer must then wait for.
func claim(fd int, path string) (bool, error) {
	lockErr := syscall.Flock(fd, syscall.LOCK_SH|syscall.LOCK_NB)
	var opened, named syscall.Stat_t
	switch err := syscall.Fstat(fd, &opened); {
	case err != nil:
		return false, err
	case opened.Mode&syscall.S_IFMT != syscall.S_IFREG:
		return false, errNotRegular
	case opened.Size > maxFile:
		return false, errFull
	case errors.Is(lockErr, syscall.EWOULDBLOCK):
		return false, nil
	}
	return syscall.Stat(path, &named) == nil && named.Ino == opened.Ino && named.Dev == opened.Dev, nil
}

// writeOnce never resumes a short write, since another writer's record may already follow it.
func writeOnce(fd int, line []byte) error {
	for {
		n, err := syscall.Write(fd, line)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err == nil && n < len(line):
			return io.ErrShortWrite
		default:
			return err
		}
	}
}
