package grammar

import (
	"slices"
	"strings"
	"testing"
)

func TestClassNamesAreInOrder(t *testing.T) {
	for text, want := range map[string]class{"never": never, "filler": filler, "or": or, "place": place, "name": name, "sources": sources} {
		if classNamed(text) != want {
			t.Errorf("classNames has %q in the wrong place", text)
		}
	}
}

func TestVocabularyIsWellFormed(t *testing.T) {
	choices := map[string][]string{
		"deed":     strings.Fields("use run import install edit alter create read delete commit"),
		"kind":     strings.Fields("command path import code common"),
		"market":   strings.Fields("js python rust none"),
		"narrows":  {"code", "all"},
		"everyday": {"yes"},
		"mild":     {"yes"},
		"general":  {"yes"},
		"in":       {"anywhere"},
		"globs":    nil, "for": nil, "rivals": nil, "runner": nil, "command": nil, "containing": nil, "code": nil, "regexp": nil, "import": nil,
	}
	for _, table := range []map[string]entry{loadVocabulary().words, loadVocabulary().names} {
		for phrase, e := range table {
			if phrase != strings.ToLower(strings.TrimSpace(phrase)) || strings.HasSuffix(phrase, ",") {
				t.Errorf("%q can never be found", phrase)
			}
			for key, value := range e.keys {
				if allowed, ok := choices[key]; !ok || allowed != nil && !slices.Contains(allowed, value) {
					t.Errorf("%q has %s: %s", phrase, key, value)
				}
			}
		}
	}
}

func TestEveryKnownNameCanBeForbidden(t *testing.T) {
	for text, e := range loadVocabulary().names {
		if e.kind() == common || e.kind() == aPath {
			continue
		}
		r := NewReader(nil)
		r.Read("Never use `"+text+"`.", 1, Paragraph, Context{})
		if got := r.Instructions(); len(got) != 1 || len(got[0].Rules) == 0 {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}
