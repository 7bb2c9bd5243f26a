package sysfile

import (
	"os"
	"path/filepath"
)

// Below is System.Below for this system.
func Below(dir, path string) (way string, inside bool) { return Host.Below(dir, path) }

// Resolved follows the links in as much of a path as exists.
func Resolved(path string) string {
	if whole, err := filepath.EvalSymlinks(path); err == nil {
		return whole
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolved(parent), filepath.Base(path))
	}
	return path
}

// SameFile reports whether two paths lead to one file or folder that exists.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, _ := os.Stat(b) // what is missing is the same as nothing
	return err == nil && os.SameFile(first, second)
}

// IsInside reports whether a file that exists lies in root, by whichever links or spellings the two are named.
func IsInside(root, file string) bool {
	top, err := os.Stat(root)
	file, _ = filepath.EvalSymlinks(file)
	for err == nil && file != filepath.Dir(file) {
		file = filepath.Dir(file)
		if folder, err := os.Stat(file); err == nil && os.SameFile(top, folder) {
			return true
		}
	}
	return false
}
