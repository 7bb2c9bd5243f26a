package edits

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"worldmodel/internal/changeset"
	"worldmodel/internal/git"
	"worldmodel/internal/project"
	"worldmodel/internal/source"
	"worldmodel/internal/sysfile"
)

// ownModules returns a test of whether a module is one of the project's own. Where that cannot be found out, it is.
func ownModules(ctx context.Context, p project.Project) func(l *language, file, module string) bool {
	paths := sync.OnceValues(func() (string, error) { return listing(ctx, p) })
	return func(l *language, file, module string) bool {
		first := head(module)
		switch {
		case l.name == "go":
			return isInGoModule(p.Root, file, module)
		case first == "" && (module[0] != '@' || strings.HasPrefix(module, "@/")), source.Listed("crate super self $lib", first):
			return true
		}
		// The project's packages are named after its folders and files.
		name := strings.ReplaceAll(strings.TrimPrefix(l.library(module), "package:"), `\`, "/")
		switch parts := strings.Split(name, "."); {
		case l.name == "jvm":
			name = path.Join(parts[:min(2, len(parts))]...)
		case l.name == "php":
			name = first
		case name[0] == '@':
			name = path.Base(name)
		}
		all, err := paths()
		name = "/" + plainPath(name)
		return err != nil || strings.Contains(all, name+"/") || l.name != "javascript" && strings.Contains(all, name+path.Ext(file)+"\x00")
	}
}

func plainPath(text string) string { return strings.ReplaceAll(strings.ToLower(text), "-", "_") }

// listing has each file between a slash and a zero byte. In git it includes those that were just renamed or deleted.
func listing(ctx context.Context, p project.Project) (string, error) {
	var names []string
	if p.CommonDir != "" {
		output, err := git.Output(ctx, p.Root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		if err != nil {
			return "", err
		}
		names = git.Names(output)
	} else {
		files, err := changeset.List(ctx, p, []string{p.Root})
		if err != nil {
			return "", err
		}
		for _, file := range files {
			names = append(names, file.Path)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "node_modules/") })
	return plainPath("/" + strings.Join(names, "\x00/") + "\x00"), nil
}

func isInGoModule(root, file, module string) bool {
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		data, _ := sysfile.Read(filepath.Join(root, folder, "go.mod"), 1<<20) // most folders have none
		for line := range strings.Lines(string(data)) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "module" && strings.HasPrefix(module+"/", strings.Trim(words[1], `"`)+"/") {
				return true
			}
		}
		if folder == "." {
			return false
		}
	}
}
