package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"worldmodel/internal/handover"
	"worldmodel/internal/version"
)

// The groups whose commands read or change rules and memories.
const (
	rulesGroup    = "Rules:"
	learningGroup = "Learning:"
	memoryGroup   = "Memory:"
	historyGroup  = "History:"
)

// newRoot leaves out the commands for people if args are a hook's, since a prompt waits for that.
func newRoot(a *app, args []string) *cobra.Command {
	root := &cobra.Command{
		Use:           "world-model",
		Short:         "Stop a coding agent from breaking or forgetting your rules",
		Version:       version.Version,
		SilenceUsage:  true,
		SilenceErrors: true,

		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			a.fetchFromTeam(cmd)
			a.watchWrites(cmd)
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVarP(&a.projectDir, "project-dir", "C", ".", "act as if started in this `folder`")
	root.AddCommand(newHookServiceCommand(a))
	if len(args) > 2 && args[0] == "--project-dir" && args[2] == handover.Service {
		return root
	}

	addGroup(root, rulesGroup, newRuleCommand(a), newCheckCommand(a), newWhyCommand(a))

	addGroup(root, learningGroup, newReviewCommand(a), newUndoCommand(a), newMineCommand(a), newIngestReviewsCommand(a), newTranscriptCommand(a), newConsultCommand(a))

	addGroup(root, memoryGroup, newMemoryCommands(a)...)

	addGroup(root, historyGroup, newHistoryCommands(a)...)

	addGroup(root, "Code:", newSeedCommand(a), newImpactCommand(a), newQueryCommand(a))

	addGroup(root, "Look after it:", newStatusCommand(a), newDashboardCommand(a), newStatusWatchCommand(a), newProjectsCommand(a), newTeamCommand(a), newEmbedCommand(a), newStatsCommand(a), newTelemetryCommand(a), newAuditCommand(a), newDoctorCommand(a), newHealthCommand(a), newGCCommand(a), newPauseCommand(a), newResumeCommand(a))

	addGroup(root, "Harnesses:", append(newInstallCommands(a), newDemoCommand(a), newSetupCommand(a), newMCPCommand(a), newGenerateCommand(a))...)

	root.AddCommand(newOldCommands(a)...)
	a.addHelp(root)
	explainMistakes(root)
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		a.addCompletions(root)
	}
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}
