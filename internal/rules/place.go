package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/sysfile"
)

// Scope says where globs are matched from.
type Scope struct {
	Root string // the project's root, or "" outside a project
	Home string // the user's home folder, for globs that start with ~/

	// History is nil outside a conversation, where no rule with `before` is broken. The zero value is a new conversation's.
	History *History
}

// place is a path as globs see it: with slashes, and in lower case where case makes no difference.
type place struct {
	fromRoot, fromHome string // "." for that folder itself, "" for a path outside it
	isFolder           bool
}

func (p place) from(g glob) string {
	if g.fromHome {
		return p.fromHome
	}
	return p.fromRoot
}

// disk is a scope on a file system.
type disk struct {
	Scope
	anyCase bool
}

func (d disk) place(path string, isFolder bool) place {
	p := place{fromRoot: d.below(d.Root, path), fromHome: d.below(d.Home, path), isFolder: isFolder}
	if d.anyCase {
		p.fromRoot, p.fromHome = strings.ToLower(p.fromRoot), strings.ToLower(p.fromHome)
	}
	return p
}

// below returns path from folder with slashes, "." for the folder itself, or "" if it lies outside.
func (d disk) below(folder, path string) string {
	if folder == "" {
		return ""
	}
	folder, path = strings.TrimSuffix(filepath.ToSlash(folder), "/"), filepath.ToSlash(path)
	if len(path) < len(folder) {
		return ""
	}
	switch head, rest := path[:len(folder)], path[len(folder):]; {
	case head != folder && (!d.anyCase || !strings.EqualFold(head, folder)):
		return ""
	case rest == "" || rest == "/":
		return "."
	case rest[0] == '/':
		return rest[1:]
	}
	return ""
}

// shown returns a path as a violation names it.
func (d disk) shown(path string) string {
	if name := d.below(d.Root, path); name != "" {
		return name
	}
	if name := d.below(d.Home, path); name != "" {
		return strings.TrimSuffix("~/"+name, "/.")
	}
	return filepath.ToSlash(path)
}

// Absolute returns the path of a file that is named from the root, or from ~/.
func (s Scope) Absolute(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(s.Home, rest)
	}
	return filepath.Join(s.Root, name)
}

// origin returns the folder that a glob is matched from, or "" if there is none.
func (d disk) origin(g glob) string {
	if g.fromHome {
		return d.Home
	}
	return d.Root
}

// reach is the files to which a rule's paths and except narrow it.
type reach struct{ paths, except globs }

func (r reach) allows(p place) bool {
	return (len(r.paths) == 0 || r.paths.cover(p)) && !r.except.cover(p)
}

// holds is allows for the keys that have no globs of their own, and so with no paths stay in the project.
func (r reach) holds(p place) bool { return (len(r.paths) > 0 || p.fromRoot != "") && r.allows(p) }

// forCommands returns the folders in which a rule applies to commands. A glob for files, such as web/**/*.ts,
// is meant for the rule's other keys if it has any, and otherwise stands for its folder.
func (d disk) forCommands(r reach, hasOtherKeys bool) reach {
	folders := reach{except: r.except}
	for _, g := range r.paths {
		switch {
		case g.negated || !d.isForFiles(g):
		case hasOtherKeys:
			continue
		case g.base() == g.pattern:
			g = folderGlob(g, filepath.ToSlash(filepath.Dir(g.pattern)))
		default:
			g = folderGlob(g, g.base())
		}
		folders.paths = append(folders.paths, g)
	}
	return folders
}

func folderGlob(g glob, folder string) glob {
	if folder == "." {
		folder = "**"
	}
	return glob{pattern: folder, fromHome: g.fromHome, onlyFolder: true}
}

func (d disk) isForFiles(g glob) bool {
	if g.onlyFolder || g.pattern == "**" {
		return false
	}
	if strings.ContainsAny(g.pattern, wildcards) {
		return slices.Contains([]byte(filepath.Base(g.pattern)), '.')
	}
	path := filepath.Join(d.origin(g), g.pattern)
	return !sysfile.IsDir(path) && (filepath.Ext(path) != "" || sysfile.Exists(path))
}
