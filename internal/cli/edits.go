package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/edits"
	"worldmodel/internal/handiwork"
	"worldmodel/internal/handover"
)

// editsWait is for git and for a busy store, while a prompt waits.
const editsWait = 1500 * time.Millisecond

// newEditsService prints a line for each thing that the user is to hear. Its argument is how they start our command.
func newEditsService(a *app) *cobra.Command {
	return &cobra.Command{Use: handover.Edits + " COMMAND", Args: cobra.ExactArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
		found, err := a.project()
		if err != nil {
			return err
		}
		data, err := io.ReadAll(io.LimitReader(a.stdin, handiwork.MaxSize))
		if err != nil {
			return fmt.Errorf("read the agent's work from the hook: %w", err)
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), editsWait)
		defer cancel()
		outcomes, err := edits.Learn(ctx, found, a.env, handiwork.Decode(data))
		for _, outcome := range outcomes {
			if line := outcome.Announcement(args[0]); line != "" {
				fmt.Fprintln(a.stdout, line)
			}
		}
		return err
	}}
}
