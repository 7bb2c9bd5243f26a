package sysfile_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"worldmodel/internal/sysfile"
)

func TestALongLivedProcessDoesNotPileUpMaps(t *testing.T) {
	const views = 500
	path, content := filepath.Join(t.TempDir(), "snapshot"), bytes.Repeat([]byte("x"), 32<<10)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	for range views {
		if got, err := sysfile.View(path, 1<<20); err != nil || !bytes.Equal(got, content) {
			t.Fatalf("got %d bytes and %v", len(got), err)
		}
	}
	maps, err := os.ReadFile("/proc/self/maps")
	if count := bytes.Count(maps, []byte(path)); err != nil || count > views/2 {
		t.Errorf("got %d maps and %v", count, err)
	}
}
