package grammar

import (
	"cmp"
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

const nothingToMatch = "it names no command, path, import or code"

// maker turns one ban into rules.
type maker struct {
	*ban
	exists Exists
	wanted *wanted
	made   []rules.Rule
	why    string // the first reason why an object got no rule
}

func (m *maker) refuse(why string) { m.why = cmp.Or(m.why, why) }

func (m *maker) makeRules() {
	if m.doubt != "" {
		m.refuse(m.doubt)
		return
	}
	if m.marker.is(retired) && (m.takesFiles() && !m.paragraph.redirects || !m.takesFiles() && !m.paragraph.recommends) {
		m.refuse("it names nothing to use instead")
		return
	}
	for _, it := range m.objects {
		for _, object := range m.standIns(it) {
			for _, d := range m.deeds() {
				m.forbid(object, d)
			}
		}
	}
}

// wrappers returns the files that the paragraph says to go through. They have to use the thing themselves.
func (m *maker) wrappers() []string {
	var found []string
	for _, t := range m.paragraph.instead {
		glob := m.exists.glob(t.text)
		holdsScope := func(p string) bool { return strings.HasPrefix(strings.Trim(p, "/"), strings.Trim(glob, "/*")) }
		if isArea(t, m.exists) && !strings.HasPrefix(t.text, "./") && !strings.HasPrefix(glob, "*") && !slices.ContainsFunc(m.paths, holdsScope) {
			found = append(found, "**/"+strings.TrimPrefix(glob, "/"))
		}
	}
	return found
}

// standIns returns the item and the examples of it, as far as a ban on one is a ban on the other.
func (m *maker) standIns(it item) []item {
	var found []item
	if it.isNamed() || len(it.places) > 0 && len(it.unknown)+len(it.aside) == 0 {
		found = append(found, it)
	}
	if it.isNamed() && it.name.known.kind() != "" || it.name.ticked {
		return found
	}
	for _, t := range it.aside {
		example := item{name: t, class: it.class | example, kind: it.kind}
		isPartOfFile := len(it.unknown) > 0 && it.class&(generic|generated) == 0 || it.kind == someCode
		switch k := m.exists.classify(example, m.deeds()[0]); {
		case !t.is(name) || k == aPath && isPartOfFile || k == someCode && onlyIllustrates(t, it):
		default:
			found = append(found, example)
		}
	}
	return found
}

func (m *maker) forbid(it item, d deed) {
	if !it.isNamed() {
		if (d == editing || d == altering) && !has(it.places, tests|language) && !slices.Contains(m.exists.globs(it), "*.md") {
			m.forbidFiles(it, d)
		}
		return
	}
	switch k := m.exists.classify(it, d); {
	case k != aPath:
		m.forbidName(it, d, k)
	case d == importing:
		m.forbidFolderImport(it)
	case (d == using || d == "") && strings.HasSuffix(it.name.text, ".sh"):
		m.forbidCommand(it, d)
	default:
		m.forbidFiles(it, d)
	}
}

func (m *maker) forbidName(it item, d deed, k kind) {
	isConcept := it.name.known.class != 0 && it.name.known.kind() == ""
	switch quoted, missing := "`"+it.name.text+"`", m.missingEvidence(it, k); {
	case d.takesFiles() && (d != committing || k != someCode && k != aFlag && !isConcept):
		m.refuse(quoted + " is not a path")
	case !m.servesOnlyAims(it, k):
		m.refuse("it depends on what " + quoted + " is used for")
	case m.mayBeExample(it, k):
		m.refuse(quoted + " reads as an example")
	case missing != "":
		m.refuse(missing)
	case isConcept:
		m.forbidConcept(it, d)
	case k == aCommand || k == aFlag:
		m.forbidCommand(it, d)
	case k == anImport:
		m.forbidPackage(it, d)
	case k == someCode:
		m.forbidCode(it)
	case k == unclear:
		m.forbidUnclear(it, d)
	default:
		m.refuse(quoted + " is too common to forbid")
	}
}

// servesOnlyAims reports whether the aims that the ban names are all that the thing is ever used for.
func (m *maker) servesOnlyAims(it item, k kind) bool {
	text := strings.ToLower(it.name.text)
	program, _, hasArguments := strings.Cut(text, " ")
	known := it.name.known
	if known.class == 0 {
		known = knownName(strings.TrimRight(program, "(.)"))
	}
	aims := m.aims
	// A command with its flags is specific enough that "to ..." gives the usual motive and no condition.
	isSpecific := k == aFlag || k == aCommand && strings.Contains(text, " -") || strings.Contains(known.keys["command"], " -")
	if (!isSpecific || m.contrasted) && !has(m.motives, evasion|succeeds) {
		aims = slices.Concat(aims, m.motives)
	}
	if (known.class == 0 || known.class&broad != 0) && (k != aCommand || !hasArguments) || known.kind() == common {
		aims = slices.Concat(aims, m.setting)
	}
	stems := strings.Fields(known.keys["for"])
	return !slices.ContainsFunc(aims, func(t token) bool { return !serves(t, text, stems) })
}

func serves(aim token, name string, stems []string) bool {
	word := strings.ToLower(aim.text)
	return aim.is(filler|conjunction|copula|pronoun|language) || aim.is(generic) && !aim.is(noun) || aim.deed() == running || aim.deed() == using ||
		len(word) > 3 && strings.Contains(name, word[:4]) ||
		slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(word, stem) })
}

func (m *maker) forbidConcept(it item, d deed) {
	keys := it.name.known.keys
	switch {
	case keys["containing"] != "":
		m.add(rules.Rule{ForbidCommand: []string{keys["command"]}, Containing: []string{keys["containing"]}})
	case keys["command"] != "" && it.name.text[0] == '-' && len(m.companions) > 0:
		m.forbidCommand(it, d)
	case keys["command"] != "":
		for text := range strings.SplitSeq(keys["command"], "; ") {
			m.forbidCommand(item{name: token{text: text}}, running)
		}
	case keys["import"] != "":
		m.addContent(it, rules.Rule{ForbidImport: []string{keys["import"]}})
	case keys["code"] != "":
		m.addContent(it, rules.Rule{Forbid: []string{keys["code"]}})
	case keys["in"] != "" && len(m.paths)+len(m.files) == 0:
		m.except = append(slices.Clip(m.except), "*.md", "*.mdx")
		fallthrough
	default:
		m.addContent(it, rules.Rule{ForbidRegex: []string{keys["regexp"]}, In: keys["in"]})
	}
}

// forbidUnclear bans a word that may be a program, a package or a function, if its place, its shape or the names around it tell which.
func (m *maker) forbidUnclear(it item, d deed) {
	rivals := slices.Clone(m.paragraph.names)
	for _, other := range m.objects {
		rivals = append(rivals, other.name)
	}
	for _, rival := range rivals {
		switch k := rival.known.kind(); {
		case k == aCommand && rival.known.class&broad == 0 && rival.text != it.name.text:
			m.forbidPackage(it, importing)
			m.forbidCommand(it, d)
			return
		case k == anImport:
			m.forbidPackage(it, d)
			return
		}
	}
	switch isOneWord := !strings.Contains(it.name.text, "-"); {
	case m.described || isOneWord && (!m.stated || !m.isFirm() || m.contrasted || m.bare):
		m.refuse("it is not clear what `" + it.name.text + "` is")
	case isOneWord: // it has a place in files, so it is no program
		m.forbidPackage(it, d)
		m.addContent(it, rules.Rule{Forbid: []string{it.name.text + "("}})
	case m.stated:
		m.forbidPackage(it, d)
	default:
		m.forbidPackage(it, d)
		m.forbidCommand(it, d)
	}
}

// addContent adds a rule on what files hold.
func (m *maker) addContent(it item, r rules.Rule) {
	if m.nowhere {
		m.refuse("only text in backticks is looked for in a commit's message")
		return
	}
	if m.part != "" && !m.stated && it.name.known.keys["globs"] == "" {
		m.refuse("no path is known for " + m.part)
		return
	}
	language := m.language
	if len(language) == 0 {
		language = strings.Fields(it.name.known.keys["globs"])
	}
	if slices.Equal(language, []string{"*.rs"}) && slices.Contains(m.except, "*_test.*") {
		m.refuse("Rust keeps tests in the files that they test")
		return
	}
	r.Paths, r.Except = within(m.paths, m.files), slices.Concat(m.except, m.wrappers())
	if len(m.language) > 0 || len(language) > 0 && language[0] != "*.rs" {
		r.Paths = within(r.Paths, language)
	}
	if len(r.Paths)+len(r.Except) == 0 && m.wanted.used[it.name.text] {
		m.refuse("the file also says to use `" + it.name.text + "`")
		return
	}
	m.add(r)
}

func (m *maker) add(r rules.Rule) {
	if !isValid(r) {
		m.refuse("no rule can match what it names")
		return
	}
	m.made = merge(m.made, r)
}

func isValid(r rules.Rule) bool {
	r.ID, r.Message = "id", "message"
	return r.Validate() == nil
}

// merge adds a rule to a list, as part of an earlier one that applies in the same places.
func merge(list []rules.Rule, r rules.Rule) []rules.Rule {
	for i := range list {
		old := &list[i]
		if !slices.Equal(old.Paths, r.Paths) || !slices.Equal(old.Except, r.Except) || !slices.Equal(old.Containing, r.Containing) ||
			!slices.Equal(old.UnlessVia, r.UnlessVia) || old.In != r.In || old.Only != r.Only || len(old.ForbidCommand) > maxGlobs {
			continue
		}
		old.Forbid, old.ForbidRegex = union(old.Forbid, r.Forbid), union(old.ForbidRegex, r.ForbidRegex)
		old.ForbidImport, old.ForbidCommand = union(old.ForbidImport, r.ForbidImport), union(old.ForbidCommand, r.ForbidCommand)
		old.ForbidWrite, old.ForbidRead = union(old.ForbidWrite, r.ForbidWrite), union(old.ForbidRead, r.ForbidRead)
		return list
	}
	return append(list, r)
}

func union(list, more []string) []string {
	for _, text := range more {
		if !slices.Contains(list, text) {
			list = append(slices.Clip(list), text)
		}
	}
	return list
}
