package grammar

import (
	"slices"
	"strings"
)

// namesRival reports whether "never Y" is set against what the clause before it names.
func (r banReader) namesRival(marker token, right []token) bool {
	first := opening(right)
	isName := first.is(name|with) || len(right) == 1 && first.known.class&name != 0 && has(r.previous, name)
	return len(r.previous) > 0 && marker.is(never) && marker.deed() == "" && isName && first.known.keys["command"] == ""
}

// readContrast reads "X, not Y".
func (r banReader) readContrast(marker token, left, right []token) *ban {
	l, p := takeApart(left), takeApart(withoutRepeats(right, marker))
	b := &ban{scope: r.scope, marker: marker, verbs: l.verbs, contrasted: true}
	if b.does(installing) && !has(l.head, name) && has(left, with) { // "install with X, not Y"
		b.verbs = []token{word("use")}
	}
	b.marker.keys = nil
	if len(p.verbs) > 0 {
		b.verbs = p.verbs
	}
	b.objects = listItems(p.head, has(left, name))
	first := opening(without(left, must|only|addressee|comma))
	isOrder := first.is(verb|imperative|preposition) || has(left, must|addressee) || marker.is(never) && has(right, bare)
	b.described = !isOrder
	b.takeSetting(l, r.exists)
	if len(b.objects) == 0 && len(p.phrases) > 0 && (p.phrases[0].lead.is(with) || b.takesFiles() || b.does(importing)) {
		b.objects, p.phrases = listItems(p.phrases[0].tokens, true), p.phrases[1:]
	}
	b.attach(p.phrases, r.exists)
	b.checkObjects()
	return b
}

// takeSetting narrows a ban by the words that say what to do instead.
func (b *ban) takeSetting(instead parts, exists Exists) {
	for _, it := range listItems(instead.head, true) {
		switch {
		case b.described:
			b.aims = slices.Concat(b.aims, it.unknown, it.places)
		case it.isNamed() && len(instead.verbs) > 0: // "the old `x` wrapper" is only what to use
		case b.does(editing) && len(instead.phrases) == 0: // "edit the template, not X"
		default:
			b.setting = slices.Concat(b.setting, it.unknown, it.places)
		}
	}
	for _, ph := range instead.phrases {
		switch {
		case ph.lead.is(with|from|example) || ph.lead.is(to|purpose) && opening(ph.tokens).is(name):
		case ph.lead.is(in) && (len(b.objects) == 0 || b.takesFiles()):
		default:
			b.narrow(ph, exists)
		}
	}
}

// withoutRepeats makes one list of "not X, not Y".
func withoutRepeats(tokens []token, marker token) []token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.class == marker.class && strings.EqualFold(t.text, marker.text) })
}
