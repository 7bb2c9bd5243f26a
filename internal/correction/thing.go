package correction

import (
	"path"
	"slices"
	"strings"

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
		if prior := grounded.at(len(grounded) - 1).thing; prior != nil && w.thing != nil && prior.kind == aPath && w.thing.kind == aPath && prior.deed == w.thing.deed {
			grounded = grounded[:len(grounded)-1] // "the CI workflows" is one place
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
	if w.is(structural) || isUnspaced(w.text) || w.is(verb) && len(before) == 0 {
		return nil, 0
	}
	if t, size := r.pathAt(w, ws.at(1)); t != nil && (wantsPath || w.is(spelt)) {
		return t, size
	}
	if strings.Contains(w.text, " ") && (w.ticked || w.is(spelt) && grammar.Know(w.text).Code) {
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
	if before.at(len(before)-1).key == "in" && isPlain(w.key) { // "in React components"
		return nil, 0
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
	return known.Code || known.Concept || known.Package || known.Program || grammar.Know(text).Code || isFrownedOn(text)
}

// isFrownedOn reports whether code is of a kind that projects ban, unlike print or forEach, which may only be wrong in one spot.
func isFrownedOn(text string) bool {
	return slices.Contains(loadVocabulary().frowned, strings.Trim(text, ".()")) || slices.ContainsFunc(loadVocabulary().habits, func(h habit) bool {
		return h.section == "code" && strings.Contains(text, strings.TrimSuffix(h.pattern, "("))
	})
}

func (r *reader) pathAt(w, next word) (*thing, int) {
	if w.is(spelt) && w.base[0] == '*' {
		return &thing{text: w.base, kind: aPath}, 1
	}
	if config := r.configOf(w.key); config != nil && next.key == "config" {
		return config, 2
	}
	return r.pathNamed(w), 1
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

// configOf finds "the eslint config" among the files that the agent has just touched.
func (r *reader) configOf(tool string) *thing {
	for i, d := range r.deeds {
		if name := strings.TrimPrefix(path.Base(d.path), "."); strings.HasPrefix(name, tool+".") || strings.HasPrefix(name, tool+"rc") {
			return &thing{text: d.path, kind: aPath, deed: &r.deeds[i]}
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
