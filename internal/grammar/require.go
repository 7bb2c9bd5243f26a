package grammar

import (
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

// readRequirement reads "every Python file must start with X". It reports whether the sentence is one.
func (w *walk) readRequirement(tokens []token) bool {
	at := index(tokens, holds)
	if at < 1 || len(tokens) != at+2 || !tokens[at+1].ticked || w.scope.doubt != "" || len(asides(tokens[at:])) > 0 {
		return false
	}
	text, subject := tokens[at+1].text, takeApart(tokens[:at])
	isAboutFiles := slices.ContainsFunc(subject.head, func(t token) bool { return t.kind() == aPath || t.keys["globs"] == "*.sh *.bash" })
	if !isAboutFiles || !isWholeLine(text) || !has(subject.head, must) || has(tokens, banWord) || len(subject.verbs) > 0 {
		return false
	}
	s := scope{paths: w.scope.paths, language: w.scope.language}
	if !s.confine(listItems(subject.head, false), w.exists) {
		return false
	}
	for _, p := range subject.phrases {
		s.narrow(p, w.exists)
	}
	r := rules.Rule{Require: []string{text}, Paths: within(s.paths, s.language), Except: s.except}
	if s.doubt != "" || len(s.aims) > 0 || len(r.Paths) == 0 || slices.ContainsFunc(r.Paths, isFolder) || !isValid(r) {
		return false
	}
	w.Rules, w.instructs = append(w.Rules, r), true
	return true
}

func isWholeLine(text string) bool {
	return strings.Contains(text, " ") && !strings.ContainsAny(text, "<…") && !strings.Contains(text, "...")
}
