package transcript

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

// format is how one harness keeps its transcripts.
type format struct {
	harness  string
	patterns func(project.Env) []pattern
	// decode fills in a row, and from a header also the file. It reports whether it knows the row's type.
	decode func(f *File, members fields, row *Row) bool
}

type pattern struct{ folder, glob string }

func formats() []format {
	return []format{{"claude", claudePatterns, decodeClaude}, {"codex", codexPatterns, decodeCodex}, {"pi", piPatterns, decodePi}}
}

// File is the transcript of one conversation.
type File struct {
	Harness string
	Session string
	Path    string
	Size    int64
	Changed time.Time

	format     format
	isSubagent bool
	hasItems   bool // Codex has recorded each call that ran as an item
}

// Library is the transcripts of one project.
type Library struct {
	Files []File // oldest first
	// Unreadable has an error for each transcript of which it cannot be told whose it is.
	Unreadable []error

	project project.Project
	env     project.Env
	places  map[string]project.Project
}

// Find lists the conversations that began in the project or in another of its worktrees, but for those of subagents.
// Of other projects' transcripts it reads only up to the first row that names a folder.
func Find(ctx context.Context, p project.Project, env project.Env) (*Library, error) {
	l := &Library{project: p, env: env, places: map[string]project.Project{"": p}}
	seen := map[string]bool{}
	for _, format := range formats() {
		for _, path := range matches(format.patterns(env)) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if !seen[path] {
				seen[path] = true
				l.consider(format, path)
			}
		}
	}
	slices.SortFunc(l.Files, func(a, b File) int { return cmp.Or(a.Changed.Compare(b.Changed), cmp.Compare(a.Path, b.Path)) })
	return l, nil
}

func matches(patterns []pattern) (paths []string) {
	for _, pattern := range patterns {
		if pattern.folder == "" {
			continue
		}
		names, _ := fs.Glob(os.DirFS(pattern.folder), pattern.glob) // fails only on a malformed pattern
		for _, name := range names {
			paths = append(paths, filepath.Join(pattern.folder, name))
		}
	}
	return paths
}

func (l *Library) consider(format format, path string) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	f := File{
		Harness: format.harness, Session: strings.TrimSuffix(filepath.Base(path), ".jsonl"), Path: path,
		Size: info.Size(), Changed: info.ModTime(), format: format,
	}
	began := ""
	if err := f.read(Position{}, func(row Row) bool {
		began = row.Dir
		return began == ""
	}); err != nil {
		l.Unreadable = append(l.Unreadable, err)
		return
	}
	_, isOurs := l.Worktree(began)
	if began == "" {
		isOurs = filepath.Base(filepath.Dir(path)) == claudeFolder(l.project.Root)
	}
	if isOurs && !f.isSubagent {
		f.Session = strings.Clone(f.Session) // or it would keep the whole header
		l.Files = append(l.Files, f)
	}
}

// Worktree returns the worktree that holds a row's folder, unless that lies outside the project.
// A repository within the project is another project.
func (l *Library) Worktree(dir string) (project.Project, bool) {
	found, isKnown := l.places[dir]
	if !isKnown {
		if found = l.worktree(dir); len(l.places) < maxPlaces {
			l.places[strings.Clone(dir)] = found
		}
	}
	return found, found.Root != ""
}

const maxPlaces = 10_000

func (l *Library) worktree(dir string) project.Project {
	target, _ := filepath.EvalSymlinks(dir) // a folder may be gone by now
	for _, path := range []string{dir, target} {
		if !filepath.IsAbs(path) {
			continue
		}
		if found, ok := project.Find(path, l.env); ok && sysfile.SameFile(cmp.Or(found.CommonDir, found.Root), cmp.Or(l.project.CommonDir, l.project.Root)) {
			return found
		}
	}
	return project.Project{}
}

// folder returns where a harness keeps its files: in the folder that a variable names, or else in one in the home folder.
func folder(env project.Env, variable, inHome string) string {
	if moved := env(variable); moved != "" {
		path, _ := filepath.Abs(env.Path(".", moved))
		return path
	}
	if env.Home() == "" || inHome == "" {
		return ""
	}
	return filepath.Join(env.Home(), inHome)
}
