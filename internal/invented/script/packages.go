package script

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/changeset"
	"worldmodel/internal/source"
	"worldmodel/internal/tsconfig"
)

func (f *finder) manifest(folder string) gjson.Result {
	return gjson.Parse(f.text(path.Join(folder, "package.json")))
}

func (f *finder) packageOf(folder string) string {
	for folder != "." && !f.manifest(folder).Exists() {
		folder = path.Dir(folder)
	}
	return folder
}

func versionOf(manifest gjson.Result, name string) (version string) {
	for _, list := range []string{"dependencies", "devDependencies", "peerDependencies"} {
		version = cmp.Or(version, manifest.Get(list).Get(gjson.Escape(name)).Str)
	}
	return version
}

// inPackage finds a module through package.json: one of the package's own, or of another that is linked to it.
func (f *finder) inPackage(folder, module string) string {
	folder = f.packageOf(folder)
	own := f.manifest(folder)
	if strings.HasPrefix(module, "#") {
		return f.target(folder, own.Get("imports"), module)
	}
	parts := strings.SplitAfter(module, "/")
	if module[0] == '@' && len(parts) > 1 {
		parts[0] += parts[1]
	}
	name := strings.TrimSuffix(parts[0], "/")
	inner := "." + module[len(name):]
	if own.Get("name").Str != name || !own.Get("exports").Exists() {
		if folder = f.linked(own, name); folder == "" {
			return ""
		}
	}
	manifest := f.manifest(folder)
	switch exports := manifest.Get("exports"); {
	case exports.IsObject() && strings.HasPrefix(exports.Get("@keys.0").Str, "."):
		return f.target(folder, exports, inner)
	case exports.Exists() && inner == ".":
		return f.sourceAmong(folder, leaves(exports), "")
	case inner == ".":
		return f.sourceAmong(folder, leaves(manifest.Get("[types,typings,module,main]")), "")
	}
	return f.sourceAmong(folder, []string{inner}, "")
}

// linked returns the folder of a dependency that can only be the workspace's own.
func (f *finder) linked(manifest gjson.Result, name string) string {
	version := versionOf(manifest, name)
	if version != "*" && (!strings.HasPrefix(version, "workspace:") || strings.Contains(version, "@")) {
		return ""
	}
	if f.workspace == nil {
		f.workspace = map[string][]string{}
		for _, pattern := range f.workspacePatterns() {
			for _, folder := range f.expand(pattern) {
				if name := f.manifest(folder).Get("name").Str; !slices.Contains(f.workspace[name], folder) {
					f.workspace[name] = append(f.workspace[name], folder)
				}
			}
		}
	}
	if folders := f.workspace[name]; len(folders) == 1 {
		return folders[0]
	}
	return ""
}

func (f *finder) workspacePatterns() []string {
	patterns := leaves(f.manifest(".").Get("workspaces"))
	for line := range strings.Lines(f.text("pnpm-workspace.yaml")) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "-" {
			patterns = append(patterns, strings.Trim(words[1], `"'`))
		}
	}
	return patterns
}

// expand takes ** for one folder.
func (f *finder) expand(pattern string) []string {
	folders := []string{"."}
	for part := range strings.SplitSeq(path.Clean(pattern), "/") {
		var inner []string
		for _, folder := range folders {
			entries, _ := f.view.List(folder)
			for _, entry := range entries {
				if matches, _ := path.Match(part, entry.Name); matches && entry.Kind == changeset.Folder && entry.Name != "node_modules" {
					inner = append(inner, path.Join(folder, entry.Name))
				}
			}
		}
		folders = inner
	}
	return folders
}

// target looks a module up in the `exports` or `imports` of a package.json.
func (f *finder) target(folder string, table gjson.Result, module string) (name string) {
	longest := -1
	for pattern, targets := range table.ForEach {
		if pattern.Str == module {
			return f.sourceAmong(folder, leaves(targets), "")
		}
		if rest, matches := tsconfig.Match(pattern.Str, module); matches && len(pattern.Str) > longest {
			name, longest = f.sourceAmong(folder, leaves(targets), rest), len(pattern.Str)
		}
	}
	return name
}

// sourceAmong returns the one file that a package's entry has under all conditions, beside what is built from it.
func (f *finder) sourceAmong(folder string, targets []string, rest string) (found string) {
	for _, target := range targets {
		place := path.Join(folder, strings.ReplaceAll(target, "*", rest))
		if source.IsMade(place, "") {
			continue
		}
		name, _ := f.fileAt(place)
		if name == "" || found != "" && found != name || f.view.IsWithheld(name) {
			return ""
		}
		found = name
	}
	return found
}

func leaves(value gjson.Result) (texts []string) {
	if value.Type == gjson.String {
		return []string{value.Str}
	}
	if value.Type == gjson.JSON {
		for _, inner := range value.ForEach {
			texts = append(texts, leaves(inner)...)
		}
	}
	return texts
}
