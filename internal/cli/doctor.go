package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/doctor"
	"worldmodel/internal/install"
)

const doctorWait = 5 * time.Second

type doctorOptions struct {
	asJSON, clearFaults bool
}

func newDoctorCommand(a *app) *cobra.Command {
	var options doctorOptions
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the rules, the store and each harness, and say how to mend what is wrong",
		Long:  "Check the rules, the store and each harness, and say how to mend what is wrong.\nExits with 1 on a fault. A harness that you do not use is none.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context(), options) },
	}
	addJSONFlag(cmd, &options.asJSON)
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
	ctx, cancel := context.WithTimeout(ctx, doctorWait)
	defer cancel()
	report := doctor.Examine(ctx, machine, dir, time.Now())
	if options.asJSON {
		err = a.printJSON(report)
	} else {
		report.Print(a.stdout)
	}
	if err == nil && !report.Healthy {
		return errFindings
	}
	return err
}
