//go:build unix

package sysfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"sync/atomic"
	"syscall"
)

// Read returns the content of a regular file of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	fd, size, err := openRegular(path, limit)
	if err != nil {
		return nil, err
	}
	defer closeQuietly(fd)
	return readAll(fd, size, path)
}

// leastMapped is the size from which mapping a file costs less than the fresh pages that a copy of it needs.
const leastMapped = 16 << 10

// mostMapped is more files than one hook reads. None is ever unmapped, so a server goes on with copies.
const mostMapped = 64

var mapped atomic.Int64

// View is Read for a file that is only ever replaced whole. The bytes must not be changed.
func View(path string, limit int64) ([]byte, error) {
	fd, size, err := openRegular(path, limit)
	if err != nil {
		return nil, err
	}
	defer closeQuietly(fd)
	if size >= leastMapped && mapped.Add(1) <= mostMapped {
		if data, err := syscall.Mmap(fd, 0, size, syscall.PROT_READ, syscall.MAP_PRIVATE); err == nil {
			return data, nil
		}
	}
	return readAll(fd, size, path)
}

// Append adds data to a file in one write, so that it is not mixed with another process's.
func Append(path string, data []byte) error {
	fd, err := open(path, syscall.O_WRONLY|syscall.O_APPEND|syscall.O_CREAT)
	if err != nil {
		return err
	}
	defer closeQuietly(fd)
	if n, err := syscall.Write(fd, data); err != nil || n < len(data) {
		return &fs.PathError{Op: "write", Path: path, Err: cmp.Or(err, io.ErrShortWrite)}
	}
	return nil
}

func readAll(fd, size int, path string) ([]byte, error) {
	data := make([]byte, size)
	for filled := 0; filled < size; {
		n, err := syscall.Read(fd, data[filled:])
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		case n == 0:
			return data[:filled], nil
		default:
			filled += n
		}
	}
	return data, nil
}

func openRegular(path string, limit int64) (fd, size int, err error) {
	fd, err = open(path, syscall.O_RDONLY)
	if err != nil {
		return 0, 0, err
	}
	var stat syscall.Stat_t
	switch err = syscall.Fstat(fd, &stat); {
	case err != nil:
	case stat.Mode&syscall.S_IFMT != syscall.S_IFREG:
		err = ErrNotRegular
	case stat.Size > limit:
		err = ErrTooLarge
	default:
		return fd, int(stat.Size), nil
	}
	closeQuietly(fd)
	return 0, 0, &fs.PathError{Op: "read", Path: path, Err: err}
}

func open(path string, flags int) (int, error) {
	for {
		fd, err := syscall.Open(path, flags|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0o600)
		if err == nil {
			return fd, nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return 0, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

func closeQuietly(fd int) { _ = syscall.Close(fd) }

// IsWritableDir reports whether this process may make files in the folder at path.
func IsWritableDir(path string) bool {
	const writeAndEnter = 0x2 | 0x1
	return syscall.Access(path+"/", writeAndEnter) == nil
}

// identity tells a file from another that was renamed over it with the same size and time.
func identity(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}
