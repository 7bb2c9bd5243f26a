package mine

import (
	"fmt"
	"strings"

	"worldmodel/internal/plural"
	"worldmodel/internal/proposal"
	"worldmodel/internal/terminal"
	"worldmodel/internal/transcript"
)

// Summary is what one run read and found.
type Summary struct {
	Transcripts int     `json:"transcripts"`
	Read        int     `json:"read"` // transcripts that are new or have changed
	Rows        int     `json:"rows"`
	Prompts     int     `json:"prompts"`
	Skipped     Skipped `json:"skipped"`
	proposal.Tally
}

// Skipped counts the rows that were not read, and names the files.
type Skipped struct {
	Huge       int      `json:"huge"`
	Cut        int      `json:"cut"`
	Unknown    int      `json:"unknown"`
	Elsewhere  int      `json:"elsewhere"` // the agent stood outside the project
	Unreadable []string `json:"unreadable,omitempty"`
}

func (s *Summary) skipFile(err error) {
	s.Skipped.Unreadable = append(s.Skipped.Unreadable, err.Error())
}

func (s *Summary) countRow(row transcript.Row, isOurs bool) {
	switch s.Rows++; {
	case row.Fault == transcript.Huge:
		s.Skipped.Huge++
	case row.Fault == transcript.Cut:
		s.Skipped.Cut++
	case row.Fault == transcript.Unknown:
		s.Skipped.Unknown++
	case !isOurs:
		s.Skipped.Elsewhere++
	}
}

func (s Summary) String() string {
	var lines []string
	switch all := plural.Count(s.Transcripts, "transcript"); {
	case s.Transcripts == 0:
		lines = []string{"Found no Claude Code, Codex or pi transcript of this project. " +
			"If a harness keeps its files elsewhere, set CLAUDE_CONFIG_DIR, CODEX_HOME or PI_CODING_AGENT_DIR."}
	case s.Read == 0:
		lines = []string{"Nothing is new in " + all + "."}
	default:
		read := fmt.Sprintf("Read %s in %s of %d of %s.", plural.Count(s.Prompts, "prompt"), plural.Count(s.Rows, "new row"), s.Read, all)
		lines = append([]string{read}, s.Lines()...)
	}
	if rows := proposal.Reasons(map[string]int{
		"too large": s.Skipped.Huge, "cut or damaged": s.Skipped.Cut, "of an unknown type": s.Skipped.Unknown, "from outside the project": s.Skipped.Elsewhere,
	}); rows != "" {
		lines = append(lines, "Skipped rows: "+rows+".")
	}
	if files := s.Skipped.Unreadable; len(files) > 0 {
		lines = append(lines, fmt.Sprintf("Could not read %s (%s).", plural.Count(len(files), "file"), terminal.Line(files[0])))
	}
	return strings.Join(lines, "\n")
}
