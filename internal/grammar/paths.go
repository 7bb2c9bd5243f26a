package grammar

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

const everyFile = "**/*"

// Exists looks a path up in the project.
type Exists func(path string) (isDir, ok bool)

func (e Exists) has(name string) bool {
	if e == nil || strings.ContainsAny(name, "*?{ ") || strings.Contains(name, "..") || strings.HasPrefix(name, "~") {
		return false
	}
	_, ok := e(strings.Trim(name, "/"))
	return ok
}

func (e Exists) isPath(it item, d deed) bool {
	text, known := it.name.text, it.name.known.kind()
	switch {
	case strings.ContainsAny(text, " (=\"'$:!#\\") || strings.HasPrefix(text, "@") || !strings.ContainsFunc(text, unicode.IsLetter) && text != everyFile:
		return false
	case known == aPath || it.kind == aPath || strings.HasSuffix(text, "/") || strings.HasPrefix(text, "*.") || strings.HasPrefix(text, ".env"):
		return true
	case known == someCode || it.name.known.class != 0 && !d.takesFiles():
		return false
	case strings.Contains(text, "/"):
		return d.takesFiles() || d == creating || startsLikePath(text) || e.has(text)
	}
	return hasExtension(text) || d.takesFiles() && e.isPlainFile(text)
}

// startsLikePath tells src/api from the module math/rand.
func startsLikePath(text string) bool {
	first, _, _ := strings.Cut(text, "/")
	return wordIs(first, sources) || strings.Trim(first, "~*") == "" || first[0] == '.' || hasExtension(text) && !strings.Contains(first, ".")
}

func (e Exists) isPlainFile(text string) bool {
	return text[0] == '.' || strings.HasSuffix(text, ".*") || wordIs(text, sources) || e.has(text)
}

func hasExtension(text string) bool {
	return wordIs(strings.TrimPrefix(path.Ext(strings.TrimRight(text, "*")), "."), extension)
}

// globs returns the files that an item names or describes.
func (e Exists) globs(it item) []string {
	var found []string
	for _, t := range append([]token{it.name}, it.aside...) {
		if named := (item{name: t, kind: it.kind}); t.is(name) && (e.isPath(named, using) || t.text == it.name.text && e.isPath(named, editing)) {
			found = append(found, e.glob(t.text))
		}
	}
	if len(found) > 0 || it.isNamed() {
		return found
	}
	if has(it.places, place) {
		return globsOf(it.places, place)
	}
	return globsOf(it.places, language)
}

func (e Exists) glob(text string) string {
	text, fromHere := strings.CutPrefix(text, "./")
	text = strings.TrimSuffix(text, "...")
	for range strings.Count(text, "<") {
		if start, end := strings.Index(text, "<"), strings.Index(text, ">"); start >= 0 && end > start {
			text = text[:start] + "*" + text[end+1:]
		}
	}
	switch isOneName := !strings.Contains(strings.TrimSuffix(text, "/"), "/"); {
	case !isOneName || text == "":
		return text
	case isEnding(text):
		return "*" + text
	case fromHere || text[0] != '.' && e.has(text):
		return "/" + text
	}
	return text
}

// isEnding tells ".js" and ".test.ts" from the name of a hidden file.
func isEnding(text string) bool {
	first, _, _ := strings.Cut(text[1:], ".")
	return text[0] == '.' && hasExtension(text) && (wordIs(first, extension|tests|generated) || len(first) < 4 && first != "env" || first == "freezed")
}

func isFolder(glob string) bool {
	return strings.HasSuffix(glob, "/") || strings.HasSuffix(glob, "/*") || strings.HasSuffix(glob, "/**") ||
		!strings.Contains(path.Base(glob), ".") && !strings.Contains(path.Base(glob), "*") && path.Base(glob) == strings.ToLower(path.Base(glob))
}

// within returns the files of inner that lie in the folders of outer. Where that cannot be said in a glob, outer stands.
func within(outer, inner []string) []string {
	if len(outer) == 0 || len(outer)*len(inner) > 64 {
		return inner
	}
	var found []string
	for _, o := range outer {
		if !isFolder(o) || len(inner) == 0 {
			found = append(found, o)
			continue
		}
		folder := strings.TrimRight(o, "/*")
		if !strings.Contains(folder, "/") {
			folder = "**/" + folder
		}
		for _, i := range inner {
			if strings.Contains(strings.Trim(i, "/"), "/") {
				found = append(found, i)
			} else {
				found = append(found, folder+"/**/"+strings.TrimPrefix(i, "/"))
			}
		}
	}
	return slices.Compact(found)
}
