package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/console"
	"worldmodel/internal/doctor"
	"worldmodel/internal/install"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
	"worldmodel/internal/upkeep"
)

const doctorWait = 5 * time.Second

type doctorOptions struct {
	asJSON, clearFaults, fix bool
}

func newDoctorCommand(a *app) *cobra.Command {
	var options doctorOptions
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the rules, the store and each harness, and say how to mend what is wrong",
		Long:    "Check the rules, the store and each harness, and say how to mend what is wrong.\nExits with 1 on a fault. A harness that you do not use is none.",
		Example: "  world-model doctor\n  world-model doctor --fix",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context(), options) },
	}
	addJSONFlag(cmd, &options.asJSON)
	cmd.Flags().BoolVar(&options.fix, "fix", false, "first rebuild a damaged store from its backup and damaged indexes, and complete our entries in harnesses where we are installed")
	cmd.Flags().BoolVar(&options.clearFaults, "clear-faults", false, "first forget the faults that hooks have recorded")
	return cmd
}

func (a *app) doctor(ctx context.Context, options doctorOptions) error {
	dir, err := a.dir()
	if err != nil {
		return err
	}
	machine := install.ThisMachine(dir, a.env)
	if options.clearFaults {
		if err := doctor.ClearFaults(machine.Project, a.env); err != nil {
			return fmt.Errorf("cannot clear the faults: %w", err)
		}
	}
	var fixed []string
	var repaired *store.Repaired
	if options.fix {
		fixed, repaired = a.mend(ctx, machine)
	}
	ctx, cancel := context.WithTimeout(ctx, doctorWait)
	defer cancel()
	progress := a.progress("Examining")
	report := doctor.Examine(ctx, machine, dir, time.Now())
	progress.End()
	if report.Fixed = fixed; options.asJSON {
		err = a.printJSON(struct {
			doctor.Report
			Repaired *store.Repaired `json:"repaired,omitempty"`
		}{report, repaired})
	} else {
		report.Print(a.stdout, console.PaletteOf(a.stdout, a.env))
		if repaired != nil {
			_, err = fmt.Fprintln(a.stdout, "\n"+terminal.Escape(strings.Join(upkeep.DescribeRepair(*repaired), "\n")))
		}
	}
	if err == nil && !report.Healthy {
		return errFindings
	}
	return err
}

// mend only warns of a failure, since the report has what is still wrong.
func (a *app) mend(ctx context.Context, machine *install.Machine) (fixed []string, repaired *store.Repaired) {
	progress := a.progress("Mending")
	var repairErr error
	if dir := machine.Project.Store; dir != "" {
		repaired, repairErr = store.Repair(ctx, dir)
	}
	fixed, err := doctor.Mend(ctx, machine)
	progress.End()
	if err := errors.Join(repairErr, err); err != nil {
		fmt.Fprintln(a.stderr, "world-model: not mended:", terminal.Escape(err.Error()))
	}
	if repaired != nil {
		fixed = append(fixed, "rebuilt the store from its automatic backup")
	}
	return fixed, repaired
}
