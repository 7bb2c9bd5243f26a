package grammar

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

func (m *maker) forbidFiles(it item, d deed) {
	globs := m.exists.globs(item{name: it.name, places: it.places, kind: aPath})
	if len(globs) == 0 {
		return
	}
	if rest := slices.Concat(m.companions, m.aims, m.motives); len(rest) > 0 && !has(m.motives, evasion|succeeds) {
		m.refuse("it depends on " + spell(rest))
		return
	}
	if it.class&generated != 0 && wordIs(path.Base(strings.TrimRight(globs[0], "/*")), sources) || len(m.setting) > 0 || m.message {
		m.refuse("it is about only some of the files in " + it.name.text)
		return
	}
	if it.isNamed() && !m.isSurelyPath(it) {
		m.refuse("`" + it.name.text + "` is not in the project")
		return
	}
	if m.stated {
		globs = within(m.paths, globs)
	}
	except := slices.Concat(m.except, m.spared(globs))
	switch {
	case d == reading:
		m.add(rules.Rule{ForbidRead: globs, Except: except})
	case d == deleting || d == committing:
		m.forbidOnFiles(it, d, globs)
	case d.takesFiles() || d == creating || it.class&fresh != 0 || d == "" && m.marker.is(banned|never) && !m.contrasted:
		m.add(rules.Rule{ForbidWrite: globs, Except: except, Only: onlyOf(it, d, globs)})
	default:
		m.refuse("it does not say what must not be done to " + it.name.text)
	}
}

// isSurelyPath reports whether a name is written as only a path is, or exists. `release/v1` may as well be a branch.
func (m *maker) isSurelyPath(it item) bool {
	text := it.name.text
	return !strings.Contains(text, "/") || strings.Contains(text, "*") || it.kind == aPath || m.exists.isPath(it, using)
}

// onlyOf returns whether a ban on writing is for existing files, for new ones, or for both.
func onlyOf(it item, d deed, globs []string) string {
	isHistory := strings.Contains(strings.ToLower(strings.Join(globs, " ")), "migrat")
	switch {
	case d == altering || d == editing && (it.class&existing != 0 || isHistory):
		return "existing"
	case it.class&fresh != 0, d == creating && (!isFolder(globs[0]) || it.class&noun != 0), d == "" && isEnding(it.name.text):
		return "new"
	}
	return ""
}

// forbidOnFiles bans the commands that delete or stage a path, since no key bans only that.
func (m *maker) forbidOnFiles(it item, d deed, globs []string) {
	programs := []string{"rm ", "git rm "}
	if d == committing {
		programs = []string{"git add "}
	}
	var r rules.Rule
	for _, glob := range globs {
		if glob = strings.Trim(glob, "/"); strings.Contains(glob, "**") || strings.HasPrefix(glob, ".env") && strings.Contains(glob, "*") || len(m.except) > 0 {
			m.refuse("no command stands for all of " + it.name.text)
			return
		}
		for _, program := range programs {
			r.ForbidCommand = append(r.ForbidCommand, program+glob)
			if isFolder(it.name.text) {
				r.ForbidCommand = append(r.ForbidCommand, program+glob+"/*")
			}
		}
	}
	m.add(r)
}

// spared returns the files among the banned ones that the same paragraph speaks well of.
func (m *maker) spared(globs []string) []string {
	var found []string
	for _, glob := range globs {
		if strings.HasPrefix(glob, ".env") && strings.Contains(glob, "*") {
			found = append(found, ".env*.example", ".env*.sample", ".env*.template")
		}
		for _, t := range m.paragraph.names {
			inner := strings.Trim(m.exists.glob(t.text), "/*")
			matches, _ := path.Match(glob, inner)
			folder := strings.Trim(glob, "/*")
			if inner != folder && !strings.Contains(inner, " ") && (matches || isFolder(glob) && strings.HasPrefix(inner, folder+"/")) {
				found = append(found, inner)
			}
		}
	}
	return found
}
