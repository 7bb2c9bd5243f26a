package grammar

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// kind is what a name names.
type kind string

const (
	aCommand kind = "command"
	aFlag    kind = "flag"
	aPath    kind = "path"
	anImport kind = "import"
	someCode kind = "code"
	common   kind = "common" // a word that sound code is full of
	unclear  kind = "unclear"
)

// deed is what a verb does with its object.
type deed string

const (
	using      deed = "use"
	running    deed = "run"
	importing  deed = "import"
	installing deed = "install"
	editing    deed = "edit"
	altering   deed = "alter" // editing what exists
	creating   deed = "create"
	reading    deed = "read"
	deleting   deed = "delete"
	committing deed = "commit"
)

func (e entry) kind() kind { return kind(e.keys["kind"]) }
func (e entry) deed() deed { return deed(e.keys["deed"]) }
func (e entry) runs() bool { return e.kind() == aCommand || e.class&tool != 0 }
func (d deed) takesFiles() bool {
	return d == editing || d == altering || d == reading || d == deleting || d == committing
}

// Exists looks a path up in the project.
type Exists func(path string) (isDir, ok bool)

func (e Exists) has(name string) bool {
	if e == nil || strings.ContainsAny(name, "*?{ ") || strings.Contains(name, "..") || strings.HasPrefix(name, "~") {
		return false
	}
	_, ok := e(strings.Trim(name, "/"))
	return ok
}

// classify tells what a named item is from its verb, its noun, the vocabulary and its shape, in that order.
func (e Exists) classify(it item, d deed) kind {
	text, known := it.name.text, it.name.known
	switch {
	case strings.Contains(text, " "):
		return classifyWords(it, d)
	case len(text) > 1 && text[0] == '-' && (text[1] == '-' || unicode.IsLetter(rune(text[1]))):
		return aFlag
	case d == running && !strings.Contains(text, "(") && known.kind() != someCode && known.kind() != common:
		return aCommand
	case e.isPath(it, d):
		return aPath
	case known.kind() == common && it.kind == someCode && d != editing && len(text) > 2:
		return someCode
	case d == importing || d == installing:
		if isModule(text) && known.kind() != common && known.kind() != someCode {
			return anImport
		}
	}
	if known.kind() != "" {
		return known.kind()
	}
	return classifyShape(it)
}

func classifyShape(it item) kind {
	text := it.name.text
	first, _, hasSlash := strings.Cut(text, "/")
	switch {
	case isModule(text) && (it.kind == anImport || hasSlash && first != "" || strings.HasPrefix(text, "node:")):
		return anImport
	case !strings.ContainsFunc(text, unicode.IsLetter) || len(text) < 3:
		return common
	case strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return someCode
	case it.kind == aCommand || it.kind == someCode:
		return it.kind
	}
	return unclear
}

func classifyWords(it item, d deed) kind {
	program, rest, _ := strings.Cut(strings.TrimPrefix(it.name.text, "$ "), " ")
	known := knownName(program)
	switch isCode := strings.ContainsAny(program, "(=") || strings.ContainsAny(rest[:min(1, len(rest))], "=({"); {
	case isCode:
		return someCode
	case strings.HasPrefix(program, "--"):
		return aFlag
	case known.runs() && rest != "func" && !strings.HasPrefix(rest, "func("), strings.HasPrefix(program, "./"):
		return aCommand
	case known.class != 0 || !isModule(program) || program != strings.ToLower(program):
		return someCode
	case d == running || it.kind == aCommand || strings.Contains(" "+rest, " -") || wordIs(strings.Fields(rest + " .")[0], subcommand):
		return aCommand
	}
	return someCode
}

func isModule(text string) bool {
	text = strings.TrimSuffix(text, "*")
	return text != "" && (text[0] != '@' || strings.Contains(text, "/")) && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("@/._-:~", r)
	})
}

func (e Exists) isPath(it item, d deed) bool {
	text, known := it.name.text, it.name.known.kind()
	first, _, hasSlash := strings.Cut(text, "/")
	switch {
	case strings.ContainsAny(text, " (=\"'$:!#\\") || strings.HasPrefix(text, "@") || !strings.ContainsFunc(text, unicode.IsLetter):
		return false
	case known == aPath || it.kind == aPath || strings.HasSuffix(text, "/") || strings.HasPrefix(text, "*."):
		return true
	case known == someCode || known == anImport && !d.takesFiles():
		return false
	case hasSlash:
		return d.takesFiles() || d == creating || wordIs(first, sources) || strings.Trim(first, ".~*") == "" || first[0] == '.' ||
			hasExtension(text) && !strings.Contains(first, ".") || e.has(text)
	case hasExtension(text) && (d.takesFiles() || d == creating || text[0] == '.' || !wordIs(strings.TrimSuffix(text, path.Ext(text)), filler)):
		return true
	}
	return strings.HasPrefix(text, ".env") || d.takesFiles() && (text[0] == '.' || wordIs(text, sources) || e.has(text))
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
	for _, t := range it.places {
		if t.is(tests) {
			t = word("tests")
		}
		if t.is(place) || !has(it.places, place) {
			found = append(found, strings.Fields(t.keys["globs"])...)
		}
	}
	return found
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
	case text[0] == '.' && hasExtension(text) && !strings.HasPrefix(text, ".env") && wordIs(strings.Split(text, ".")[1], extension|tests|generated|place) || text == ".d.ts":
		return "*" + text
	case fromHere || text[0] != '.' && e.has(text):
		return "/" + text
	}
	return text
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
