//go:build unix

package spool

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestAWriterThatADrainOvertookDoesNotClaimTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, currentName)
	fd, err := openCurrent(dir, path)
	must(t, err)
	defer syscall.Close(fd)
	new(sink).drain(t, dir)
	must(t, Append(dir, []byte("a")))
	if ours, err := claim(fd, path); ours || err != nil {
		t.Errorf("got %v and %v for a file that is gone", ours, err)
	}
}
