package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/console"
	"worldmodel/internal/report"
	"worldmodel/internal/terminal"
	"worldmodel/internal/views"
)

const (
	// watchWait is how long one refresh waits for a writer.
	watchWait = 2 * time.Second
	// pipeInterval is longer than a terminal's, since each refresh adds to the output.
	pipeInterval = 5 * time.Second
	// readerCheck is how soon a reader such as head is found to have gone, while there is nothing to write.
	readerCheck = 200 * time.Millisecond
)

func newStatusWatchCommand(a *app) *cobra.Command {
	var asJSON bool
	var every interval
	cmd := &cobra.Command{
		Use:   "status-watch",
		Short: "Watch what is stopped, what is learned and what waits",
		Long: "Keep the counts, the latest stops, what was learned and what waits in view, until q or Ctrl-C.\n" +
			"A pipe gets one status after another, and --json one line for each change.",
		Example: "  world-model status-watch\n  world-model status-watch --json --interval 10",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := a.project()
			if err != nil {
				return err
			}
			watcher := report.Watcher{Project: found, Env: a.env}
			look := func(ctx context.Context) report.Live {
				ctx, cancel := context.WithTimeout(ctx, watchWait)
				defer cancel()
				return watcher.Look(ctx)
			}
			if asJSON || !console.CanDraw(a.stdout, a.env) {
				return a.printEach(cmd.Context(), every.or(pipeInterval), look, asJSON)
			}
			return console.Show(cmd.Context(), a.stdin, a.stdout, a.env, func(ctx context.Context, screen *console.Screen) error {
				return views.Watch(ctx, screen, every.or(time.Second), look)
			})
		},
	}
	cmd.Flags().Var(&every, "interval", "look for changes after this many `seconds`; also 500ms or 2m (default 1, and 5 in a pipe)")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) printEach(ctx context.Context, every time.Duration, look func(context.Context) report.Live, asJSON bool) (err error) {
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	for last := ""; ; {
		live := look(ctx)
		if ctx.Err() != nil {
			return nil
		}
		if !asJSON {
			_, err = fmt.Fprintf(a.stdout, "%s\n%s\n\n", time.Now().Format(time.DateTime), live)
		} else if line, _ := json.Marshal(live); string(line) != last { // all of it was read from JSON
			last = string(line)
			_, err = fmt.Fprintln(a.stdout, terminal.Escape(last))
		}
		if err != nil || !a.isStillReadAfter(ctx, every) {
			return err
		}
	}
}

// isStillReadAfter waits, unless ctx ends or the output loses its reader first.
func (a *app) isStillReadAfter(ctx context.Context, wait time.Duration) bool {
	for due := time.After(wait); !console.HasLostReader(a.stdout); {
		select {
		case <-ctx.Done():
			return false
		case <-due:
			return true
		case <-time.After(readerCheck):
		}
	}
	return false
}

// interval is the value of --interval. A bare number is seconds.
type interval time.Duration

func (i interval) or(usual time.Duration) time.Duration { return cmp.Or(time.Duration(i), usual) }

func (i *interval) String() string { return "" }
func (i *interval) Type() string   { return "seconds" }

func (i *interval) Set(text string) error {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	every, err := time.ParseDuration(text)
	if err != nil || every < 100*time.Millisecond {
		return errors.New("it must be a number of seconds from 0.1 up")
	}
	*i = interval(every)
	return nil
}
