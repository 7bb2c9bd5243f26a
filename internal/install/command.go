package install

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// widenPath starts every script. Codex users approve this text, so a change costs each of them a new approval.
const widenPath = `PATH="$PATH:$HOME/` + linkFolder + `"; `

// ShellHook is a POSIX script that runs the hook, and is the same on every machine. Without the program it gives an
// empty reply, which no harness takes for an error or a block.
func ShellHook(args ...string) string {
	return widenPath + "command -v " + HookProgram + " >/dev/null || { echo {}; exit; }; exec " + PlainHook(args...)
}

// PlainHook runs the hook from PATH in any shell.
func PlainHook(args ...string) string { return HookProgram + " " + strings.Join(args, " ") }

// PowerShellHook runs the hook by its path if the site is the user's own, and else from PATH.
func (s Site) PowerShellHook(args ...string) string {
	if path := s.Locate(HookProgram); s.Scope == User && s.Windows && path != "" {
		return "& '" + strings.ReplaceAll(path, "'", "''") + "' " + strings.Join(args, " ")
	}
	return PlainHook(args...)
}

// InAnyShell wraps a POSIX script for a harness that runs commands in the user's shell, which may be fish.
func InAnyShell(script string) string { return "sh -c " + quoteForShell(script) }

// hookCommand matches our own commands and the plain ones that people write by hand. A command that does anything
// more is the user's. The groups are the program, in its three spellings, and the harness.
var hookCommand = regexp.MustCompile(`^(?:(?:sh -c ')?PATH="\$PATH:[^"]*"; command -v world-model-hook [^{}]*\{ [^']*; \}; exec |& )?` +
	`(?:"((?:[^"]*[/\\])?world-model-hook(?:\.exe)?)"|'((?:(?:[^']|'')*[/\\])?world-model-hook(?:\.exe)?)'|((?:[^\s;&|'"]*[/\\])?world-model-hook(?:\.exe)?))` +
	` ([a-z]+)(?: --[a-z-]+)*'?$`)

// parseHook returns the program and the harness that a hook's entry names, or "" if the entry is not ours.
func parseHook(command string, args []string) (program, harness string) {
	if len(args) > 0 && isProgram(command, HookProgram) {
		return command, args[0]
	}
	if found := hookCommand.FindStringSubmatch(command); found != nil && len(args) == 0 {
		return cmp.Or(found[1], strings.ReplaceAll(found[2], "''", "'"), found[3]), found[4]
	}
	return "", ""
}

func isProgram(command, program string) bool {
	return strings.TrimSuffix(command[strings.LastIndexAny(command, `/\`)+1:], ".exe") == program
}

// serverName is our MCP server's name in every harness.
const serverName = "world_model"

const serverScript = widenPath + "exec " + MainProgram + " mcp"

// server is how a harness starts an MCP server.
type server struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// server returns the plainest entry that works at the site. A harness with a shortPath may not see the user's PATH.
func (s Site) server(shortPath bool) server {
	plain := server{Command: MainProgram, Args: []string{"mcp"}}
	switch {
	case s.Windows && s.Scope == User:
		plain.Command = cmp.Or(s.Locate(MainProgram), MainProgram)
	case !s.Windows && (shortPath || s.onPath(MainProgram) == ""):
		return server{Command: "sh", Args: []string{"-c", serverScript}}
	}
	return plain
}

// arguments returns what an entry passes after `mcp`, and whether it starts our server at all.
func (e server) arguments() (extra []string, ours bool) {
	if e.Command == "sh" && len(e.Args) == 2 && strings.HasPrefix(e.Args[1], serverScript) {
		return strings.Fields(strings.TrimPrefix(e.Args[1], serverScript)), true
	}
	if isProgram(e.Command, MainProgram) && len(e.Args) > 0 && e.Args[0] == "mcp" {
		return e.Args[1:], true
	}
	return nil, false
}

// keeps reports whether an entry of ours can stay in place of wanted: it works here, or the user added arguments.
// So teammates whose machines differ do not rewrite each other's committed entry.
func (s Site) keeps(entry, wanted server) bool {
	switch extra, _ := entry.arguments(); {
	case len(extra) > 0 || entry.Command == wanted.Command && slices.Equal(entry.Args, wanted.Args):
		return true
	case entry.Command == "sh":
		return !s.Windows
	}
	return filepath.IsAbs(entry.Command) && s.runnable(entry.Command)
}
