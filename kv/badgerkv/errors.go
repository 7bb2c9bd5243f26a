package badgerkv

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"worldmodel/internal/sysfile"
	"worldmodel/kv"
)

var errNoRoom = errors.New("the disk is nearly full")

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", kv.ErrDamaged, fmt.Sprintf(format, args...))
}

// recoverDamage is deferred around calls into Badger, which panics on files that it cannot parse.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = asOpenError(fmt.Errorf("%v", cause), sysfile.Host)
	}
}

func isForbidden(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

func asWriteError(err error) error {
	if isForbidden(err) {
		return fmt.Errorf("%w: %w", kv.ErrReadOnly, err)
	}
	return err
}

// asOpenError tells a fault of the machine from one of the files. Badger keeps only the text of a cause.
func asOpenError(err error, system sysfile.System) error {
	for _, cause := range append(system.Refusals(), syscall.EIO) {
		if strings.Contains(err.Error(), cause.Error()) {
			return refusal(cause)
		}
	}
	return damaged("%s", firstLine(err.Error()))
}

func refusal(cause error) error {
	return asWriteError(fmt.Errorf("the system would not let the database open: %w", cause))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
