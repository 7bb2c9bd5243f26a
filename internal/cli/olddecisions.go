package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"worldmodel/internal/memory"
	"worldmodel/internal/moment"
	"worldmodel/internal/oldrecord"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

// decisionLog has the keys of World Model MCP's get_decision_log.
type decisionLog struct {
	Decisions []oldrecord.Decision `json:"decisions"`
	Count     int                  `json:"count"`
	lines     []string
}

func (l decisionLog) String() string {
	if l.Count == 0 {
		return "No decision matches. `world-model remember --kind decision TEXT` records one."
	}
	return strings.Join(l.lines, "\n")
}

func newDecisionsCommand(a *app) *cobra.Command {
	var filter oldrecord.DecisionFilter
	limit := positive(20)
	cmd := &cobra.Command{
		Use:     "decisions",
		Short:   "List what agents proposed and people decided, newest first",
		Example: "  world-model decisions --type correction --file src/api",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().StringVar(&filter.Session, "conversation", "", "only those of the conversation with this `id`")
	keepOldName(cmd, "session", "conversation")
	cmd.Flags().StringVar(&filter.File, "file", "", "only those whose file has this `text` in its path")
	cmd.Flags().StringVar(&filter.Type, "type", "", "only this `type`: correction, approval or rejection")
	cmd.Flags().Var(&limit, "limit", "list at most `N`")
	return a.answering(cmd, func(r *store.Reader, found project.Project, _ []string) (fmt.Stringer, error) {
		filter.Type, filter.Limit = strings.ToLower(filter.Type), int(limit)
		if !slices.Contains([]string{"", oldrecord.Correction, oldrecord.Approval, oldrecord.Rejection}, filter.Type) {
			return nil, fmt.Errorf("there is no type %.40q; choose correction, approval or rejection", filter.Type)
		}
		if inside, err := memory.FileIn(found.Root, found.Root, filter.File); err == nil && (filepath.IsAbs(filter.File) || strings.HasPrefix(filter.File, "./")) {
			filter.File = strings.TrimSuffix(inside, ".") // the root takes all
		}
		return readDecisions(r, filter)
	})
}

func readDecisions(r *store.Reader, filter oldrecord.DecisionFilter) (log decisionLog, err error) {
	const shown = 300
	if log.Decisions, err = oldrecord.Decisions(r, filter); err != nil {
		return log, err
	}
	log.Count = len(log.Decisions)
	for _, d := range log.Decisions {
		m, err := r.Memory(d.ID)
		if errors.Is(err, store.ErrNoMemory) { // it is the evidence of a rule
			m = d.Memory("")
		} else if err != nil {
			return log, err
		}
		log.lines = append(log.lines, terminal.Line(fmt.Sprintf("%-8s  %s  %-10s  %s", d.ID, moment.Minute(d.At.Time), d.Type, m.Line(shown))))
	}
	return log, nil
}
