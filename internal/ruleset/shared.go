package ruleset

import (
	"context"
	"path"
	"slices"

	"worldmodel/internal/git"
	"worldmodel/internal/project"
	"worldmodel/internal/rulefile"
)

// Shared reads the rules that are the same in every clone, at the levels that they are written with. It leaves out
// the user's own rules and all that the store holds, and names the instruction files that it leaves out as personal.
func Shared(ctx context.Context, p project.Project) (shared rulefile.Loaded, personal []string) {
	p.Store = ""
	shared = rulefile.Load(p, func(string) string { return "" })
	files := instructionFiles(ctx, p)
	ignored := ignoredAmong(ctx, p, files)
	for _, file := range files {
		if path.Base(file.Shown) == "CLAUDE.local.md" || slices.Contains(ignored, "./"+file.Shown) {
			personal = append(personal, file.Shown)
		} else {
			shared.Files = append(shared.Files, file)
		}
	}
	return shared, personal
}

func ignoredAmong(ctx context.Context, p project.Project, files []rulefile.File) []string {
	if p.CommonDir == "" || len(files) == 0 {
		return nil
	}
	var names []string
	for _, file := range files {
		names = append(names, "./"+file.Shown)
	}
	return git.Ignored(ctx, p.Root, names)
}
