package correction

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/command"
	"worldmodel/internal/grammar"
	"worldmodel/internal/source"
)

type kind uint8

const (
	unsure kind = iota // the grammar decides
	aCommand
	aPackage
	someCode
	aPath
)

// thing is what some words of a message name, spelt as a rule would.
type thing struct {
	text  string
	kind  kind
	also  string // another way in which it shows in code
	known bool   // programmers know it, so it is no name of the project's own
	deed  *deed  // in which it was found
}

func (t *thing) String() string {
	text := "`" + t.text + "`"
	switch known := grammar.Know(t.text); {
	case t.also != "":
		return text + " or `" + t.also + "`"
	case t.kind == aCommand && !known.Program && !strings.HasPrefix(t.text, "-") && !known.Concept && !grammar.Know(firstWord(t.text)).Program:
		return "the " + text + " command"
	case t.kind == aPackage && !known.Package:
		return "the " + text + " package"
	case t.kind == someCode && !known.Code && isPlain(t.text):
		return "the " + text + " keyword"
	}
	return text
}

func firstWord(text string) string {
	first, _, _ := strings.Cut(text, " ")
	return first
}

func isPlain(text string) bool { return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == "" }

func knowsMacro(name string) bool { return grammar.Know(name+"!").Code && !grammar.Know(name).English }

// ground finds the things among the words of an object, by what the agent has just done and by the grammar's names.
func (r *reader) ground(ws words) (grounded words) {
	takesFiles := ws.at(0).is(edit | read)
	for i := 0; i < len(ws); {
		w, size := ws[i], 1
		before := ws[:i].without(article)
		isPlace := i > 1 && before.at(len(before)-1).is(preposition|edit)
		if w.thing == nil {
			w.thing, size = r.thingAt(ws[i:], takesFiles || isPlace, ws[:i])
		}
		if w.thing != nil {
			w.class = 0
		}
		grounded, i = append(grounded, w), i+max(size, 1)
	}
	return grounded
}

// structural words are never names.
const structural = pronoun | preposition | article | and | or | copula | condition | pause | subject | frames | starter | idiom

func (r *reader) thingAt(ws words, wantsPath bool, before words) (*thing, int) {
	w := ws[0]
	if w.is(spelt) {
		w.text, w.key = w.base, w.base
	}
	switch {
	case w.is(spelt) && w.base[0] == '*':
		return &thing{text: w.base, kind: aPath}, 1
	case w.is(structural) || isUnspaced(w.text):
		return nil, 0
	case w.is(verb) && len(before) == 0:
		return nil, 0
	case wantsPath && r.pathNamed(w) != nil:
		return r.pathNamed(w), 1
	case strings.Contains(w.text, " ") && (w.ticked || w.is(spelt) && grammar.Know(w.text).Code):
		return r.quoted(w), 1
	}
	if t, size := r.commandAt(ws, before); t != nil {
		return t, size
	}
	if t, size := r.codeAt(ws, w); t != nil {
		return t, size
	}
	if t := r.pathNamed(w); t != nil && !isPlain(w.key) {
		return t, 1
	}
	return unseen(w), 1
}

func (r *reader) quoted(w word) *thing {
	if grammar.Know(firstWord(w.text)).Program || slices.ContainsFunc(r.deeds, func(d deed) bool { return len(d.args) > 0 && d.args[0] == firstWord(w.text) }) {
		return &thing{text: w.text, kind: aCommand, known: true}
	}
	return &thing{text: w.text, known: isKnown(w.text)}
}

// unseen returns the thing that a word names by itself, if it does.
func unseen(w word) *thing {
	switch known := grammar.Know(w.text); {
	case known.Concept || known.Common || known.English && !w.ticked:
		return nil
	case known.Package:
		return &thing{text: w.key, kind: aPackage, known: true}
	case known.Code:
		return &thing{text: w.text, kind: someCode, known: true}
	case w.ticked || looksLikeCode(w.text):
		return &thing{text: w.text}
	}
	return nil
}

func looksLikeCode(text string) bool {
	hasHump := len(text) > 2 && text[1:] != strings.ToLower(text[1:]) && text != strings.ToUpper(text)
	return hasHump || strings.ContainsAny(text, "._(/@<") && strings.ToLower(text) != strings.ToUpper(text) && !strings.Contains(text, "://")
}

func isKnown(text string) bool {
	known := grammar.Know(strings.TrimSuffix(strings.TrimPrefix(text, "."), "()"))
	return known.Code || known.Concept || known.Package || known.Program || grammar.Know(text).Code ||
		slices.ContainsFunc(loadVocabulary().habits, func(h habit) bool {
			return h.section == "code" && strings.Contains(text, strings.TrimSuffix(h.pattern, "("))
		})
}

// commandAt reads a command from its program on, or from a later word if the agent has just run it.
func (r *reader) commandAt(ws, before words) (*thing, int) {
	first := ws[0]
	known := grammar.Know(first.key)
	for i := range r.deeds {
		d := &r.deeds[i]
		if len(d.args) == 0 {
			continue
		}
		if program := path.Base(d.args[0]); isTypo(path.Base(first.key), strings.ToLower(program)) {
			if strings.Contains(first.text, "/") {
				program = first.text
			}
			return commandFrom([]string{program}, ws, d)
		}
	}
	if known.Program && !known.Package && (!known.English || isArgument(ws.at(1), nil)) || strings.HasPrefix(first.text, "./") && before.has(run) {
		return commandFrom([]string{first.key}, ws, nil)
	}
	if !isFlag(first.text) && (known.Concept || len(before) == 0 && !isArgument(ws.at(1), nil)) {
		return nil, 0
	}
	for i := range r.deeds {
		d := &r.deeds[i]
		if len(d.args) == 0 {
			continue
		}
		lead := leadOf(d.args)
		if at := slices.Index(lead, first.key); at > 0 && (isArgument(ws.at(1), d) || before.has(run) && len(ws) == 1) {
			return commandFrom(lead[:at+1], ws, d)
		}
		if isFlag(first.text) && hasFlag(d.args, first.text) && !known.Concept && !ws.has(preposition) {
			return commandFrom(append(lead, first.text), ws, d)
		}
	}
	return nil, 0
}

// leadOf returns a command's program and the plain words after it, which may be subcommands.
func leadOf(args []string) []string {
	lead := []string{path.Base(args[0])}
	for _, arg := range command.Operands(args) {
		isNested := len(lead) == 2 && source.Listed("compose system volume migrate db pr mod audit run", lead[1])
		if !isPlain(strings.NewReplacer(":", "", "-", "").Replace(arg)) || len(lead) > 1 && !isNested || len(lead) == 1 && len(args) > 1 && isFlag(args[1]) && !grammar.Know(arg).Subcommand {
			break
		}
		lead = append(lead, arg)
	}
	if len(lead) == 2 && !grammar.Know(lead[1]).Subcommand && !grammar.Know(lead[0]).Broad {
		return lead[:1]
	}
	return lead
}

func commandFrom(lead []string, ws words, d *deed) (*thing, int) {
	parts, size := slices.Clone(lead), 1
	for ; isArgument(ws.at(size), d) || len(parts) > 1 && parts[len(parts)-1] == "run" && ws.at(size).text != "" && !ws.at(size).is(structural); size++ {
		parts = append(parts, ws[size].text)
	}
	return &thing{text: strings.Join(parts, " "), kind: aCommand, known: true, deed: d}, size
}

func isArgument(w word, d *deed) bool {
	switch {
	case w.text == "" || w.is(structural) || w.thing != nil:
		return false
	case isFlag(w.text) || w.text == "." || grammar.Know(w.key).Subcommand:
		return true
	}
	return d != nil && slices.Contains(d.args[1:], w.text)
}

func isFlag(text string) bool { return len(text) > 1 && text[0] == '-' && text != "->" }

func hasFlag(args []string, flag string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return arg == flag || strings.HasPrefix(arg, flag+"=") })
}

// pathNamed finds a file that the agent has just touched, or a folder above it, by any part of its path.
func (r *reader) pathNamed(w word) *thing {
	name := strings.Trim(strings.TrimPrefix(strings.TrimPrefix(w.key, "@"), "./"), "/")
	if source.Listed("tests test migrations migration components code files file", name) && isPlain(w.key) {
		return nil // the grammar knows all the places that these stand for
	}
	for i := range r.deeds {
		d := &r.deeds[i]
		parts := strings.Split(d.path, "/")
		for end := len(parts); end > 0 && d.path != ""; end-- {
			whole, last := strings.Join(parts[:end], "/"), strings.ToLower(parts[end-1])
			stem := strings.TrimSuffix(last, path.Ext(last))
			if !strings.HasSuffix("/"+strings.ToLower(whole), "/"+name) && !isTypo(name, last) && (name != stem || end < len(parts)) {
				continue
			}
			if end < len(parts) {
				whole += "/"
			}
			return &thing{text: whole, kind: aPath, deed: d}
		}
	}
	return nil
}

// isTypo reports whether a word is a name, or that name with one slip. A short word is too near to others.
func isTypo(typed, name string) bool {
	if typed == name {
		return true
	}
	if len(name) < 5 || len(typed) < 5 || grammar.Know(typed) != (grammar.Known{}) || typed[0] != name[0] || loadVocabulary().phrases[typed].class != 0 {
		return false
	}
	for typed != "" && name != "" && typed[0] == name[0] {
		typed, name = typed[1:], name[1:]
	}
	for typed != "" && name != "" && typed[len(typed)-1] == name[len(name)-1] {
		typed, name = typed[:len(typed)-1], name[:len(name)-1]
	}
	return len(typed)+len(name) == 1 || len(typed) == 2 && len(name) == 2 && typed[0] == name[1] && typed[1] == name[0]
}
