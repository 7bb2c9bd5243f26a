package memory

import (
	"fmt"
	"path/filepath"

	"worldmodel/internal/sysfile"
)

// FileIn returns the value of Memory.File for a path that was typed in dir, or else from the project's root.
// The file need not exist yet.
func FileIn(root, dir, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	full := path
	if !filepath.IsAbs(path) {
		full = filepath.Join(dir, path)
		if fromRoot := filepath.Join(root, path); !sysfile.Exists(full) && sysfile.Exists(fromRoot) && filepath.IsLocal(path) {
			full = fromRoot
		}
	}
	for _, spelling := range [][2]string{{root, full}, {sysfile.Resolved(root), sysfile.Resolved(full)}} {
		if way, inside := sysfile.Below(spelling[0], spelling[1]); inside {
			return filepath.ToSlash(way), nil
		}
	}
	return "", fmt.Errorf("%s is outside the project; name a file in %s, or none", full, root)
}
