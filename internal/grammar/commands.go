package grammar

import (
	"cmp"
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

func (m *maker) forbidCommand(it item, d deed) {
	text := it.name.text
	if !it.name.ticked && !strings.ContainsAny(text, " /") {
		text = strings.ToLower(text)
	}
	text, ok := commandPattern(text)
	if !ok {
		m.refuse("no rule can match `" + it.name.text + "`")
		return
	}
	if d != running && m.stated && slices.ContainsFunc(m.paths, holdsCommands) {
		m.addContent(it, rules.Rule{Forbid: []string{text}})
		return
	}
	if m.stated && !slices.ContainsFunc(m.paths, isFolder) || m.stated && slices.Contains(m.paths, "*_test.*") || m.nowhere || d == installing && !strings.Contains(text, " ") {
		m.refuse("it is not about running `" + text + "`")
		return
	}
	for _, pattern := range m.withCompanions(text) {
		used, via := m.wanted.running(pattern, m.ban)
		if used != "" {
			m.refuse("it would also stop `" + used + "`, which the file recommends")
			continue
		}
		r := rules.Rule{ForbidCommand: []string{pattern}, Except: m.except, UnlessVia: union(via, m.runners(pattern))}
		if slices.ContainsFunc(m.paths, isFolder) {
			r.Paths = m.paths
		}
		m.add(r)
	}
}

// runners returns the programs that a ban on running something "directly" points to, or that its paragraph names alone.
func (m *maker) runners(pattern string) (found []string) {
	if program, _, _ := strings.Cut(pattern, " "); program == "git" || wordIs(program, launcher) || knownName(program).keys["rivals"] != "" {
		return nil
	}
	for _, t := range m.paragraph.names {
		text, _ := commandPattern(t.text)
		program, rest, _ := strings.Cut(text, " ")
		if knownName(program).runs() && wordIs(cmp.Or(rest, program), launcher) && (rest != "" || strings.HasSuffix(program, "x")) {
			found = union(found, []string{program})
		}
	}
	if m.bare {
		return union(found, m.wanted.runners)
	}
	return found
}

func isCommandLine(t token) bool {
	program, _, hasArguments := strings.Cut(t.text, " ")
	return hasArguments && knownName(program).runs()
}

// holdsCommands reports whether commands are written in the files, rather than run in the folder.
func holdsCommands(glob string) bool {
	return strings.Contains(glob, "script") || strings.HasSuffix(glob, ".sh") || strings.Contains(glob, "Dockerfile") ||
		strings.HasSuffix(glob, "Makefile") || strings.Contains(glob, "workflows")
}

// commandPattern drops the placeholders, unless the command means something else without them.
func commandPattern(text string) (string, bool) {
	var words []string
	dropped := false
	for word := range strings.FieldsSeq(strings.TrimPrefix(text, "$ ")) {
		if word == "..." || word == "…" || word[0] == '<' && strings.HasSuffix(word, ">") || word[0] == '[' && strings.HasSuffix(word, "]") {
			dropped = dropped || word[0] == '<'
		} else {
			words = append(words, word)
		}
	}
	text = strings.Join(words, " ")
	return text, text != "" && (!dropped || words[0] != "git" || strings.Contains(text, " -"))
}

// withCompanions puts together what "pass `--force` to `git push`" and "push to main" name apart.
func (m *maker) withCompanions(text string) []string {
	if len(m.companions) == 0 {
		if text[0] == '-' {
			return m.programsOf(text)
		}
		return []string{text}
	}
	var patterns []string
	for _, t := range m.companions {
		program, _, _ := strings.Cut(t.text, " ")
		switch {
		case text[0] == '-' && t.text[0] != '-' && (knownName(program).runs() || t.ticked && t.known.kind() != common):
			patterns = append(patterns, t.text+" "+text)
		case text[0] == '-' && t.known.keys["command"] != "":
			patterns = append(patterns, t.known.keys["command"]+" "+text)
		case text[0] != '-' && (t.text[0] == '-' || strings.HasPrefix(text, "git push") && !strings.Contains(t.text, " ")):
			patterns = append(patterns, text+" "+t.text)
		default:
			m.refuse("it depends on " + spell(m.companions))
		}
	}
	return patterns
}

// programsOf finds the command that a lone flag belongs to, if its paragraph names just one.
func (m *maker) programsOf(flag string) []string {
	var found []string
	for _, t := range m.paragraph.names {
		words := strings.Fields(t.text)
		if !knownName(words[0]).runs() {
			continue
		}
		if len(words) > 1 && wordIs(words[1], subcommand) {
			words[0] += " " + words[1]
		}
		found = union(found, []string{words[0] + " " + flag})
	}
	if len(found) != 1 {
		m.refuse("it names no program for `" + flag + "`")
		return nil
	}
	return found
}
