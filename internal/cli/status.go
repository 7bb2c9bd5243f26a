package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/report"
)

func newStatusCommand(a *app) *cobra.Command {
	var asJSON, asLine bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show this project's rules files, store and counts",
		Example: "  world-model status\n  world-model status --json\n  world-model status --line",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asLine {
				a.printStatusLine(cmd.Flags().Changed("project-dir"))
				return nil
			}
			found, err := a.project()
			if err != nil {
				return err
			}
			status, err := report.GatherStatus(cmd.Context(), found, a.env)
			return errors.Join(a.print(status, asJSON), err)
		},
	}
	addJSONFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&asLine, "line", false, "print one short line for Claude Code's status line, and nothing outside a project")
	cmd.MarkFlagsMutuallyExclusive("json", "line")
	return cmd
}

func newAuditCommand(a *app) *cobra.Command {
	var asJSON bool
	var session, export string
	limit := positive(50)
	cmd := &cobra.Command{
		Use:   "audit-compactions",
		Short: "List compactions, and what the model was told after each",
		Long: "List compactions, newest first. The brief after each is one of:\n" +
			"  delivered  handed over for the first request after the compaction\n" +
			"  late       handed over at a later event, so the model may have gone a request without it\n" +
			"  pending    the harness has not called since at an event that reaches the model\n" +
			"  empty      there was nothing to say",
		Example: "  world-model audit-compactions --limit 5\n  world-model audit-compactions --output audit.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := a.project()
			if err != nil {
				return err
			}
			if export != "" && !cmd.Flags().Changed("limit") {
				limit = math.MaxInt
			}
			audit, err := report.GatherAudit(cmd.Context(), found.Store, session, int(limit))
			if err != nil {
				return err
			}
			if export != "" {
				return a.exportAudit(audit, export, asJSON)
			}
			return a.print(audit, asJSON)
		},
	}
	cmd.Flags().StringVar(&session, "conversation", "", "only those of the conversation with this `id`")
	keepOldName(cmd, "session", "conversation")
	cmd.Flags().Var(&limit, "limit", "at most `N`; --output has all unless this is given")
	cmd.Flags().StringVarP(&export, "output", "o", "", "write them to this `file` as JSON Lines, or to standard output if it is -")
	keepOldName(cmd, "export", "output")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) exportAudit(audit report.Audit, path string, asJSON bool) error {
	var lines bytes.Buffer
	for _, row := range audit.Entries {
		if err := json.NewEncoder(&lines).Encode(row); err != nil {
			return err
		}
	}
	if path == "-" {
		_, err := a.stdout.Write(lines.Bytes())
		return err
	}
	write := atomicfile.Write
	if info, err := os.Stat(a.fromDir(path)); err == nil && !info.Mode().IsRegular() {
		write = os.WriteFile // a pipe or a device must not be replaced
	}
	if err := write(a.fromDir(path), lines.Bytes(), 0o600); err != nil {
		if failure, ok := errors.AsType[*os.PathError](err); ok {
			err = failure.Err // its path is that of a temporary file
		}
		return fmt.Errorf("cannot export to %s: %w", path, err)
	}
	if asJSON {
		return a.printJSON(audit)
	}
	_, err := fmt.Fprintf(a.stdout, "Compactions written to %s: %d.\n", path, audit.Count)
	return err
}
