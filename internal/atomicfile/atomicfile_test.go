package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"worldmodel/internal/atomicfile"
)

func TestWriteKeepsLinksAndModesAndLeavesNothingElse(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(
		os.WriteFile("real", nil, 0o600), os.Chmod("real", 0o640), os.Symlink("real", "link"),
		os.Symlink("unmade", "dangling"), os.Symlink("loop", "loop"),
		atomicfile.Write("link", []byte("a"), 0o644), atomicfile.Write("dangling", []byte("b"), 0o604),
	)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"real": "a -rw-r-----", "unmade": "b -rw----r--"} {
		data, _ := os.ReadFile(name)
		if info, err := os.Lstat(name); err != nil || string(data)+" "+info.Mode().String() != want {
			t.Errorf("%s: %q, %v, %v", name, data, info, err)
		}
	}
	if atomicfile.Write("loop", nil, 0o600) == nil || atomicfile.Write(".", nil, 0o600) == nil {
		t.Error("wrote to a loop of links, or over a folder")
	}
	if names, _ := filepath.Glob("*"); len(names) != 5 {
		t.Errorf("left %v", names)
	}
}
