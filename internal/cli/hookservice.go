package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/afteredit"
	"worldmodel/internal/agenda"
	"worldmodel/internal/backtest"
	"worldmodel/internal/codecheck/checkers"
	"worldmodel/internal/correction"
	"worldmodel/internal/correction/cue"
	"worldmodel/internal/fleeting"
	"worldmodel/internal/handover"
	"worldmodel/internal/learn"
	"worldmodel/internal/linters"
	"worldmodel/internal/project"
	"worldmodel/internal/protect"
	"worldmodel/internal/protect/judge"
	"worldmodel/internal/rulebook"
	"worldmodel/internal/ruleset"
	"worldmodel/internal/seeding"
	"worldmodel/internal/store"
	"worldmodel/internal/upkeep"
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
		newStoreService(a, handover.Listen, a.listen, 1500*time.Millisecond),
		newEditsService(a),
		newStoreService(a, handover.Inspect, a.inspectEdit, afteredit.Deadline),
		newEmbedService(a),
		newExchangeService(a),
		newStoreService(a, handover.Recall, a.answerHook, 400*time.Millisecond),
		newStoreService(a, handover.Remind, a.grantWishes, 1500*time.Millisecond),
		// A session's start waits for the first, so it gives up on a busy store almost at once.
		newStoreService(a, handover.Sync, a.sync, 250*time.Millisecond),
		newStoreService(a, handover.Upgrade, upgrade, time.Minute),
		newStoreService(a, handover.Lessons, a.storeLessons, lessonsWait),
		newStoreService(a, handover.Maintain, a.maintain, 1500*time.Millisecond),
		newStoreService(a, handover.Index, seeding.Follow, backgroundSeeding),
		newStoreService(a, handover.Consult, a.consultUnattended, unattendedWait),
	)
	return service
}

func newStoreService(a *app, name string, serve func(context.Context, project.Project) error, wait time.Duration) *cobra.Command {
	return &cobra.Command{Use: name, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		found, err := a.project()
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), wait)
		defer cancel()
		return serve(ctx, found)
	}}
}

func (a *app) readFromHook(what string, into any) error {
	if err := json.NewDecoder(a.stdin).Decode(into); err != nil {
		return fmt.Errorf("read the %s from the hook: %w", what, err)
	}
	return nil
}

func (a *app) sync(ctx context.Context, p project.Project) error {
	if err := store.Mend(fleeting.Mark(ctx), p.Store); err != nil {
		return err
	}
	return learn.CatchUp(ctx, p, a.env)
}

func upgrade(ctx context.Context, p project.Project) error { return store.Sync(ctx, p.Store) }

// maintain looks after the store and the backtest side by side, since they have the same short time.
func (a *app) maintain(ctx context.Context, p project.Project) error {
	var backtesting sync.WaitGroup
	defer backtesting.Wait()
	backtesting.Go(func() {
		if backtest.IsStale(ctx, p) {
			_ = ruleset.Backtest(ctx, p) // the last results stand, and `rule backtest` says what is wrong
		}
	})
	upkeep.DropUnusedRules(p, a.env, time.Now())
	if err := learn.CatchUp(ctx, p, a.env); err != nil {
		return err
	}
	return store.Maintain(ctx, p.Store)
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
	allowed, _ := linters.Allowed(loaded.Config, found, a.env)
	if _, err := a.stdout.Write(rulebook.Encode(ruleset.InForce(loaded.Rules()), loaded.Config, allowed.AfterEdit, problems, loaded.Watched)); err != nil {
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
	if err := a.readFromHook("call", &request); err != nil {
		return err
	}
	return a.printJSON(judge.Call(ctx, request, dir, a.env))
}

func (a *app) listen(ctx context.Context, p project.Project) error {
	var request cue.Request
	if err := a.readFromHook("message", &request); err != nil {
		return err
	}
	request.Text = agenda.WithoutWishes(request.Text, time.Now())
	reply, err := correction.Teach(ctx, p, a.env, request)
	if err != nil {
		return err
	}
	return a.printJSON(reply)
}

func (a *app) inspectEdit(ctx context.Context, p project.Project) error {
	var request afteredit.Request
	if err := a.readFromHook("edit", &request); err != nil {
		return err
	}
	// The process is short-lived, and collecting garbage would be a fifth of its time.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(256 << 20)
	return a.printJSON(checkers.AfterEdit(fleeting.Mark(ctx), p, a.env, request))
}
