package grammar

import (
	"slices"
	"strings"
)

// resolve finds the objects of a ban that has only a pronoun, or none.
func (r banReader) resolve(b *ban) {
	var said item
	for _, it := range b.objects {
		said.class, said.kind = said.class|it.class, it.kind
	}
	isBlank := allBlank(b.objects)
	switch topic := r.fitting(b, said); {
	case isBlank && len(topic) > 0 && r.pointsBack(b, said):
		b.objects, b.refers = topic, true
		if b.takesFiles() {
			b.paths = nil
		}
	case r.leads && b.announcesList(said):
		b.open, b.objects = true, []item{{class: said.class & (existing | fresh), kind: said.kind}}
	case !isBlank || said.class&(pronoun|generated) != 0:
	case b.does(editing) && len(b.except) > 0 && len(b.paths) == 0 && len(b.objects) > 0: // "no files outside X"
		b.objects = []item{{name: token{entry: entry{class: name}, text: everyFile}, kind: aPath}}
	case r.alone && said.class&noun == 0 && b.does(committing) && !strings.Contains(strings.ToLower(spell(b.verbs)), "stage"):
		b.objects, b.verbs = []item{{name: token{text: "git commit"}}}, []token{word("run")}
	}
}

func (r banReader) pointsBack(b *ban, said item) bool {
	if r.leads && said.class&pronoun == 0 && said.kind == aPath && allUnnamed(r.topic) { // the list that follows outweighs a heading such as "Docs"
		return false
	}
	return said.class&(pronoun|generated|existing) != 0 || len(b.objects) == 0 && (b.deeds()[0] != "" || !r.leads)
}

// announcesList reports whether the objects only stand for those that follow, as in "Forbidden Git commands".
func (b *ban) announcesList(said item) bool {
	switch {
	case b.marker.is(no|retired) || said.class&(pronoun|plural) == pronoun:
		return false
	case allBlank(b.objects):
		return true
	case slices.ContainsFunc(b.objects, func(it item) bool { return it.name.ticked || len(it.aside) > 0 }):
		return false
	}
	return b.marker.is(banned) && b.marker.deed() == "" && said.class&generic != 0 || said.class&plural != 0 ||
		said.kind != "" && said.kind != someCode && len(b.verbs) > 0
}

// fitting returns the things in the topic that the ban can be about.
func (r banReader) fitting(b *ban, said item) []item {
	var found []item
	for _, it := range r.topic {
		isPath := len(r.exists.globs(it)) > 0
		isOneFile := it.isNamed() && isPath && !isFolder(it.name.text) && !strings.Contains(r.exists.glob(it.name.text), "*")
		switch {
		case isPath != b.takesFiles() && len(b.verbs) > 0 && b.deeds()[0] != running:
		case !it.isNamed() && !b.takesFiles() && (len(it.aside) == 0 || !b.does(running)):
		case isOneFile && len(r.topic) == 1 && said.class&plural != 0 && it.class&noun == 0:
		default:
			it.class, it.unknown = it.class|said.class&(existing|fresh), nil
			found = append(found, it)
		}
	}
	return found
}
