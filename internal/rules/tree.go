package rules

import (
	"os"
	"path/filepath"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/source"
)

// maxWalked is how many entries of folders one check reads at most. Those nearest the top come first.
const maxWalked = 20_000

// disposable folders hold dependencies or the output of a build. A glob reaches into one only by naming it.
const disposable = "node_modules bower_components vendor .git .venv venv __pycache__ .tox .mypy_cache .pytest_cache .ruff_cache " +
	"site-packages target dist build out coverage .next .nuxt .svelte-kit .turbo .cache .gradle .terraform _build deps pods obj"

// listing is the files below a folder.
type listing struct {
	names  []string // from that folder
	folded string   // all the names in lower case, to rule a glob out at once
}

// walker reads each folder of a check once.
type walker struct {
	listings map[string]listing
	walked   int
}

func (w *walker) list(top string) listing {
	found, known := w.listings[top]
	if known {
		return found
	}
	for queue := []string{""}; len(queue) > 0 && w.walked < maxWalked; queue = queue[1:] {
		entries := readFolder(filepath.Join(top, queue[0]), maxWalked-w.walked)
		w.walked += len(entries)
		for _, entry := range entries {
			if name := filepath.Join(queue[0], entry.Name()); !entry.IsDir() {
				found.names = append(found.names, name)
			} else if !isDisposable(entry.Name()) {
				queue = append(queue, name)
			}
		}
	}
	found.folded = strings.ToLower(strings.Join(found.names, "\n"))
	if w.listings == nil {
		w.listings = map[string]listing{}
	}
	w.listings[top] = found
	return found
}

func readFolder(path string, limit int) []os.DirEntry {
	folder, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(limit)
	return entries
}

func isDisposable(names string) bool {
	for name := range strings.SplitSeq(strings.ToLower(names), "/") {
		if source.Listed(disposable, name) {
			return true
		}
	}
	return false
}

// filesInTree returns those files that a change to a whole folder touches which the glob may cover.
func (c *checker) filesInTree(tree action.Change, g glob) []string {
	if g.negated || c.origin(g) == "" {
		return nil
	}
	base := filepath.Join(c.origin(g), g.base())
	inside := c.below(tree.Path, base)
	if inside == "" {
		between := c.below(base, tree.Path)
		if between == "" || isDisposable(between) {
			return nil
		}
		inside = "."
	}
	content := tree.Path
	if tree.From != "" && !tree.Deleted {
		content = tree.From
	}
	top, from := filepath.Join(tree.Path, inside), filepath.Join(content, inside)
	if info, err := os.Lstat(from); err != nil {
		return nil
	} else if !info.IsDir() {
		return []string{top}
	}
	var files []string
	found, literal := c.walker.list(from), g.literal()
	if strings.Contains(found.folded, literal) || strings.Contains(strings.ToLower(top), literal) {
		for _, name := range found.names {
			files = append(files, filepath.Join(top, name))
		}
	}
	return files
}
