package grammar

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ban is what one clause forbids.
type ban struct {
	scope
	marker     token
	verbs      []token
	objects    []item
	companions []token // the flags, programs and branches that go with a command
	setting    []token // what else is said in "Log with X, not Y"
	contrasted bool
	described  bool // the clause may just as well describe how things are
	onlyNouns  bool // of an open ban: an item that starts with a verb stands by itself
	open       bool // its objects are still to come
	paragraph  *paragraph
}

func (b *ban) deeds() []deed {
	if d := b.marker.deed(); d != "" {
		return []deed{d}
	}
	var deeds []deed
	for _, v := range b.verbs {
		deeds = append(deeds, v.deed())
	}
	if len(deeds) == 0 {
		return []deed{""}
	}
	return deeds
}

func (b *ban) takesFiles() bool {
	return slices.ContainsFunc(b.deeds(), func(d deed) bool { return d.takesFiles() || d == creating })
}

// findMarker returns the offset of the word that forbids, or -1.
func findMarker(tokens []token) int {
	at := index(tokens, banWord)
	if at < 0 {
		at = slices.IndexFunc(tokens, func(t token) bool { return t.is(contrast) })
	}
	if at < 0 {
		if at = index(tokens, retired); at < 1 || !tokens[at-1].is(copula) {
			return -1
		}
	}
	for at+1 < len(tokens) && isMark(tokens[at]) && opening(tokens[at+1:]).is(banWord) {
		at += 1 + index(tokens[at+1:], banWord)
	}
	switch t := tokens[at]; {
	case at > 0 && tokens[at-1].is(contrast) && !tokens[at-1].is(banWord), at > 0 && t.is(contrast) && !t.is(never) && tokens[at-1].is(copula):
		return -1
	case at > 1 && t.is(nounal) && tokens[at-1].text == "to" && has(tokens[:at], verb|imperative|name): // "use X to avoid Y"
		return -1
	case t.is(contrast) && !t.is(never) && !has(tokens[at:], name) && opening(tokens[at+1:]).known.class == 0:
		return -1
	}
	return at
}

func isMark(t token) bool {
	r, _ := utf8.DecodeRuneInString(t.text)
	return unicode.Is(unicode.So, r)
}

// banReader reads the bans of one clause.
type banReader struct {
	exists   Exists
	scope    scope
	topic    []item  // what a pronoun stands for
	previous []token // the clause before, if only a comma is between
	leads    bool    // a colon or a list follows
	alone    bool    // nothing comes before it in its paragraph
}

func (r banReader) read(tokens []token, at int) []*ban {
	marker, left, right := tokens[at], slices.DeleteFunc(slices.Clone(tokens[:at]), isMark), tokens[at+1:]
	if marker.is(contrast) && (!marker.is(never) || has(left, name) && has(right, name)) {
		if end := index(right, comma); len(left) == 0 && end >= 0 { // "Instead of X, use Y"
			left, right = right[end+1:], right[:end]
		}
		return []*ban{r.readContrast(marker, slices.Concat(r.previous, left), right)}
	}
	if marker.is(retired) {
		right = nil // "... is generated from X"
	}
	if end := index(right, contrast); end >= 0 {
		right = right[:end]
	}
	if len(r.previous) > 0 && len(left) == 0 && marker.is(never) && marker.deed() == "" && opening(right).is(name|with) && opening(right).known.keys["command"] == "" {
		return []*ban{r.readContrast(marker, r.previous, right)}
	}
	var bans []*ban
	for _, run := range splitVerbs(right) {
		bans = append(bans, r.readPlain(marker, left, run))
	}
	for _, b := range bans[:len(bans)-1] { // what ends the last may be meant for all
		final := bans[len(bans)-1]
		b.doubts(final.doubt)
		b.except, b.aims = final.except, final.aims
		if final.stated && !b.stated && b.takesFiles() == final.takesFiles() {
			b.paths, b.stated = final.paths, true
		}
	}
	return bans
}

// splitVerbs cuts "edit X or run Y" in two, and leaves "read or edit X" whole.
func splitVerbs(tokens []token) [][]token {
	var runs [][]token
	start := 0
	for i, t := range tokens {
		next := opening(tokens[i+1:])
		if t.is(conjunction) && next.is(verb) && !next.is(noun) && next.known.class&^english != name|broad && has(tokens[start:i], ^(verb|filler|conjunction)) && !has(tokens[start:i], condition) {
			runs, start = append(runs, tokens[start:i]), i+1
		}
	}
	return append(runs, tokens[start:])
}

func (r banReader) readContrast(marker token, left, right []token) *ban {
	l, p := takeApart(left), takeApart(right)
	b := &ban{scope: r.scope, marker: marker, verbs: l.verbs, contrasted: true}
	b.marker.keys = nil
	if len(p.verbs) > 0 {
		b.verbs = p.verbs
	}
	b.objects = listItems(p.head, has(left, name))
	first := opening(slices.DeleteFunc(slices.Clone(left), func(t token) bool { return t.is(must | only | addressee | comma) }))
	isOrder := first.is(verb|imperative|preposition) || has(left, must|addressee)
	b.described = !isOrder
	for _, it := range listItems(l.head, true) {
		switch {
		case it.isNamed() && isOrder && len(l.verbs) > 0: // "the old `x` wrapper" is only what to use
		case !isOrder:
			b.aims = slices.Concat(b.aims, it.unknown, it.places)
		default:
			b.setting = slices.Concat(b.setting, it.unknown, it.places)
		}
	}
	for _, ph := range l.phrases {
		switch {
		case ph.lead.is(with|from|example) || ph.lead.is(to|purpose) && opening(ph.tokens).is(name):
		case ph.lead.is(in) && (len(b.objects) == 0 || b.takesFiles()):
		default:
			b.narrow(ph, r.exists)
		}
	}
	if len(b.objects) == 0 && len(p.phrases) > 0 && (p.phrases[0].lead.is(with) || b.takesFiles() || slices.Contains(b.deeds(), importing)) {
		b.objects, p.phrases = listItems(p.phrases[0].tokens, true), p.phrases[1:]
	}
	b.attach(p.phrases, r.exists)
	b.checkObjects()
	return b
}

func (r banReader) readPlain(marker token, left, right []token) *ban {
	l, p := takeApart(left), takeApart(slices.DeleteFunc(slices.Clone(right), func(t token) bool { return t.is(permit) && marker.is(no) }))
	b := &ban{scope: r.scope, marker: marker, verbs: slices.Concat(l.verbs, p.verbs)}
	expectsName := marker.is(banned) || len(b.verbs) > 0 && !b.takesFiles() || marker.is(never)
	subject, phrases := listItems(l.head, expectsName), slices.Concat(l.phrases, p.phrases)
	b.objects = listItems(p.head, expectsName)
	switch isPassive := r.objectComesFirst(b, left, right); {
	case isPassive && (!allBlank(subject) || len(l.phrases) > 0):
		b.objects = subject
	case !allBlank(subject):
		b.takeSubject(subject, r.exists)
	case len(b.objects) == 0:
		b.objects = subject
	}
	if has(left, copula) && !marker.is(banned|retired) && (!b.takesFiles() || slices.Contains(b.deeds(), reading)) || marker.is(no) && len(l.verbs) > 0 && isEnglishNo(marker, left) {
		b.described = true
		b.doubts("it describes")
	}
	if at := index(right, verb); at > 0 && !marker.is(nounal) && !marker.is(last) && len(b.objects) > 0 && len(readItem(right[:at], false).unknown) > 0 && !has(right[:at], name|preposition|evasion) {
		b.doubts("it depends on " + spell(right[:at]))
	}
	b.attach(b.objectsFromPhrases(phrases, r.exists), r.exists)
	r.resolve(b)
	b.checkObjects()
	return b
}

// isEnglishNo tells "it uses no X", which describes, from "Use no X".
func isEnglishNo(marker token, left []token) bool {
	return strings.EqualFold(marker.text, "no") && !opening(left).is(verb|addressee)
}

func (r banReader) objectComesFirst(b *ban, left, right []token) bool {
	if !allBlank(b.objects) || b.marker.is(no) {
		return false
	}
	isPassive := has(left, copula) || slices.ContainsFunc(right, func(t token) bool { return t.text == "be" })
	return b.marker.is(banned|retired) && !has(right, name) || isPassive || b.marker.is(last) && len(b.objects) == 0 && !has(right, name) ||
		len(b.objects) == 0 && !has(right, preposition) && !r.leads
}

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
func (b *ban) objectsFromPhrases(phrases []phrase, exists Exists) []phrase {
	for i, p := range phrases {
		items, rest := listItems(p.tokens, p.lead.is(with|example|from)), slices.Delete(slices.Clone(phrases), i, i+1)
		named := slices.ContainsFunc(b.objects, item.isNamed)
		switch {
		case !slices.ContainsFunc(items, item.isNamed):
		case named && p.lead.is(in) && b.takesFiles() && b.objects[len(b.objects)-1].isBlank(): // "X or anything in Y"
			b.objects = append(b.objects[:len(b.objects)-1], items...)
			return rest
		case p.lead.is(example) && len(b.objects) > 0:
			for _, it := range items {
				final := &b.objects[len(b.objects)-1]
				final.aside = append(slices.Clip(final.aside), it.name)
			}
			return b.objectsFromPhrases(rest, exists)
		case named:
		case p.lead.is(with) && (len(b.objects) > 0 || len(b.verbs) > 0):
			b.takeMeans(items)
			return rest
		case p.lead.is(in|to|from) && b.objectsAreFiles():
			b.takeFiles(items)
			return rest
		}
	}
	return phrases
}

// takeMeans reads "do A with X" as "use X to do A".
func (b *ban) takeMeans(means []item) {
	for _, it := range b.objects {
		b.aims = slices.Concat(b.aims, it.unknown, it.places)
	}
	for _, v := range b.verbs {
		if v.deed() == committing {
			b.companions = append(b.companions, token{text: "git commit"})
		} else if v.deed() != using && v.deed() != running {
			b.aims = append(slices.Clip(b.aims), token{text: v.text})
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
				b.companions = append(b.companions, it.name)
			}
			continue
		}
		b.narrow(p, exists)
	}
}

// resolve finds the objects of a ban that has only a pronoun, or none.
func (r banReader) resolve(b *ban) {
	var said item
	for _, it := range b.objects {
		said.class, said.kind, said.unknown = said.class|it.class, it.kind, append(said.unknown, it.unknown...)
	}
	named := slices.ContainsFunc(b.objects, func(it item) bool { return it.isNamed() && it.name.ticked || len(it.aside) > 0 })
	isBlank := allBlank(b.objects)
	isList := isBlank || !named && (b.marker.is(banned) && b.marker.deed() == "" && said.class&generic != 0 || said.class&plural != 0 || said.kind != "" && said.kind != someCode && len(b.verbs) > 0)
	refers := isBlank && (said.class&(pronoun|generated|existing) != 0 || len(b.objects) == 0 && (len(b.verbs) > 0 || b.marker.deed() != "" || !r.leads))
	switch topic := r.fitting(b, said); {
	case refers && len(topic) > 0:
		b.objects, b.paths = topic, nil
		if !b.takesFiles() {
			b.paths = r.scope.paths
		}
	case r.leads && isList && !b.marker.is(no|retired) && (said.class&pronoun == 0 || said.class&plural != 0):
		b.open, b.objects = true, []item{{class: said.class & (existing | fresh), kind: said.kind}}
	case r.alone && isBlank && said.class&(pronoun|noun|generated) == 0 && slices.Contains(b.deeds(), committing) && !strings.Contains(spell(b.verbs), "stage"):
		b.objects = []item{{name: token{text: "git commit"}}}
		b.verbs = []token{word("run")}
	}
}

// fitting returns the things in the topic that the ban can be about.
func (r banReader) fitting(b *ban, said item) []item {
	var found []item
	for _, it := range r.topic {
		isPath := len(r.exists.globs(it)) > 0
		isOneFile := it.isNamed() && isPath && !isFolder(it.name.text) && !strings.Contains(it.name.text, "*")
		switch {
		case isPath != b.takesFiles() && len(b.verbs) > 0 && b.deeds()[0] != running:
		case !it.isNamed() && !b.takesFiles():
		case isOneFile && len(r.topic) == 1 && said.class&plural != 0:
		default:
			it.class, it.unknown = it.class|said.class&(existing|fresh), nil
			found = append(found, it)
		}
	}
	return found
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
