package badgerkv

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/gofrs/flock"

	"worldmodel/kv"
)

type lockMode bool

const (
	shared    lockMode = false
	exclusive lockMode = true
)

// lock returns the function that unlocks. It queues in the kernel, since under load a process that polls can starve.
func lock(ctx context.Context, path string, mode lockMode) (func(), error) {
	file := flock.New(path)
	try, wait := file.TryLock, file.Lock
	if mode == shared {
		try, wait = file.TryRLock, file.RLock
	}
	unlock := func() { _ = file.Unlock() }
	switch held, err := try(); {
	case held:
		return unlock, nil
	case err != nil && mode == shared && isForbidden(err) && isMissing(path):
		return unlock, nil // a writer would have made the file
	case err != nil:
		return nil, err
	}
	done := make(chan error)
	go func() {
		select {
		case done <- wait():
		case <-ctx.Done():
			unlock() // the system call cannot be cancelled, so a lock that comes too late is given back
		}
	}()
	select {
	case err := <-done:
		return unlock, err
	case <-ctx.Done():
		return nil, kv.ErrBusy
	}
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}
