package edits

import (
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// withImports adds the libraries that the user has replaced. Such a swap stands for those of the library's calls.
func (c *comparison) withImports(calls []swap) []swap {
	var found []swap
	added := c.onlyIn(c.after, c.before)
	for _, old := range c.onlyIn(c.before, c.after) {
		library := c.language.library(old.Module)
		i := slices.IndexFunc(added, func(now imported) bool { return c.replaces(old, now) })
		if i < 0 || library == "" || c.language.isBroad(library) || !c.wroteImport(old) || c.isOwn(c.language, c.Name, old.Module) {
			continue
		}
		isFromIt := func(s swap) bool { return s.module != "" && c.language.library(s.module) == library }
		if c.language.name == "jvm" && slices.ContainsFunc(calls, isFromIt) { // the call is forbidden however it is imported
			continue
		}
		to := c.language.library(added[i].Module)
		if strings.Trim(to, ".") == "" { // a relative import is spelt differently in each folder
			to = strings.TrimLeft(path.Base(added[i].Module), ".")
		}
		calls = slices.DeleteFunc(calls, isFromIt)
		found = append(found, swap{habit: habit{c.language.name, library, true}, to: to, before: old.text, after: added[i].text, line: lineAt(c.After, added[i].At)})
	}
	return append(calls, found...)
}

// onlyIn returns the imports of one version whose library the other does not import.
func (c *comparison) onlyIn(one, other version) []imported {
	has := map[string]bool{}
	for _, found := range other.imports {
		has[c.language.library(found.Module)], has[found.Module] = !strings.HasPrefix(found.Module, "."), true
	}
	return slices.DeleteFunc(slices.Clone(one.imports), func(found imported) bool {
		return has[found.Module] || has[c.language.library(found.Module)]
	})
}

// replaces tells an import that does another's work from one that only came at the same time.
func (c *comparison) replaces(old, now imported) bool {
	if c.after.Language.Covers(old.Module, now.Module, "") {
		return false
	}
	if slices.ContainsFunc(old.names, func(name string) bool { return slices.Contains(now.names, name) }) {
		return true
	}
	if !uses(c.before.statements, old.names) {
		return !uses(c.after.statements, now.names)
	}
	return slices.ContainsFunc(c.hunks, func(hunk lcs.Diff) bool {
		isRewrite := max(hunk.End-hunk.Start, hunk.ReplEnd-hunk.ReplStart) > reach
		return !isRewrite && uses(c.before.statements[hunk.Start:hunk.End], old.names) && uses(c.after.statements[hunk.ReplStart:hunk.ReplEnd], now.names)
	})
}

func (c *comparison) wroteImport(found imported) bool {
	return c.byAgent(lineAt(c.Before, found.At), found.Module)
}

func (c *comparison) keepsImport(library string) bool {
	isIt := func(found imported) bool { return c.language.library(found.Module) == library }
	return slices.ContainsFunc(c.after.imports, isIt) &&
		!slices.ContainsFunc(c.before.imports, func(found imported) bool { return isIt(found) && !c.wroteImport(found) })
}
