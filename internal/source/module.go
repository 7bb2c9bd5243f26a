package source

import (
	"path"
	"strings"
)

// Module returns the module that a rule names, without a closing wildcard: those below it are covered anyway.
func Module(written string) string {
	return strings.TrimRight(strings.TrimSpace(written), `*/.:\`)
}

// ModuleWord returns a word that is in the text of any file that imports the module.
func ModuleWord(module string) string {
	start := len(module)
	for start > 0 && (isLetter(module[start-1]) || '0' <= module[start-1] && module[start-1] <= '9') {
		start--
	}
	return module[start:]
}

// Covers reports whether imported, written in a file in folder (from the project's root), is module or one below it.
func (l *Language) Covers(module, imported, folder string) bool {
	separator := l.imports.separator
	if separator == "::" {
		module = strings.ReplaceAll(module, "-", "_") // a crate's name as Cargo spells it
	}
	if isWithin(withoutScheme(imported), withoutScheme(module), separator) {
		return true
	}
	// A name of one part is a package's, and a file of the same name is not that package.
	if !strings.HasPrefix(imported, ".") || !strings.Contains(module, separator) || module[0] == '@' {
		return false
	}
	if separator == "." {
		name := strings.TrimLeft(imported, ".")
		imported = strings.Repeat("../", len(imported)-len(name)-1) + strings.ReplaceAll(name, ".", "/")
		module, folder = strings.ReplaceAll(module, ".", "/"), strings.TrimPrefix(folder, "src/")
	}
	target := path.Join(folder, imported)
	return !isWithin(folder, module, "/") && strings.Contains(imported, ModuleWord(module)) &&
		(isWithin(target, module, "/") || strings.TrimSuffix(target, path.Ext(target)) == module)
}

func isWithin(name, module, separator string) bool {
	rest, ok := strings.CutPrefix(name, module)
	return ok && (rest == "" || strings.HasPrefix(rest, separator) || rest[0] == '@' || rest[0] == '?')
}

func withoutScheme(module string) string {
	if scheme, name, ok := strings.Cut(module, ":"); ok && Listed("node npm jsr package", scheme) && !strings.HasPrefix(name, ":") {
		return name
	}
	return module
}
