//go:build unix

// Bench measures the whole hook process, in time against an empty Go program and in memory, and the memory's
// commands in stores of several sizes. `make bench` runs it.
// It exits 1 if a target is missed, and 2 if it could not measure.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
)

type options struct {
	bin, empty              string
	rules, memories, rounds int
	files                   int
	sizes                   string
	year                    yearSize
}

var errMissed = errors.New("a target was missed")

func main() {
	var o options
	flag.StringVar(&o.bin, "bin", "bin", "the `folder` of the built binaries")
	flag.StringVar(&o.empty, "empty", "", "an empty Go `program`, built with the hook's flags")
	flag.IntVar(&o.rules, "rules", 1000, "rules in the project")
	flag.IntVar(&o.memories, "memories", 100_000, "memories in the store")
	flag.IntVar(&o.rounds, "rounds", 200, "timed runs of each event")
	flag.IntVar(&o.files, "files", 50_000, "committed files, for the check after a script; 0 leaves that out")
	flag.StringVar(&o.sizes, "sizes", "10000,100000,1000000", "the `counts` of memories at which to measure recall, a write and an import; empty leaves that out")
	flag.IntVar(&o.year.days, "days", 365, "simulated days of the year")
	flag.IntVar(&o.year.conversations, "conversations", 5000, "conversations in the year")
	flag.IntVar(&o.year.calls, "events", 1_000_000, "tool calls in the year")
	onlyYear := flag.Bool("only-year", false, "measure nothing but the hook and the disk in a simulated year of heavy use")
	onlyTeam := flag.Bool("only-team", false, "measure nothing but many clients, on one store and in a team; needs a PostgreSQL server installed")
	onlyHook := flag.Bool("only-hook", false, "measure nothing but the hook")
	onlySizes := flag.Bool("only-sizes", false, "measure nothing else")
	onlyEdits := flag.Bool("only-edits", false, "measure nothing but seeding and the check after an edit")
	onlyMCP := flag.Bool("only-mcp", false, "measure nothing but MCP servers and hooks at work on one store")
	onlyDashboard := flag.Bool("only-dashboard", false, "measure nothing but the dashboard's pages")
	launch := flag.Bool(launchFlag, false, "run the arguments as a program and report its peak memory (bench does this to itself)")
	alone := flag.Bool(aloneFlag, false, "the same, without the program's children")
	flag.Parse()

	var err error
	if *launch {
		err = launchAndReport(flag.Args(), peakWithOrphans)
	} else if *alone {
		err = launchAndReport(flag.Args(), ownPeak)
	} else if *onlyEdits {
		err = benchEdits(os.Stdout, o)
	} else if *onlyMCP {
		err = benchMCP(os.Stdout, o)
	} else if *onlyDashboard {
		err = benchDashboard(os.Stdout, o)
	} else if *onlyYear {
		err = benchYear(os.Stdout, o)
	} else if *onlyTeam {
		err = benchTeam(os.Stdout, o)
	} else if *onlyHook {
		err = run(o)
	} else if *onlySizes {
		err = benchSizes(os.Stdout, o)
	} else if err = run(o); err == nil || errors.Is(err, errMissed) {
		err = errors.Join(err, benchEdits(os.Stdout, o), benchMCP(os.Stdout, o), benchDashboard(os.Stdout, o), benchSizes(os.Stdout, o), benchYear(os.Stdout, o),
			benchTeam(os.Stdout, o))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		if errors.Is(err, errMissed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func run(o options) (err error) {
	if o.empty == "" {
		return errors.New("-empty is not set; use `make bench`")
	}
	if o.rules < ruleKinds || o.memories < 0 || o.files < 0 || o.rounds < 1 {
		return fmt.Errorf("give at least %d rules, 0 memories, 0 files and 1 round", ruleKinds)
	}
	scratch, err := os.MkdirTemp("", "world-model-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	w, err := newWorkload(scratch, o)
	if err != nil {
		return err
	}
	if err := w.fill(o); err != nil {
		return err
	}
	floor, results, err := measure(w, o.rounds)
	if err != nil {
		return err
	}
	missed := report(os.Stdout, o, floor, results)
	if o.files == 0 {
		return missed
	}
	return errors.Join(missed, w.benchScripts(os.Stdout, o))
}
