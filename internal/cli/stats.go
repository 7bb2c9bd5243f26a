package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/moment"
	"worldmodel/internal/report"
)

func newStatsCommand(a *app) *cobra.Command {
	var asJSON bool
	var since string
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Count the calls that each rule stopped, what the agent did next, and the tokens briefed",
		Example: "  world-model stats --since 7d\n  world-model stats --json --since 2026-01-31",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var from time.Time
			if cmd.Flags().Changed("since") {
				if from, err = pastTime(strings.TrimSpace(since), time.Now()); err != nil {
					return err
				}
			}
			found, err := a.project()
			if err != nil {
				return err
			}
			stats, err := report.GatherStats(cmd.Context(), found.Store, from)
			if err != nil {
				return err
			}
			return a.print(stats, asJSON)
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "count from this `time`, to the hour: 12h, 7d, 4w, a date, or \"3 days ago\"")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func pastTime(text string, now time.Time) (time.Time, error) {
	for unit, hours := range map[string]int{"h": 1, "d": 24, "w": 7 * 24} {
		digits, hasUnit := strings.CutSuffix(strings.ToLower(text), unit)
		if n, err := strconv.ParseUint(digits, 10, 16); hasUnit && err == nil {
			hours *= int(n)
			return now.AddDate(0, 0, -hours/24).Add(-time.Duration(hours%24) * time.Hour), nil
		}
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04"} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil && at.After(now) {
			return at, fmt.Errorf("--since %s is in the future; give a time that has passed, such as 7d", text)
		} else if err == nil {
			return at, nil
		}
	}
	if span, err := moment.Parse(text, now); err == nil && !span.Start.After(now) {
		return span.Start, nil
	}
	return time.Time{}, fmt.Errorf("--since %q is no time; write it as 12h, 7d, 4w, 2026-01-31 or 2026-01-31T09:00:00Z", text)
}

const noTelemetry = `world-model sends no telemetry, and there is nothing to switch on or off, or to forget.
` + "`world-model stats`" + ` counts on this machine, from this project's store.

It reaches a host only when you ask:
  ingest-reviews      reads review comments from GitHub
  the optional model  is sent redacted text, by hooks and by consult, if your own config names one
  embeddings          memories and queries go to the endpoint for them, if your own config names one
  a team's database   is sent learned rules and memories, from team join until team leave
`

func newTelemetryCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "telemetry",
		Short:   "Say that none is sent, and what does reach a host",
		Example: "  world-model telemetry",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprint(a.stdout, noTelemetry)
			return err
		},
	}
	for _, flag := range []string{"enable", "disable", "status", "forget-me"} {
		cmd.Flags().Bool(flag, false, "changes nothing; for scripts written for World Model MCP")
		cmd.Flags().Lookup(flag).Hidden = true
	}
	return cmd
}
