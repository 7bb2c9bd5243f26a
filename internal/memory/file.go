package memory

import (
	"fmt"
	"os"
	"path/filepath"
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
		if fromRoot := filepath.Join(root, path); !exists(full) && exists(fromRoot) && filepath.IsLocal(path) {
			full = fromRoot
		}
	}
	for _, spelling := range [][2]string{{root, full}, {resolve(root), resolve(full)}} {
		if inside, err := filepath.Rel(spelling[0], spelling[1]); err == nil && filepath.IsLocal(inside) {
			return filepath.ToSlash(inside), nil
		}
	}
	return "", fmt.Errorf("%s is outside the project; name a file in %s, or none", full, root)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// resolve follows the links in as much of a path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
