package snapshot_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"worldmodel/kv/snapshot"
)

func TestReadersSeeOnlyWholePayloads(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s")
	if _, err := snapshot.Read(path); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("before any write: %v", err)
	}
	var group sync.WaitGroup
	for writer := range 4 {
		group.Go(func() {
			for range 50 {
				err := snapshot.Write(path, bytes.Repeat([]byte{byte(writer)}, 30_000*(writer+1)))
				got, readErr := snapshot.Read(path)
				if err = errors.Join(err, readErr); err != nil || bytes.Count(got, got[:1]) != 30_000*(int(got[0])+1) {
					t.Errorf("%d bytes, %v", len(got), err)
				}
			}
		})
	}
	group.Wait()
}

func FuzzAnyChangeIsSeen(f *testing.F) {
	f.Add([]byte("rules"), uint(0), byte(1))
	f.Add([]byte("rules"), uint(9), byte(0x80))
	f.Add([]byte{}, uint(3), byte(0))
	f.Fuzz(func(t *testing.T, payload []byte, at uint, flip byte) {
		path := filepath.Join(t.TempDir(), "s")
		if err := snapshot.Write(path, payload); err != nil {
			t.Fatal(err)
		}
		if got, err := snapshot.Read(path); err != nil || !bytes.Equal(got, payload) {
			t.Fatalf("got %q, %v", got, err)
		}
		data, _ := os.ReadFile(path)
		if at %= uint(len(data)); flip == 0 {
			data = data[:at]
		} else {
			data[at] ^= flip
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := snapshot.Read(path); !errors.Is(err, snapshot.ErrDamaged) {
			t.Errorf("got %v", err)
		}
	})
}
