package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"worldmodel/internal/console"
	"worldmodel/internal/memory"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
	"worldmodel/internal/upkeep"
)

type purgeOptions struct {
	store.Purging
	asJSON, dryRun, yes bool
}

func newPurgeCommand(a *app) *cobra.Command {
	var o purgeOptions
	cmd := &cobra.Command{
		Use:   "purge [ID...] [--text TEXT]",
		Short: "Erase memories or a leaked text for good",
		Long: "Erase memories or learned rules, or all that hold a text, with their history and what quotes them, and rewrite the\n" +
			"database so that no byte of them stays in it or in its automatic backups. Nothing brings them back;\n" +
			"`world-model forget` only ends a memory. Backups that you made yourself are not covered.\n" +
			"It lists what would go and asks first. Where it cannot ask, it needs --yes.",
		Example: "  world-model purge q5sb586y\n  world-model purge --text - --yes < leaked.txt",
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.IDs = args; o.Text == "" && (len(args) == 0 || cmd.Flags().Changed("text")) {
				return errors.New("purge needs ids, or a --text that is not empty; see `world-model purge --help`")
			}
			return a.purge(cmd.Context(), o)
		},
	}
	cmd.Flags().StringVar(&o.Text, "text", "", "erase all that holds this `text`, in any case; - reads it from standard input")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "say what would be erased, and change nothing")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	addJSONFlag(cmd, &o.asJSON)
	return cmd
}

func (a *app) purge(ctx context.Context, o purgeOptions) error {
	found, err := a.project()
	if err == nil && o.Text == "-" {
		if o.Text, err = memory.ReadText(a.stdin); err == nil && o.Text == "" {
			err = errors.New("standard input has no text to purge")
		}
	}
	if err != nil {
		return err
	}
	o.Spare = found.SpareStore(a.env)
	var result upkeep.Purge
	if o.dryRun || !o.yes {
		if err := store.Read(ctx, found.Store, func(r *store.Reader) (err error) {
			result.Purged, err = r.PlanPurge(o.Purging)
			return err
		}); err != nil {
			return err
		}
		if result.DryRun = true; o.dryRun {
			return a.print(result, o.asJSON)
		}
		fmt.Fprintln(a.stderr, terminal.Escape(result.String()))
		if !a.agrees("This cannot be undone. Purge?") {
			return errors.New("nothing was purged; add --yes to purge without being asked")
		}
	}
	if err := store.Write(ctx, found.Store, func(w *store.Writer) (err error) {
		result.Purged, err = w.Purge(o.Purging, byCommand)
		return err
	}); err != nil {
		return err
	}
	result.DryRun = false
	if taken := upkeep.ListBackups(found.Store).Automatic; len(taken) > 0 {
		result.Fresh = taken[0].Path
	}
	return a.print(result, o.asJSON)
}

// agrees is false without a terminal, so that a script or an agent never waits for an answer.
func (a *app) agrees(question string) bool {
	if !console.IsTerminal(a.stdin) {
		return false
	}
	fmt.Fprint(a.stderr, question+" [y/N] ")
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // no answer is no
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}
