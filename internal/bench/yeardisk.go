//go:build unix

package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"worldmodel/internal/backup"
	"worldmodel/internal/project"
)

const theRest = "the rest"

var storeParts = []string{"db", "spool", "conversations", "threads", "calls", "rules", "backups", theRest}

// room is what some files take on the disk, in whole blocks.
type room struct{ bytes, files int64 }

func (r room) plus(other room) room { return room{r.bytes + other.bytes, r.files + other.files} }

func roomOf(store project.Store) (map[string]room, error) {
	const blockSize = 512
	parts := map[string]room{}
	add := func(part string, info fs.FileInfo) {
		if !slices.Contains(storeParts, part) {
			part = theRest
		}
		parts[part] = parts[part].plus(room{info.Sys().(*syscall.Stat_t).Blocks * blockSize, 1})
	}
	return parts, errors.Join(eachFile(string(store), func(name string, info fs.FileInfo) error {
		add(strings.Split(name, "/")[0], info)
		return nil
	}), eachFile(string(backup.ShelfOf(store)), func(_ string, info fs.FileInfo) error {
		add("backups", info)
		return nil
	}))
}

// eachFile passes over a file that is deleted meanwhile.
func eachFile(dir string, visit func(name string, info fs.FileInfo) error) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil && !entry.IsDir() {
			if info, err = entry.Info(); err == nil {
				err = visit(name, info)
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

// isAged is false for the files whose times are only ever compared with each other's or with a stamp.
func isAged(name string) bool {
	return strings.Contains(name, "/") && !strings.HasPrefix(name, "db/") || !strings.HasSuffix(name, ".snapshot") && !strings.Contains(name, "/")
}

// backdate gives the files that were written since a moment the simulated time at which that happened.
func backdate(store project.Store, since, to time.Time) error {
	return eachFile(string(store), func(name string, info fs.FileInfo) error {
		if !isAged(name) || info.ModTime().Before(since) {
			return nil
		}
		return os.Chtimes(filepath.Join(string(store), name), to, to)
	})
}

// copyAged makes a copy in which each file is as old by the machine's clock as it was by one that is behind.
func copyAged(from, to string, behind time.Duration) error {
	return eachFile(from, func(name string, info fs.FileInfo) error {
		at, path := info.ModTime(), filepath.Join(to, name)
		if isAged(name) {
			at = at.Add(behind)
		}
		data, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600), os.Chtimes(path, at, at))
	})
}
