package grammar

import (
	"slices"
	"strings"
)

func allBlank(items []item) bool {
	return !slices.ContainsFunc(items, func(it item) bool { return !it.isBlank() })
}

// takeSubject reads "Tests must not ..." as "In tests, do not ...".
func (b *ban) takeSubject(subject []item, exists Exists) {
	if b.takesFiles() || !b.confine(subject, exists) {
		b.described = !strings.Contains(b.marker.text, " ") && !b.marker.is(banned) || b.marker.deed() != ""
		b.doubts("no path is known for its subject")
	}
}

// objectsFromPhrases finds the object in "files in X", "import from X" and "install with X". It returns the other phrases.
func (b *ban) objectsFromPhrases(phrases []phrase) []phrase {
	for i, p := range phrases {
		items, rest := listItems(p.tokens, p.lead.is(with|example|from)), slices.Delete(slices.Clone(phrases), i, i+1)
		named := slices.ContainsFunc(b.objects, item.isNamed)
		switch {
		case !slices.ContainsFunc(items, item.isNamed):
		case named && p.lead.is(in) && b.takesFiles() && b.objects[len(b.objects)-1].isBlank(): // "X or anything in Y"
			b.objects = append(b.objects[:len(b.objects)-1], items...)
			return rest
		case p.lead.is(example) && len(b.objects) > 0:
			b.objects[len(b.objects)-1].addExamples(items)
			return b.objectsFromPhrases(rest)
		case named:
		case p.lead.is(to) && b.does(committing) && !strings.Contains(spell(p.tokens), "/"): // a branch
		case p.lead.is(with) && (len(b.objects) > 0 || len(b.verbs) > 0):
			b.takeMeans(items)
			return rest
		case (p.lead.is(to|from) || p.lead.is(in) && !b.does(importing)) && b.objectsAreFiles():
			b.takeFiles(items)
			return rest
		}
	}
	return phrases
}

func (it *item) addExamples(examples []item) {
	for _, example := range examples {
		it.aside = append(slices.Clip(it.aside), example.name)
	}
}

// takeMeans reads "do A with X" as "use X to do A".
func (b *ban) takeMeans(means []item) {
	for _, it := range b.objects {
		b.motives = slices.Concat(b.motives, it.unknown, it.places)
	}
	for _, v := range b.verbs {
		if v.deed() == committing {
			b.companions = append(b.companions, token{text: "git commit"})
		} else if v.deed() != using && v.deed() != running {
			b.motives = append(slices.Clip(b.motives), token{text: v.text})
		}
	}
	b.objects, b.verbs = means, []token{word("use")}
}

// objectsAreFiles reports whether the objects so far are whatever a path holds.
func (b *ban) objectsAreFiles() bool {
	isImport := slices.Contains(b.deeds(), importing)
	isNew := len(b.objects) > 0 && b.objects[0].class&fresh != 0 && b.objects[0].kind == aPath
	if !b.takesFiles() && !isImport && !isNew && (!b.marker.is(banned) || len(b.verbs) > 0) {
		return false
	}
	return !slices.ContainsFunc(b.objects, func(it item) bool {
		return len(it.unknown) > 0 || it.kind == someCode || it.kind == anImport && !isImport || has(it.places, language) ||
			len(it.places) > 0 && !b.takesFiles()
	})
}

func (b *ban) takeFiles(paths []item) {
	for i := range paths {
		for _, it := range b.objects {
			paths[i].class |= it.class & (existing | fresh | generated)
			if it.kind == aPath && b.deeds()[0] == creating || len(it.places) > 0 && b.deeds()[0] == creating {
				paths[i].class |= fresh
			}
			if len(it.places) > 0 && !strings.Contains(strings.ToLower(paths[i].name.text), strings.ToLower(it.places[0].text[:min(4, len(it.places[0].text))])) {
				b.doubts("it is about only some of the files in " + paths[i].name.text)
			}
		}
		if b.takesFiles() {
			paths[i].kind = aPath
		}
	}
	b.objects = paths
}

// attach applies the phrases that are left when the objects are known.
func (b *ban) attach(phrases []phrase, exists Exists) {
	for _, p := range phrases {
		items := listItems(p.tokens, true)
		for i, it := range items {
			if len(it.unknown) == 1 && it.unknown[0].known.kind() == common && !it.isNamed() && p.lead.is(to) {
				items[i].name, items[i].unknown = it.unknown[0], nil // a branch
			}
		}
		isCompanion := func(it item) bool { return it.isNamed() && len(it.unknown) == 0 && !exists.isPath(it, using) }
		if p.lead.is(to|with|in|purpose) && len(items) > 0 && !slices.ContainsFunc(items, func(it item) bool { return !isCompanion(it) }) &&
			(!p.lead.is(purpose) || items[0].name.ticked) {
			for _, it := range items {
				if !it.name.ticked && it.name.known.kind() == common { // "PUSH TO MAIN"
					it.name.text = strings.ToLower(it.name.text)
				}
				b.companions = append(b.companions, it.name)
			}
			continue
		}
		b.narrow(p, exists)
	}
}

// isSpeltOut reports whether the brackets after an unknown verb say how it is done, as in "publish (`npm publish`)"
// and "skip checks (`--no-verify`)", and not what it is done to, as in "skip tests (`make test`)".
func isSpeltOut(it item) bool {
	return slices.ContainsFunc(it.aside, func(t token) bool {
		return t.is(name) && (strings.Contains(t.text, " "+strings.ToLower(it.unknown[0].text)) ||
			has(it.unknown, evasion) && (strings.Contains(t.text, "--no-") || t.known.kind() == someCode))
	})
}

// checkObjects doubts a ban with words that may narrow it in a way that was not understood.
func (b *ban) checkObjects() {
	for i, it := range b.objects {
		switch {
		case len(it.unknown) == 0:
		case it.isNamed():
			b.doubts("it depends on " + spell(it.unknown))
		case i == 0 && len(b.verbs) == 0 && (!b.marker.is(nounal) || it.unknown[0].is(imperative) || strings.HasSuffix(it.unknown[0].text, "ing")) && !isSpeltOut(it):
			b.doubts("no rule can see " + spell(it.unknown))
		}
	}
}
