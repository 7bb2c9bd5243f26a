package depend

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"worldmodel/internal/code"
	"worldmodel/internal/outline"
)

// first returns the first file that there is of a stem with each ending, or "".
func (g *Graph) first(stem string, endings ...string) string {
	for _, ending := range endings {
		if name := path.Clean(stem + ending); g.files[name] {
			return name
		}
	}
	return ""
}

// only returns the one file whose path ends so, or "".
func (g *Graph) only(tail string) (found string) {
	for _, name := range g.byBase[path.Base(tail)] {
		if name == tail || strings.HasSuffix(name, "/"+tail) {
			if found != "" {
				return ""
			}
			found = name
		}
	}
	return found
}

// nearest picks, of the folders that claim one name, the only one, or else the innermost that holds a file.
func nearest(dirs []string, file string) (dir string, found bool) {
	for _, d := range dirs {
		if (len(dirs) == 1 || d == "." || strings.HasPrefix(file, d+"/")) && (dir == "." || len(d) > len(dir)) {
			dir, found = d, true
		}
	}
	return dir, found
}

func (g *Graph) linkPython(l link, module string) {
	relative := strings.TrimLeft(module, ".")
	root, found := path.Join(path.Dir(l.from.Path), strings.Repeat("../", max(0, len(module)-len(relative)-1))), true
	if relative == module {
		root, found = g.pythonRoot(l.from.Path, module)
	}
	if !found {
		return
	}
	stem, names := path.Join(root, strings.ReplaceAll(relative, ".", "/")), l.names
	if len(names) == 0 && l.prefix == "" && !l.whole {
		l.prefix = module
		if strings.Contains(module, ".") { // the index keeps only one name before a dot
			l.prefix = outline.Unknown
		}
	}
	l.names = nil
	for _, name := range names {
		if inner := g.pythonFile(path.Join(stem, name)); inner != "" {
			g.link(inner, link{from: l.from, line: l.line, prefix: name})
		} else {
			l.names = append(l.names, name)
		}
	}
	if len(names) == 0 || len(l.names) > 0 {
		g.link(g.pythonFile(stem), l)
	}
}

func (g *Graph) pythonFile(stem string) string {
	return g.first(stem, "/__init__.py", ".py", "/__init__.pyi", ".pyi")
}

// pythonRoot returns the folder from which a file finds a module: the one above its own package, the project's usual
// ones, or the one above the only package of that name.
func (g *Graph) pythonRoot(from, module string) (string, bool) {
	own := path.Dir(from)
	for own != "." && g.files[own+"/__init__.py"] {
		own = path.Dir(own)
	}
	top, _, _ := strings.Cut(module, ".")
	for _, root := range []string{own, ".", "src", "lib"} {
		if g.pythonFile(path.Join(root, top)) != "" || g.pythonFile(path.Join(root, strings.ReplaceAll(module, ".", "/"))) != "" || g.manifests.pythonFolders[path.Join(root, top)] {
			return root, true
		}
	}
	return nearest(g.manifests.pythonPackages[top], from)
}

func (g *Graph) script(from, module string) string {
	module, _, _ = strings.Cut(module, "?")
	if strings.HasPrefix(module, ".") {
		return g.scriptFile(path.Join(path.Dir(from), module))
	}
	for _, stem := range g.manifests.configs.For(path.Dir(from)).Places(module) {
		if found := g.scriptFile(stem); found != "" {
			return found
		}
	}
	for name := module; name != ""; name, _ = cutLast(name, "/") {
		if dir, found := nearest(g.manifests.npmPackages[name], from); found {
			return cmp.Or(g.scriptFile(path.Join(dir, "src", module[len(name):])), g.scriptFile(path.Join(dir, module[len(name):])))
		}
	}
	return ""
}

func (g *Graph) scriptFile(stem string) string {
	// TypeScript names a file by what it is compiled to.
	if suffix := path.Ext(stem); slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs"}, suffix) {
		typed := strings.Replace(suffix, "j", "t", 1)
		return g.first(strings.TrimSuffix(stem, suffix), typed, typed+"x", suffix, ".d"+typed)
	}
	return g.first(stem, "", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", "/index.ts", "/index.tsx", "/index.js", "/index.jsx", "/index.d.ts")
}

// linkRust follows a path for as long as it names files. What is left is a name.
func (g *Graph) linkRust(l link, module string) {
	parts, dir := strings.Split(module, "::"), strings.TrimSuffix(l.from.Path, ".rs")
	if base := path.Base(dir); base == "mod" || base == "lib" || base == "main" {
		dir = path.Dir(dir)
	}
	file := ""
	for i, part := range parts {
		next := path.Join(dir, part)
		switch crate, isCrate := nearest(g.manifests.crates[part], l.from.Path); {
		case part == "self":
			continue
		case part == "super":
			next = path.Dir(dir)
		case part == "crate":
			for next = path.Dir(l.from.Path); next != "." && g.first(next, "/lib.rs", "/main.rs") == ""; {
				next = path.Dir(next)
			}
		case i == 0 && isCrate && g.first(next, ".rs", "/mod.rs") == "":
			next = path.Join(crate, "src")
		}
		found := g.first(next, ".rs", "/mod.rs", "/lib.rs", "/main.rs")
		if found == "" {
			if l.prefix, l.whole = "", part == "*"; !l.whole {
				l.names = []string{part}
			}
			g.link(file, l)
			return
		}
		dir, file = next, found
	}
	l.prefix = cmp.Or(l.prefix, parts[len(parts)-1])
	g.link(file, l)
}

// included finds what C, C++, Ruby and Solidity name by its path.
func (g *Graph) included(from code.File, module string) string {
	if from.Language == "Ruby" {
		if module = strings.TrimSuffix(module, ".rb") + ".rb"; !strings.HasPrefix(module, ".") {
			return cmp.Or(g.only("lib/"+module), g.only("spec/"+module), g.only("test/"+module))
		}
	}
	if header, isSystem := strings.CutPrefix(module, "<"); isSystem {
		return g.only("include/" + header)
	}
	if found := g.first(path.Join(path.Dir(from.Path), module), ""); found != "" || strings.HasPrefix(module, ".") {
		return found
	}
	return cmp.Or(g.first(module, ""), g.only(module))
}
