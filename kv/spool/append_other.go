//go:build !unix

package spool

import (
	"errors"
	"io/fs"
	"os"
)

// appendLine needs no lock: Windows does not let a drainer rename a file that a writer has open.
func appendLine(dir, path string, line []byte) error {
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil && info.Size() > maxFile {
		return errors.Join(errFull, file.Close())
	}
	_, err = file.Write(line)
	return errors.Join(err, file.Close())
}
