//go:build !unix

package spool

import (
	"errors"
	"os"
	"syscall"
)

// excludeWriters has nothing to do, since the file could not have been renamed under a writer.
func excludeWriters(*os.File) bool { return true }

func isInUse(err error) bool {
	const sharingViolation = syscall.Errno(32)
	return errors.Is(err, sharingViolation)
}
