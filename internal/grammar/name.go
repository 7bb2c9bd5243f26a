package grammar

import (
	"cmp"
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

// classify tells what a named item is from its verb, its noun, the vocabulary and its shape, in that order.
func (e Exists) classify(it item, d deed) kind {
	text, known := it.name.text, it.name.known.kind()
	mayBeTool := known != someCode && known != common
	switch {
	case strings.Contains(text, " "):
		return classifyWords(it, d)
	case len(text) > 1 && text[0] == '-' && (text[1] == '-' || startsWithLetter(text[1:])):
		return aFlag
	case d == running && mayBeTool && !strings.Contains(text, "("):
		return aCommand
	case e.isPath(it, d):
		return aPath
	case known == common && it.kind == someCode && len(text) > 2 && it.class&example == 0:
		return someCode
	case (d == importing || d == installing) && mayBeTool && isModule(text):
		return anImport
	}
	return cmp.Or(known, classifyShape(it))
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
