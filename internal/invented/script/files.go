package script

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/changeset"
	"worldmodel/internal/invented"
	"worldmodel/internal/source"
)

const (
	// nodeModules win over a file of the same name below baseUrl.
	nodeModules = "assert buffer child_process cluster console constants crypto dns domain events fs http http2 https module net os path " +
		"process querystring readline stream timers tls tty url util v8 vm worker_threads zlib"
	// platforms are the variants of a file from which a bundler picks one.
	platforms = "android browser ios macos native node web windows"
)

func isRelative(module string) bool {
	return module == "." || module == ".." || strings.HasPrefix(module, "./") || strings.HasPrefix(module, "../")
}

// resolve returns the one file of code that a module's name means, or "".
func (u *unit) resolve(module string) string {
	key := [2]string{path.Dir(u.name), module}
	name, known := u.imports[key]
	if !known {
		name = u.locate(key[0], module)
		u.imports[key] = name
	}
	return name
}

func (f *finder) locate(folder, module string) string {
	if isRelative(module) {
		if base := path.Base(module); base == "." || base == ".." || strings.HasSuffix(module, "/") {
			return f.indexOf(path.Join(folder, module))
		}
		name, _ := f.fileAt(path.Join(folder, module))
		return name
	}
	if top, _, _ := strings.Cut(module, "/"); top == "" || source.Listed(nodeModules, top) || strings.ContainsAny(module, ":?!") {
		return ""
	}
	for _, stem := range f.configs.For(folder).Places(module) {
		// The compiler would take a file that is named like a dependency, but a bundler need not.
		if name, isTaken := f.fileAt(stem); isTaken && versionOf(f.manifest(f.packageOf(folder)), module) == "" {
			return name
		}
	}
	return f.inPackage(folder, module)
}

// fileAt returns the file that a path means. It is "" if tools could differ, though isTaken says that something is there.
func (f *finder) fileAt(place string) (name string, isTaken bool) {
	stem, ending := cutEnding(place)
	entries, listed := f.view.List(path.Dir(stem))
	if !listed {
		return "", f.view.Kind(path.Dir(stem)) == changeset.Unsure
	}
	var found []string
	for _, entry := range entries {
		rest, isKin := strings.CutPrefix(entry.Name, path.Base(stem))
		if !isKin || entry.Kind == changeset.Folder || rest != "" && rest[0] != '.' {
			continue
		}
		variant, own := cutEnding(rest)
		switch {
		case own != "" && (variant == "" || variant == ".d") && isCompatible(ending, own):
			found = append(found, path.Join(path.Dir(stem), entry.Name))
		case rest == "", source.Listed(platforms, strings.TrimPrefix(variant, ".")), ending == "" && source.Listed(".json .vue .svelte .coffee .node", rest):
			return "", true
		}
	}
	if len(found) == 0 && ending == "" && f.view.Kind(stem) == changeset.Folder {
		return f.indexOf(stem), true
	}
	return only(found), len(found) > 0
}

// only picks TypeScript over what it was compiled to. JavaScript beside its declarations leaves two answers.
func only(names []string) string {
	if len(names) > 1 {
		names = slices.DeleteFunc(names, func(name string) bool { return !isTyped(name) || strings.Contains(path.Base(name), ".d.") })
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

func (f *finder) indexOf(folder string) string {
	if invented.HasAny(f.manifest(folder).Raw, `"main"`, `"types"`, `"typings"`, `"module"`) {
		return ""
	}
	name, _ := f.fileAt(path.Join(folder, "index"))
	return name
}

// cutEnding takes off an ending of code.
func cutEnding(name string) (stem, ending string) {
	if ending = path.Ext(name); ending != "" && source.Listed(endings, ending) {
		return strings.TrimSuffix(name, ending), ending
	}
	return name, ""
}

// isCompatible reports whether an import's ending can mean a file's. TypeScript names a file by what it is compiled to.
func isCompatible(asked, own string) bool {
	compiled := func(ending string) string { return strings.TrimSuffix(strings.Replace(ending, "t", "j", 1), "x") }
	return asked == "" || asked == own || !isTyped(asked) && isTyped(own) && compiled(asked) == compiled(own)
}

// missingFile describes a relative import of what is not there, and can be neither an asset nor a build's output.
func (u *unit) missingFile(module string) (use invented.Use, isMissing bool) {
	if !isRelative(module) || strings.ContainsAny(module, "?!#$+*\\") || u.resolve(module) != "" || u.isMocked(module) {
		return use, false
	}
	stem, _ := cutEnding(path.Join(path.Dir(u.name), module))
	folder, base := path.Dir(stem), path.Base(stem)
	entries, _ := u.view.List(folder)
	isCode := path.Ext(base) == ""
	for _, entry := range entries {
		if strings.HasPrefix(strings.ToLower(entry.Name)+".", strings.ToLower(strings.TrimSuffix(base, ".d"))+".") {
			return use, false
		}
		if other, ending := cutEnding(entry.Name); ending != "" {
			use.Real = append(use.Real, other)
			isCode = isCode || path.Ext(other) == path.Ext(base) && source.Listed(roles, path.Ext(base))
		}
	}
	if !isCode || len(use.Real) == 0 || stem == "." || u.configs.For(path.Dir(u.name)).MergesFolders || u.mayBeBuilt(stem) {
		return use, false
	}
	use.Name, use.Owner = base, "folder "+folder+"/"
	return use, true
}

// roles are the words in names such as user.service.ts that are known to be no asset's ending.
const roles = ".component .controller .dto .entity .guard .model .module .repository .routes .schema .service .store .types .utils"

func (f *finder) mayBeBuilt(stem string) bool {
	base := path.Base(stem)
	if source.IsMade(stem+"/index.ts", "") || invented.HasAny(strings.ToLower(stem), "generated", "codegen", "/gen/", "_pb", "version") {
		return true
	}
	// A script that writes the file has to name it.
	return f.anywhere.Any([]string{base}, func(_, text string) bool {
		return invented.Says(text, base, func(m invented.Mention) bool {
			isPath := strings.HasSuffix(m.Before, "/") || strings.HasPrefix(m.After, ".ts") || strings.HasPrefix(m.After, ".js")
			return isPath && !invented.HasAny(m.Before, "from ", "import", "require")
		})
	}) || slices.ContainsFunc([]string{".ts", ".js", ".d.ts", "/"}, func(ending string) bool { return f.view.IsWithheld(stem + ending) })
}
