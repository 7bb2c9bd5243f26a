package instructions

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/harness"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

// maxFolderFiles bounds the names that are looked at in one folder of rules or skills.
const maxFolderFiles = 2000

// source is a file to read, and the harnesses that load it by themselves.
type source struct {
	path     string
	families []string
	imported []string // the families of what it imports
	depth    int      // of imports
}

// sources returns the instruction files of a folder, in the order in which they are read.
func (r *Reader) sources(folder string) (found []source) {
	dir := filepath.Join(r.root, folder)
	has := func(name string) bool { return r.exists(filepath.Join(dir, name)) }
	for _, name := range project.InstructionNames(folder) {
		s := source{path: filepath.Join(dir, name)}
		r.watch(s.path)
		switch {
		case !has(name):
			continue
		case name == "AGENTS.md" && !has("CLAUDE.md") && !has(".claude/CLAUDE.md"):
			s.families = []string{harness.AgentsFile, harness.LoneAgentsFile}
		case name == "AGENTS.md":
			s.families = []string{harness.AgentsFile}
		case name == "CLAUDE.md":
			s.families, s.imported = []string{harness.ClaudeFile}, []string{harness.ClaudeExtra}
			if !has("AGENTS.md") {
				s.families = append(s.families, harness.LoneClaudeFile)
			}
		case name == ".claude/CLAUDE.md", name == "CLAUDE.local.md", name == ".claude/rules/":
			s.families, s.imported = []string{harness.ClaudeExtra}, []string{harness.ClaudeExtra}
		case name == "GEMINI.md":
			s.families, s.imported = []string{harness.GeminiFile}, []string{harness.GeminiFile}
		case strings.HasPrefix(name, ".cursor"):
			s.families = []string{harness.CursorRules}
		}
		if !strings.HasSuffix(name, "/") {
			found = append(found, s)
			continue
		}
		budget := maxFolderFiles
		ofSkills := strings.HasSuffix(name, "skills/")
		for _, s.path = range append(r.filesIn(s.path, ofSkills, &budget), r.createdIn(s.path, ofSkills)...) {
			found = append(found, s)
		}
	}
	return found
}

// filesIn returns the Markdown files in a folder and below it. Of a skill, which is a folder, it takes only SKILL.md.
func (r *Reader) filesIn(dir string, ofSkills bool, budget *int) (files []string) {
	r.watch(dir)
	entries, _ := os.ReadDir(dir) // a file of this name holds no rules
	for _, entry := range entries {
		file := filepath.Join(dir, entry.Name())
		switch *budget--; {
		case *budget < 0:
			return files
		case entry.Name()[0] == '.':
		case !entry.IsDir() && (entry.Type()&fs.ModeSymlink == 0 || !sysfile.IsDir(file)):
			if isMarkdown(file) && !isForPeople(file) {
				files = append(files, file)
			}
		case ofSkills:
			files = append(files, filepath.Join(file, "SKILL.md"))
		case entry.IsDir() || !leadsBack(file):
			files = append(files, r.filesIn(file, false, budget)...)
		}
	}
	return files
}

// leadsBack reports whether a link's target holds the link.
func leadsBack(link string) bool {
	target, err := filepath.EvalSymlinks(link)
	holder, _ := filepath.EvalSymlinks(filepath.Dir(link))
	return err != nil || isInside(target, holder)
}

// importedBy returns the file that an @import names. A cloned repository must not have us quote private files,
// so only the project's own Markdown and text are followed.
func (r *Reader) importedBy(from source, name string) (source, bool) {
	file := filepath.Join(filepath.Dir(from.path), name)
	isText := isMarkdown(name) || path.Ext(name) == ".txt" || path.Base(name) == ".cursorrules"
	if !isText || isForPeople(name) || from.depth >= maxImportDepth || name[0] == '~' || name[0] == '/' || !isInside(r.root, file) {
		return source{}, false
	}
	return source{path: file, families: from.imported, imported: from.imported, depth: from.depth + 1}, true
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".mdc", ".markdown"}, strings.ToLower(filepath.Ext(name)))
}

// isForPeople reports whether a file speaks to a project's users or tells its history, rather than to an agent.
func isForPeople(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(filepath.Base(name)), ".")
	return stem == "README" || stem == "CHANGELOG"
}

func isInside(dir, file string) bool {
	_, inside := sysfile.Below(dir, file)
	return inside
}
