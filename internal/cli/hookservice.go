package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/handover"
	"worldmodel/internal/project"
	"worldmodel/internal/protect"
	"worldmodel/internal/protect/judge"
	"worldmodel/internal/rulebook"
	"worldmodel/internal/ruleset"
	"worldmodel/internal/store"
)

func newHookServiceCommand(a *app) *cobra.Command {
	service := &cobra.Command{Use: handover.Service, Short: "Work that the hook binary hands over", Hidden: true}
	service.AddCommand(
		&cobra.Command{Use: handover.Compile + " FOLDER", Args: cobra.ExactArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
			return a.compileRules(cmd.Context(), args[0])
		}},
		&cobra.Command{Use: handover.Protect, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			return a.judgeCall(cmd.Context())
		}},
		// A session's start waits for the first, so it gives up on a busy store almost at once.
		newStoreService(a, handover.Sync, store.Mend, 250*time.Millisecond),
		newStoreService(a, handover.Maintain, store.Maintain, 1500*time.Millisecond),
	)
	return service
}

func newStoreService(a *app, name string, serve func(context.Context, project.Store) error, wait time.Duration) *cobra.Command {
	return &cobra.Command{Use: name, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		found, err := a.project()
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), wait)
		defer cancel()
		return serve(ctx, found.Store)
	}}
}

func (a *app) compileRules(ctx context.Context, folder string) error {
	dir, err := a.dir()
	if err != nil {
		return err
	}
	found, _ := project.Find(dir, a.env) // outside a project the user's own rules remain
	loaded := ruleset.LoadFolder(ctx, found, a.env, folder)
	var problems []string
	for _, problem := range append(loaded.Problems(), loaded.SettingProblems...) {
		problems = append(problems, problem.String())
	}
	if _, err := a.stdout.Write(rulebook.Encode(ruleset.InForce(loaded.Rules()), loaded.Config, problems, loaded.Watched)); err != nil {
		return fmt.Errorf("hand the rules to the hook: %w", err)
	}
	return nil
}

func (a *app) judgeCall(ctx context.Context) error {
	dir, err := a.dir()
	if err != nil {
		return err
	}
	var request protect.Request
	if err := json.NewDecoder(a.stdin).Decode(&request); err != nil {
		return fmt.Errorf("read the call from the hook: %w", err)
	}
	return a.printJSON(judge.Call(ctx, request, dir, a.env))
}
