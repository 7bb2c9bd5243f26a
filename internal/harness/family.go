package harness

// The families of instruction file, by which harnesses load them without our help.
const (
	AgentsFile     = "agents"
	LoneAgentsFile = "agents, no claude" // an AGENTS.md with no CLAUDE.md beside it
	ClaudeFile     = "claude"
	LoneClaudeFile = "claude, no agents"
	ClaudeExtra    = "claude extra" // what CLAUDE.md imports, CLAUDE.local.md and the files in .claude/
	GeminiFile     = "gemini"       // with what it imports
	CursorRules    = "cursor"
)
