package examples

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"worldmodel/internal/changeset"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/source"
)

// A language is one of a project's own if it has a tenth of the programs that a rule reaches.
const leastShare = 10

// usualEndings stand in where a project has no programs yet.
var usualEndings = []string{".ts", ".py", ".go", ".rs", ".java", ".rb", ".php", ".cs", ".c", ".css"}

// fileFinder makes up the files in which a rule's examples could stand.
type fileFinder struct {
	scope    rules.Scope
	programs func() []string // from the root
}

func newFileFinder(ctx context.Context, p project.Project, env project.Env) *fileFinder {
	return &fileFinder{rules.Scope{Root: p.Root, Home: env.Home()}, sync.OnceValue(func() (programs []string) {
		files, _ := changeset.List(ctx, p, []string{p.Root}) // without them the usual endings serve
		for _, file := range files {
			if path.Ext(file.Path) != "" && source.NewFile(file.Path, "").Language.IsProgram() {
				programs = append(programs, file.Path)
			}
		}
		return programs
	})}
}

// filesFor returns at least one file, and of those that the rule reaches if there are any.
func (f *fileFinder) filesFor(r rules.Rule) []string {
	reaches := r.Reaches(f.scope)
	isReached := func(file string) bool { return reaches(f.scope.Absolute(file)) }
	reached := slices.DeleteFunc(slices.Clone(f.programs()), func(file string) bool { return !isReached(file) })
	samples := r.SamplePaths(mainEndings(reached))
	if fitting := slices.DeleteFunc(slices.Clone(samples), func(file string) bool { return !isReached(file) }); len(fitting) > 0 {
		return fitting
	}
	return append(reached, samples...)[:1]
}

func mainEndings(programs []string) (endings []string) {
	counts := map[string]int{}
	for _, file := range programs {
		counts[path.Ext(file)]++
	}
	for ending, count := range counts {
		if count*leastShare >= len(programs) {
			endings = append(endings, ending)
		}
	}
	if len(endings) == 0 {
		return usualEndings
	}
	slices.SortFunc(endings, func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return endings
}
