package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/across"
	"worldmodel/internal/oldstore"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
	"worldmodel/internal/truth"
)

// newOldCommands returns the commands of World Model MCP that help leaves out. docs/reference/moving.md lists them.
func newOldCommands(a *app) []*cobra.Command {
	commands := []*cobra.Command{newDecisionsCommand(a), newDecayCommand(a), newRegisterCommand(a), newSearchGlobalCommand(a), newMigrateCommand(a)}
	for _, cmd := range commands {
		cmd.Hidden = true
	}
	return commands
}

// addOldFlag adds a flag that help leaves out.
func addOldFlag(cmd *cobra.Command, value *positive, name string) {
	cmd.Flags().VarPF(value, name, "", "as in World Model MCP").Hidden = true
}

func newRegisterCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "register",
		Short:   "The same as `projects add`",
		Example: "  world-model register",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			entry, err := a.addProject("")
			if err == nil {
				_, err = fmt.Fprintf(a.stdout, nowListed+"\n", entry.Name, terminal.Line(entry.Path))
			}
			return err
		},
	}
}

func newSearchGlobalCommand(a *app) *cobra.Command {
	cmd := newQueryCommand(a)
	cmd.Use, cmd.Short, cmd.Long, cmd.Example = "search-global TEXT", "The same as `query --all-projects`", "", "  world-model search-global User.findOne"
	everywhere := cmd.Flags().Lookup("all-projects")
	everywhere.Hidden = everywhere.Value.Set("true") == nil
	return cmd
}

func newDecayCommand(a *app) *cobra.Command {
	var asJSON, yes, dryRun bool
	var days int
	cmd := &cobra.Command{
		Use:   "decay",
		Short: "End the old facts that only an agent stands behind",
		Long: "End the facts that have been neither recorded, confirmed nor used for some days. What a person stated, confirmed,\n" +
			"imported or pinned stays. It lists them and asks first, and `world-model undo` takes it back.\n" +
			"You need not run it: such facts fade from briefs by themselves.",
		Example: "  world-model decay --days 180 --yes",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			const mostDays = 1_000_000
			if days < 0 || days > mostDays {
				return fmt.Errorf("--days must be a whole number from 0 to %d", mostDays)
			}
			var result truth.Decay
			find := func(r *store.Reader, now time.Time) (err error) {
				result, err = truth.FindDecayed(r, days, now)
				return err
			}
			if err := a.plan(cmd.Context(), nil, find); err != nil {
				return err
			} else if dryRun || len(result.Ended) == 0 {
				return a.print(result, asJSON)
			}
			if !yes {
				fmt.Fprintln(a.stderr, terminal.Escape(result.String()))
				if !a.agrees("End them?") {
					return errors.New("nothing was ended; add --yes to end them without being asked")
				}
			}
			if err := a.plan(cmd.Context(), &result.Plan, find); err != nil {
				return err
			}
			return a.print(result, asJSON)
		},
	}
	cmd.Flags().IntVar(&days, "days", 90, "end those that have been quiet for `N` days")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would end, and change nothing")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// withTranscriptLines has recall show a transcript, as World Model MCP's did, if it is given lines.
func (a *app) withTranscriptLines(cmd *cobra.Command) *cobra.Command {
	var lines lineRange
	var first, last positive
	cmd.Flags().VarPF(&lines, "lines", "", "as in World Model MCP").Hidden = true
	addOldFlag(cmd, &first, "line-start")
	addOldFlag(cmd, &last, "line-end")
	search := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if lines == (lineRange{}) {
			lines = lineRange{int(first), int(last)}
		}
		switch {
		case lines == lineRange{}:
			if len(args) == 1 && isUUID(args[0]) {
				fmt.Fprintf(a.stderr, "recall searches memories. If that is a conversation, run `world-model transcript %s`.\n", args[0])
			}
			return search(cmd, args)
		case len(args) != 1 || strings.TrimSpace(args[0]) == "":
			return errors.New("lines are those of one conversation; run `world-model transcript CONVERSATION --lines A:B`")
		case lines.last != 0 && lines.last < lines.first:
			return errors.New("--line-end must not be less than --line-start")
		}
		asJSON, _ := cmd.Flags().GetBool("json") // recall has that flag
		return a.showTranscript(cmd.Context(), args[0], lines, asJSON)
	}
	return cmd
}

func isUUID(text string) bool {
	return len(text) == 36 && strings.Count(text, "-") == 4 && strings.Trim(text, "0123456789abcdef-") == ""
}

func newMigrateCommand(a *app) *cobra.Command {
	var asJSON, dryRun bool
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Copy in the memories and learned rules of this project's other clones",
		Long: "Copy in the memories and learned rules of the clones to which World Model MCP gave this project's id.\n" +
			"They stay as they are, and `world-model undo` takes back one clone at a time.",
		Example: "  world-model migrate --dry-run",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := a.project()
			if err != nil {
				return err
			}
			result, err := across.Migrate(cmd.Context(), a.env, found, byCommand, dryRun)
			err = a.printGained(result, len(result.Merged)+len(result.Imported) > 0, asJSON, err)
			if err == nil && slices.ContainsFunc(result.Imported, func(r oldstore.Report) bool { return len(r.Damaged) > 0 }) {
				return errFindings
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be copied, and change nothing")
	addJSONFlag(cmd, &asJSON)
	return cmd
}
