package grammar

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

func (m *maker) forbidPackage(it item, d deed) {
	module := it.name.text
	if !it.name.ticked {
		module = strings.ToLower(module)
	}
	if module[0] == '.' && !strings.Contains(module, "/") {
		m.refuse("`" + module + "` is not a module")
		return
	}
	if len(m.companions) > 0 {
		m.refuse("it depends on " + spell(m.companions))
		return
	}
	if it.name.known.class&tool != 0 && d != importing && d != installing && (m.bare || slices.ContainsFunc(m.paragraph.names, isCommandLine)) {
		m.forbidCommand(item{name: token{text: module}}, running) // a script runs it, so its imports are sound
		return
	}
	if slices.ContainsFunc(m.paragraph.names, func(t token) bool {
		return strings.Contains(t.text, `"`+module+`"`) || strings.Contains(t.text, "'"+module+"'") || strings.HasPrefix(t.text, "from "+module+" ")
	}) {
		m.refuse("what it recommends imports `" + module + "` too")
		return
	}
	if slices.ContainsFunc(m.paragraph.names, func(t token) bool {
		return strings.HasPrefix(t.text, module+"/") || strings.HasPrefix(t.text, module+".") && t.known.class == 0 && m.contrasted ||
			strings.Contains(t.text, "'"+module+"/") || strings.Contains(t.text, `"`+module+"/")
	}) {
		m.addContent(it, rules.Rule{ForbidRegex: []string{`\b(?:from|import|require)\s*\(?\s*["']` + regexp.QuoteMeta(module) + `["']`}})
		return
	}
	m.addContent(it, rules.Rule{ForbidImport: []string{module}})
	m.forbidInstalling(it, d, module)
}

// forbidInstalling goes with a ban on importing a package anywhere.
func (m *maker) forbidInstalling(it item, d deed, module string) {
	if d == importing || len(m.paths)+len(m.except)+len(m.files)+len(m.part)+len(m.wrappers()) > 0 && it.name.known.class&tool == 0 {
		return
	}
	if it.name.known.class&tool != 0 && d != installing {
		m.forbidCommand(item{name: token{text: module}}, running)
	}
	var commands []string
	for _, installer := range installers(module, it.name.known.keys["market"]) {
		commands = append(commands, installer+" "+module)
	}
	if len(commands) > 0 {
		m.add(rules.Rule{ForbidCommand: commands, Paths: m.paths})
	}
}

func installers(module, market string) []string {
	js, python := []string{"npm install", "pnpm add", "yarn add", "bun add"}, []string{"pip install", "uv add", "uv pip install", "poetry add"}
	switch host, _, hasSlash := strings.Cut(module, "/"); {
	case market == "js" || module[0] == '@' && host != "@" && strings.Count(module, "/") == 1 && !strings.Contains(module, "*"):
		return js
	case market == "python":
		return python
	case market == "rust":
		return []string{"cargo add"}
	case hasSlash && strings.Contains(host, ".") && host[0] != '.' && host[0] != '@':
		return []string{"go get"}
	case market == "" && !strings.ContainsAny(module, "/.:*"):
		return slices.Concat(js, python, []string{"cargo add"})
	}
	return nil
}

// forbidFolderImport covers the ways in which languages name a folder of the same project.
func (m *maker) forbidFolderImport(it item) {
	folder := strings.Trim(strings.TrimPrefix(it.name.text, "./"), "/*")
	if hasExtension(folder) {
		folder = strings.TrimSuffix(folder, path.Ext(folder))
	}
	if !isModule(folder) || strings.HasPrefix(folder, ".") || len(m.companions) > 0 {
		m.refuse("`" + it.name.text + "` is not a module")
		return
	}
	tail := strings.TrimPrefix(folder, "src/")
	quoted := regexp.QuoteMeta(tail)
	expression := `\b(?:from|import|require)\s*\(?\s*["'](?:\.\./|[@~#]/)(?:\.\./|src/)*` + quoted + `["'/]|` + // JavaScript
		`"[\w-]+\.[\w./-]+/` + quoted + `(?:/[\w/-]+)?"$|` + // Go
		`\b(?:from|import|use) (?:\.\.+|crate::|src\.)?` + strings.ReplaceAll(quoted, "/", `(?:\.|::)`) + `(?:\.\w|::| import\b)`
	m.except = append(slices.Clip(m.except), folder+"/")
	r := rules.Rule{ForbidRegex: []string{expression}}
	if strings.Contains(folder, "/") {
		r.ForbidImport = []string{folder}
	}
	m.addContent(it, r)
}
