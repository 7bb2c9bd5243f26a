package cli

import (
	"context"
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/agenda"
	"worldmodel/internal/brief"
	"worldmodel/internal/fleeting"
	"worldmodel/internal/project"
	"worldmodel/internal/relevance"
	"worldmodel/internal/store"
)

func newTasksCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "tasks",
		Short:   "List the open tasks and reminders",
		Example: "  world-model remember --kind task \"Drop the old invoices table\"\n  world-model tasks",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := a.project()
			if err != nil {
				return err
			}
			open, err := agenda.List(cmd.Context(), found.Store, time.Now())
			if err != nil {
				return err
			}
			return a.print(open, asJSON)
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func newDoneCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "done ID",
		Short:   "End a task or a reminder",
		Example: "  world-model done 05bsakbx",
		Args:    needs("the id of one task or reminder, as `world-model tasks` lists it", true),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := a.project()
			if err != nil {
				return err
			}
			var result agenda.Finished
			if err := a.write(cmd.Context(), found.Store, func(w *store.Writer) (err error) {
				result, err = agenda.Finish(w, args[0], byCommand)
				return err
			}); err != nil {
				return err
			}
			return a.print(result, asJSON)
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) grantWishes(ctx context.Context, p project.Project) error {
	var message brief.Wish
	if err := a.readFromHook("message", &message); err != nil {
		return err
	}
	granted, err := agenda.Grant(ctx, p, message)
	if err != nil {
		return err
	}
	return a.printJSON(granted)
}

func (a *app) answerHook(ctx context.Context, p project.Project) error {
	var question brief.Question
	if err := a.readFromHook("question", &question); err != nil {
		return err
	}
	return json.NewEncoder(a.stdout).Encode(relevance.Answer(fleeting.Mark(ctx), p.Store, question))
}
