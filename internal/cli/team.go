package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"worldmodel/internal/embedding"
	"worldmodel/internal/handover"
	"worldmodel/internal/project"
	"worldmodel/internal/projects"
	"worldmodel/internal/team"
	"worldmodel/internal/terminal"
)

type teamAction func(context.Context, project.Project, []string) (fmt.Stringer, error)

func newTeamCommand(a *app) *cobra.Command {
	var asJSON, force bool
	running := func(act teamAction) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error { return a.actOnTeam(cmd.Context(), act, args, asJSON) }
	}
	status := running(func(ctx context.Context, p project.Project, _ []string) (fmt.Stringer, error) {
		handover.Program{}.Exchange(p, handover.AtRest)
		return team.Examine(ctx, p, a.env)
	})
	cmd := &cobra.Command{
		Use:   "team",
		Short: "Share learned rules and memories through a PostgreSQL database",
		Long: "Share learned rules and memories through a PostgreSQL database. Each clone keeps a whole copy, so agents go on\n" +
			"while the database is down. Prompts, events, quoted evidence and working state never leave the machine.",
		Example: "  world-model team join postgres://ana@db.example.com/memory\n  world-model team status",
		Args:    cobra.NoArgs,
		RunE:    status,
		// These exchange by themselves.
		PersistentPreRun: func(*cobra.Command, []string) {},
	}
	cmd.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON")
	leave := &cobra.Command{
		Use:     "leave",
		Short:   "Fetch all of the team's memory, and work alone again",
		Example: "  world-model team leave",
		Args:    cobra.NoArgs,
		RunE: running(func(ctx context.Context, p project.Project, _ []string) (fmt.Stringer, error) {
			return team.Leave(ctx, p, a.env, force)
		}),
	}
	leave.Flags().BoolVar(&force, "force", false, "leave even if the database cannot be reached")
	cmd.AddCommand(newTeamJoinCommand(a, running), leave, &cobra.Command{
		Use:     "status",
		Short:   "Show the team's database, and what waits to be sent",
		Example: "  world-model team status --json",
		Args:    cobra.NoArgs,
		RunE:    status,
	}, &cobra.Command{
		Use:     "sync",
		Short:   "Send and fetch now, and wait until that is done",
		Long:    "Send and fetch now, and wait until that is done. Prompts and commands do the same, but wait only a second.",
		Example: "  world-model team sync",
		Args:    cobra.NoArgs,
		RunE: running(func(ctx context.Context, p project.Project, _ []string) (fmt.Stringer, error) {
			return team.Sync(ctx, p, a.env)
		}),
	})
	return cmd
}

func newTeamJoinCommand(a *app, running func(teamAction) func(*cobra.Command, []string) error) *cobra.Command {
	var request team.Joining
	cmd := &cobra.Command{
		Use:   "join [URL]",
		Short: "Send this clone's memory to a team's database, and fetch the team's",
		Long: "Send this clone's learned rules and memories to a team's database, and fetch the team's. The address is kept in\n" +
			"your own config. - reads it from standard input, and another clone of the project on this machine needs none.\n" +
			"Clones find each other by the repository's first commit, or by its remote.",
		Example: "  world-model team join --dry-run postgres://ana@db.example.com/memory\n" +
			"  world-model team join 'postgres://ana@db.example.com/memory?sslmode=verify-full'",
		Args: atMost(1),
		RunE: running(func(ctx context.Context, p project.Project, args []string) (fmt.Stringer, error) {
			if request.URL = strings.Join(args, ""); request.URL == "-" {
				line, err := io.ReadAll(io.LimitReader(a.stdin, 8<<10))
				if request.URL = strings.TrimPrefix(string(line), "\ufeff"); err != nil {
					return nil, err
				}
			}
			return team.Join(ctx, p, a.env, request)
		}),
	}
	cmd.Flags().StringVar(&request.ID, "id", "", "share with the clones that give this `name`, whatever their history")
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say how much would be sent and fetched, and change nothing")
	return cmd
}

func (a *app) actOnTeam(ctx context.Context, act teamAction, args []string, asJSON bool) error {
	found, err := a.project()
	if err != nil {
		return err
	}
	progress := a.progress("Exchanging with the team")
	result, err := act(ctx, found, args)
	if progress.End(); err != nil {
		return err
	}
	if found.Store.IsInTeam() {
		projects.Join(a.env, found)
		embedding.CatchUp(found, a.env)
	}
	return a.print(result, asJSON)
}

func newExchangeService(a *app) *cobra.Command {
	return &cobra.Command{Use: handover.Exchange, Args: cobra.MaximumNArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
		found, err := a.project()
		if err != nil {
			return err
		}
		done, err := team.Follow(cmd.Context(), found, a.env, slices.Contains(args, handover.AtRest))
		if done.Received > 0 {
			embedding.CatchUp(found, a.env)
		}
		return err
	}}
}

// fetchFromTeam lets a command answer with what teammates have sent. Those that git's hooks and status lines run never wait for that.
func (a *app) fetchFromTeam(cmd *cobra.Command) {
	top := cmd
	for top.HasParent() && top.Parent().HasParent() {
		top = top.Parent()
	}
	isAboutMemory := slices.Contains([]string{rulesGroup, learningGroup, memoryGroup, historyGroup}, top.GroupID) && top.Name() != "check"
	if isAboutMemory || slices.Contains([]string{"status", "doctor", "dashboard"}, top.Name()) && !cmd.Flags().Changed("line") {
		if here, err := a.project(); err == nil {
			handover.Program{}.Exchange(here, handover.AtRest)
		}
	}
}

// sendToTeam follows a write. It tells a person if that has to wait.
func (a *app) sendToTeam(cmd *cobra.Command, here project.Project) {
	isOver := handover.Program{}.Exchange(here, handover.AtRest)
	if isServer := cmd.Name() == "mcp" || cmd.Name() == "dashboard"; isOver && !isServer && team.Trouble(here.Store) != "" {
		fmt.Fprintln(a.stderr, "world-model: this is stored here, and goes to your team later, since", terminal.Line(team.Trouble(here.Store)))
	}
}
