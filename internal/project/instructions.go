package project

import "strings"

// Where instruction files are, in the order in which they are read. A name that ends in a slash is a folder of them.
// A hook looks for each at every call, so the spellings are few. Below the root, agents.md is likely a page about agents.
var (
	rootInstructions = [...]string{
		"AGENTS.md", "CLAUDE.md", "GEMINI.md", "AGENTS.MD", "Agents.md", "agents.md", "CLAUDE.MD", "Claude.md", "claude.md", "gemini.md",
		".claude/CLAUDE.md", "CLAUDE.local.md", ".cursorrules",
		".agents/skills/", ".agents/rules/", ".claude/skills/", ".claude/rules/", ".cursor/rules/",
	}
	nestedInstructions = [...]string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/rules/", ".cursor/rules/"}
)

// InstructionNames returns the names under which a folder, given from the root with slashes, may hold instructions.
func InstructionNames(folder string) []string {
	if folder == "" {
		return rootInstructions[:]
	}
	return nestedInstructions[:]
}

// InstructionPathspecs returns git's pathspecs for the instruction files that any folder may hold.
func InstructionPathspecs() []string {
	var specs []string
	for _, name := range nestedInstructions {
		if strings.HasSuffix(name, "/") {
			name += "**"
		}
		specs = append(specs, ":(glob)**/"+name)
	}
	return specs
}

// InstructionFolder returns the folder that a file, given from the root with slashes, holds instructions for.
// It returns "" for the root, and for any other file.
func InstructionFolder(file string) string {
	for _, name := range nestedInstructions {
		if folder, rest, found := strings.Cut(file, "/"+name); found && (rest == "" || strings.HasSuffix(name, "/")) {
			return folder
		}
	}
	return ""
}
