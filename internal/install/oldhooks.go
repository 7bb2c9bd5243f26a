package install

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/jsonedit"
)

func commandOf(handler gjson.Result) server {
	return server{Command: handler.Get("command").Str, Args: stringsOf(handler.Get("args"))}
}

func isOldHook(handler gjson.Result) bool { return commandOf(handler).runsOnlyOld() }

func (h Hooks) old(text string) (found []oldEntry) {
	if !MentionsOld(text) {
		return nil
	}
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return []oldEntry{{}}
	}
	handlers := listed(doc.Get(hooksKey))
	for _, entry := range h.entries(doc) {
		handlers = append(handlers, entry.Handler)
	}
	for _, handler := range handlers {
		if commandOf(handler).isOld() {
			found = append(found, oldEntry{isHook: true})
		}
	}
	return found
}

// withoutOldList removes the plain list of hooks, with a version in quotes, that early releases wrote for Cursor.
func (h Hooks) withoutOldList(text string) string {
	if !h.Flat || !MentionsOld(text) {
		return text
	}
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return text
	}
	handlers := listed(doc.Get(hooksKey))
	if len(handlers) == 0 || slices.ContainsFunc(handlers, func(handler gjson.Result) bool { return !isOldHook(handler) }) {
		return text
	}
	doc.Delete(hooksKey)
	doc.Delete(jsonedit.Path{"version"})
	rest, _ := doc.Text() // Add parses it again
	return rest
}

// OldPackage is the absence of World Model MCP's package from pi's settings.
type OldPackage struct{ Site Site }

const oldPackageName = "world-model-pi"

// Add implements Content.
func (o OldPackage) Add(text string, _ bool) (string, error) {
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return "", err
	}
	for _, path := range slices.Backward(o.paths(doc)) {
		doc.Delete(path)
	}
	return doc.Text()
}

// Remove implements Content.
func (OldPackage) Remove(text string) (string, bool, error) { return text, false, nil }

func (o OldPackage) old(text string) (found []oldEntry) {
	if doc, err := jsonedit.Parse(text); err == nil {
		for range o.paths(doc) {
			found = append(found, oldEntry{isHook: true})
		}
	}
	return found
}

func (o OldPackage) paths(doc *jsonedit.Document) (paths []jsonedit.Path) {
	for _, list := range []jsonedit.Path{{"packages"}, {"extensions"}} {
		for i, entry := range listed(doc.Get(list)) {
			if entry.IsObject() {
				entry = entry.Get("source")
			}
			if o.isOld(entry.Str) {
				paths = append(paths, list.Index(i))
			}
		}
	}
	return paths
}

// isOld goes by a package's code where that is on this machine, and else by its name.
func (o OldPackage) isOld(source string) bool {
	folder := o.Site.Env.Path(o.Site.Folder, strings.TrimSuffix(strings.TrimPrefix(source, "local:"), "index.ts"))
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(folder), "npm:"), "@")
	isOurs := mentionsUs(ReadText(filepath.Join(folder, "extensions", MainProgram+".ts")))
	return source != "" && (HoldsOldPackage(folder) || name == oldPackageName && !isOurs)
}

// HoldsOldPackage reports whether a folder is World Model MCP's package for pi.
func HoldsOldPackage(folder string) bool {
	return MentionsOld(ReadText(filepath.Join(folder, "index.ts")))
}
