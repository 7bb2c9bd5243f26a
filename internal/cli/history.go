package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/history"
	"worldmodel/internal/moment"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
)

func newHistoryCommands(a *app) []*cobra.Command {
	return []*cobra.Command{newShowCommand(a), newTimelineCommand(a), newRelatedCommand(a), newLogCommand(a), newRollbackCommand(a), newPurgeCommand(a), newBackupCommand(a), newRestoreCommand(a), newExportMarkdownCommand(a)}
}

// answering makes cmd print what ask reads from the store, as text or with --json.
func (a *app) answering(cmd *cobra.Command, ask func(*store.Reader, project.Project, []string) (fmt.Stringer, error)) *cobra.Command {
	var asJSON bool
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		found, err := a.project()
		if err != nil {
			return err
		}
		var answer fmt.Stringer
		if err := store.Read(cmd.Context(), found.Store, func(r *store.Reader) (err error) {
			answer, err = ask(r, found, args)
			return err
		}); err != nil {
			return err
		}
		return a.print(answer, asJSON)
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func newShowCommand(a *app) *cobra.Command {
	return a.answering(&cobra.Command{
		Use:     "show ID",
		Short:   "Show all about one memory: its times, evidence, links and history",
		Example: "  world-model show q5sb586y",
		Args:    needs("the id of one memory, as `world-model recent` lists it", true),
	}, func(r *store.Reader, found project.Project, args []string) (fmt.Stringer, error) {
		return history.Show(r, found.Root, args[0], time.Now())
	})
}

func newTimelineCommand(a *app) *cobra.Command {
	limit := positive(30)
	cmd := &cobra.Command{
		Use:   "timeline [QUERY]",
		Short: "List what became and stopped being true, in order",
		Long: "List what became and stopped being true, oldest first, ended memories too. With a query, only the memories that\n" +
			"have the most of its words. --since and --before apply to ends as to beginnings.",
		Example: "  world-model timeline --key dev.port\n  world-model timeline deploy --since 2026-03",
	}
	flags := addFilterFlags(cmd)
	cmd.Flags().Var(&limit, "limit", "list the last `N`")
	return a.answering(cmd, func(r *store.Reader, found project.Project, args []string) (fmt.Stringer, error) {
		filter, err := a.filter(flags, found)
		if err != nil {
			return nil, err
		}
		return history.ReadTimeline(r, strings.Join(args, " "), filter, int(limit))
	})
}

func newRelatedCommand(a *app) *cobra.Command {
	depth, limit := positive(2), positive(50)
	cmd := &cobra.Command{
		Use:     "related ID [ID]",
		Short:   "List the memories linked to one, or the shortest path between two",
		Long:    "Follow links and supersession both ways. A path may have any length, unless --depth is given.",
		Example: "  world-model related q5sb586y --depth 3\n  world-model related q5sb586y 7k2m0c4d",
		Args:    cobra.MatchAll(needs("the id of one memory, or of two", false), atMost(2)),
	}
	cmd.Flags().Var(&depth, "depth", "follow at most `N` links")
	cmd.Flags().Var(&limit, "limit", "list at most `N`")
	return a.answering(cmd, func(r *store.Reader, _ project.Project, args []string) (fmt.Stringer, error) {
		if len(args) == 1 {
			return history.Around(r, args[0], int(depth), int(limit))
		}
		if !cmd.Flags().Changed("depth") {
			depth = math.MaxInt
		}
		return history.Between(r, args[0], args[1], int(depth))
	})
}

func newLogCommand(a *app) *cobra.Command {
	limit := positive(20)
	cmd := &cobra.Command{
		Use:     "log [ID]",
		Short:   "List the changes to memories and rules, newest first",
		Long:    "List the ledger's operations by their numbers, newest first. With an id, those that changed that memory or rule.",
		Example: "  world-model log\n  world-model log q5sb586y",
		Args:    atMost(1),
	}
	cmd.Flags().Var(&limit, "limit", "list at most `N`")
	return a.answering(cmd, func(r *store.Reader, _ project.Project, args []string) (fmt.Stringer, error) {
		id := strings.Trim(strings.Join(args, ""), " []`")
		log, err := history.ReadLog(r, id, int(limit))
		if err == nil && id != "" && len(log.Operations) == 0 {
			err = fmt.Errorf("the ledger has no change to %.130q; `world-model recent` and `world-model review --all` list the ids", id)
		}
		return log, err
	})
}

func newRollbackCommand(a *app) *cobra.Command {
	var asJSON, dryRun bool
	var to string
	cmd := &cobra.Command{
		Use:   "rollback --to OPERATION|TIME",
		Short: "Put memories and learned rules back as they were",
		Long: "Revert every operation after the one with a number from `world-model log`, or after a time. That includes what was\n" +
			"learned, confirmed or muted, but no file of rules. It is one operation, which `world-model undo` takes back.",
		Example: "  world-model rollback --to 41 --dry-run\n  world-model rollback --to \"2 hours ago\"",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 || to == "" {
				return errors.New("rollback needs --to, with a number from `world-model log` or a time in quotes")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := a.project()
			if err != nil {
				return err
			}
			var result history.Rollback
			err = store.Read(cmd.Context(), found.Store, func(r *store.Reader) error {
				number, err := operationAt(r, to)
				if err == nil {
					result, err = history.PlanRollback(r, number)
				}
				return err
			})
			if result.DryRun = dryRun; err == nil && !dryRun && result.Reverted > 0 {
				err = a.write(cmd.Context(), found.Store, func(w *store.Writer) (err error) {
					result, err = history.RollBack(w, result.To, byCommand)
					return err
				})
			}
			if err != nil {
				return err
			}
			return a.print(result, asJSON)
		},
	}
	cmd.Flags().StringVar(&to, "to", "", "the last `operation` to keep, 0 for none; or a time, where a day means its end")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be reverted, and change nothing")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func operationAt(r *store.Reader, text string) (uint64, error) {
	if number, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64); err == nil {
		return number, nil
	}
	span, err := moment.Parse(text, time.Now())
	if err != nil {
		return 0, fmt.Errorf("--to needs a number from `world-model log`, or a time: %w", err)
	}
	return r.LastOperationAt(span.End)
}
