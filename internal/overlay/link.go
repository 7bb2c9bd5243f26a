package overlay

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"worldmodel/internal/action"
)

// IsLink reports whether path is a symbolic link that the call has left alone.
func (f *Files) IsLink(path string) bool {
	if f.entries[path] != nil {
		return false
	}
	info, err := os.Lstat(f.onDisk(path))
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// Link puts a symbolic link to target in place of any file or link at path.
func (f *Files) Link(path, target string) {
	if f.Kind(path) == File || f.IsLink(path) {
		f.Remove(path)
	}
	if e := f.file(path); e != nil {
		e.text, e.link, f.linked = action.Unknown, target, true
	}
}

// follow gives the target of a link that the call made, and any other path as it is.
func (f *Files) follow(path string) string {
	if e := f.entries[path]; e != nil && e.link != "" {
		return e.link
	}
	return path
}

// Resolve cleans an absolute path as the system reads it: a .. after a link leaves the link's target,
// and a folder that the call has linked is that target.
func (f *Files) Resolve(path string) string {
	if !f.linked && !strings.Contains(path, "..") {
		return filepath.Clean(path)
	}
	volume := filepath.VolumeName(path)
	resolved := volume + string(filepath.Separator)
	for name := range strings.SplitSeq(filepath.ToSlash(path[len(volume):]), "/") {
		if !f.Spend(256 + len(resolved)) {
			return ""
		}
		if resolved = f.follow(resolved); name == ".." && f.IsLink(resolved) {
			target, err := filepath.EvalSymlinks(f.onDisk(resolved))
			if resolved = target; err != nil {
				return ""
			}
		}
		resolved = filepath.Join(resolved, name)
	}
	return resolved
}
