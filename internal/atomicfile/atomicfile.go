// Package atomicfile replaces a file so that a reader, or a crash, finds all of the old content or all of the new.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"worldmodel/internal/sysfile"
)

// maxLinks ends a loop of symbolic links.
const maxLinks = 40

// Write replaces the file at path and waits until the change is on disk. A link stays a link, an existing file keeps
// its mode and owner, and a new one gets mode. The folder must exist.
func Write(path string, data []byte, mode fs.FileMode) error {
	path, err := Target(path)
	if err != nil {
		return err
	}
	if err := replace(path, data, mode, (*os.File).Sync); err != nil {
		return err
	}
	_ = SyncFolder(filepath.Dir(path)) // the file is in place already
	return nil
}

// SyncFolder waits until the names in a folder are on disk. It passes over a system that cannot sync a folder.
func SyncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); errors.Is(err, syscall.EIO) || errors.Is(err, syscall.ENOSPC) {
		return err
	}
	return nil
}

// WriteCache replaces a private file that can be made again, so it does not wait for the disk.
func WriteCache(path string, data []byte) error {
	return replace(path, data, 0o600, func(*os.File) error { return nil })
}

// Target returns the file that a write to path changes: the end of its chain of links, which need not exist.
func Target(path string) (string, error) {
	for range maxLinks {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(folder, filepath.Base(path))
		}
		next, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if !filepath.IsAbs(next) {
			next = filepath.Join(filepath.Dir(path), next)
		}
		path = next
	}
	return "", &fs.PathError{Op: "open", Path: path, Err: errors.New("too many levels of symbolic links")}
}

func replace(path string, data []byte, mode fs.FileMode, sync func(*os.File) error) error {
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
		keepOwner(temp, old)
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Chmod(mode), sync(temp), temp.Close()); err == nil {
		err = sysfile.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}
