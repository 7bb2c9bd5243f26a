//go:build unix

package spool

import (
	"errors"
	"os"
	"syscall"
)

// excludeWriters reports whether a renamed file will get no more records.
func excludeWriters(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

func isInUse(error) bool { return false }
