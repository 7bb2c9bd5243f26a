package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ripgrepSkips tells which files rg leaves out. In doubt it says so of too many, since a miss is the lesser harm.
func (r *runner) ripgrepSkips(s search) func(name string, folder bool) bool {
	var wanted, unwanted []string
	for _, glob := range s.values("g glob") {
		if rest, negated := strings.CutPrefix(glob, "!"); negated {
			unwanted = append(unwanted, r.braces(rest)...)
		} else {
			wanted = append(wanted, r.braces(strings.TrimPrefix(glob, "**/"))...)
		}
	}
	ignored := map[string][]string{}
	return func(name string, folder bool) bool {
		base, file := path.Base(name), r.path(name)
		chosen := (len(wanted) == 0 || slices.ContainsFunc(wanted, func(glob string) bool { return r.matches(glob, base) })) &&
			(!s.has("t type") || slices.Contains(s.values("t type"), strings.TrimPrefix(path.Ext(base), ".")))
		if base[0] == '.' || !folder && !chosen || r.ignores(unwanted, path.Clean(name)) {
			return true
		}
		for dir, last := filepath.Dir(file), file; dir != last && file != ""; dir, last = filepath.Dir(dir), dir {
			if _, read := ignored[dir]; !read {
				ignored[dir] = r.ignoreLines(dir)
			}
			if r.ignores(ignored[dir], strings.TrimPrefix(filepath.ToSlash(file[len(dir):]), "/")) {
				return true
			}
		}
		return false
	}
}

func (r *runner) ignoreLines(dir string) []string {
	var lines []string
	for _, name := range [...]string{".gitignore", ".ignore", ".rgignore", ".git/info/exclude"} {
		for line := range strings.Lines(r.files.Text(filepath.Join(dir, name))) {
			if line = strings.TrimSpace(line); line != "" && line != unknown && line[0] != '#' && line[0] != '!' {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// ignores reports whether one of the lines of an ignore file may match a path from that file's folder.
func (r *runner) ignores(lines []string, name string) bool {
	return slices.ContainsFunc(lines, func(line string) bool {
		if line = strings.TrimSuffix(line, "/"); !strings.Contains(line, "/") {
			return r.matches(line, path.Base(name))
		}
		return r.matches(strings.ReplaceAll(strings.TrimPrefix(line, "/"), "**/", "*"), name)
	}) || !r.files.Spend(1)
}
