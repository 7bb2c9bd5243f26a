package rules

import (
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/source"
	"worldmodel/internal/sysfile"
)

func (c *checker) checkWrites(r *Rule, within reach) {
	forbidden := parseGlobs(r.ForbidWrite, c.anyCase)
	covered := func(path string, isFolder bool) bool {
		p := c.place(path, isFolder)
		return forbidden.cover(p) && within.allows(p)
	}
	for _, change := range c.Changes {
		// Filling a folder that exists may change files or only add them.
		dependsOnFiles := change.Tree && !change.Deleted && change.Existed && r.Only != ""
		switch {
		case change.Deleted && !change.Existed:
		case change.Deleted && r.Origin == Prose && isBuildOutput(c.shown(change.Path)): // "never edit" does not mean "never clean"
		case !dependsOnFiles && covered(change.Path, change.Tree):
			if r.narrowsTo(change.Existed) {
				c.report(r, change.Path, 0, c.verb(change)+" `"+c.shown(change.Path)+"`")
			}
		case change.Tree && (change.Deleted || change.From != ""): // unknown files may all be other ones
			c.checkTree(r, change, forbidden, covered)
		}
	}
}

func isBuildOutput(path string) bool {
	const folders = "dist build out target node_modules coverage .next .nuxt .output .svelte-kit .turbo .venv __pycache__ _build _site obj"
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return source.Listed(folders, name) })
}

// checkTree reports the first forbidden file in a folder that changes as a whole.
func (c *checker) checkTree(r *Rule, tree action.Change, forbidden globs, covered func(string, bool) bool) {
	for _, g := range forbidden {
		for _, file := range c.filesInTree(tree, g) {
			if covered(file, false) && r.narrowsTo(sysfile.Exists(file)) {
				c.report(r, file, 0, c.verb(tree)+" `"+c.shown(tree.Path)+"`, which holds `"+c.shown(file)+"`")
				return
			}
		}
	}
}

// narrowsTo reports whether the key `only` lets the rule apply to a file that existed, or did not.
func (r *Rule) narrowsTo(existed bool) bool { return r.Only == "" || existed == (r.Only == "existing") }

func (c *checker) verb(change action.Change) string {
	switch {
	case change.Deleted && c.movedAway(change.Path):
		return "moves"
	case change.Deleted:
		return "deletes"
	case change.Existed:
		return "changes"
	}
	return "creates"
}

func (c *checker) checkReads(r *Rule, within reach) {
	forbidden := parseGlobs(r.ForbidRead, c.anyCase)
	for _, path := range c.Reads {
		p := c.place(path, false)
		asFile := forbidden.cover(p) && within.allows(p)
		p.isFolder = true
		asFolder := forbidden.cover(p) && within.allows(p)
		if asFile && asFolder || asFile != asFolder && asFolder == sysfile.IsDir(path) {
			c.report(r, path, 0, "reads `"+c.shown(path)+"`")
		}
	}
}
