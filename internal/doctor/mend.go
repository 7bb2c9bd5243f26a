package doctor

import (
	"context"
	"errors"
	"slices"

	"worldmodel/installers"
	"worldmodel/internal/code"
	"worldmodel/internal/index"
	"worldmodel/internal/install"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
)

// Mend makes again what can be derived, and completes the installations that the user has made. It installs into no
// other harness, forces nothing, and touches no rule or memory. It returns a line for each thing that it did.
func Mend(ctx context.Context, machine *install.Machine) (done []string, err error) {
	done = []string{}
	for _, installer := range installers.WithApps() {
		report := installer.Inspect(machine)
		for _, installed := range report.Installed {
			if report.Present { // otherwise the files are a teammate's
				lines, failure := reinstall(machine, installer, installed.Scope)
				done, err = append(done, lines...), errors.Join(err, failure)
			}
		}
	}
	p := machine.Project
	if p.Store.HasDatabase() && errors.Is(store.Verify(ctx, p.Store), index.ErrWrong) && store.Verify(ctx, p.Store) == nil {
		done = append(done, "built the search index again")
	}
	if p.Store.HasDatabase() {
		lines, failure := mendBackups(ctx, p.Store)
		done, err = append(done, lines...), errors.Join(err, failure)
	}
	if needsSeeding(ctx, p) {
		if _, failure := code.Refresh(ctx, p, code.Options{Thorough: true}); failure != nil {
			return done, errors.Join(err, failure)
		}
		done = append(done, "indexed the code again")
	}
	return done, err
}

func reinstall(machine *install.Machine, installer *install.Installer, scope install.Scope) ([]string, error) {
	site, err := installer.At(machine, scope)
	if err != nil || len(site.Findings()) == 0 || !site.MayBeCompleted() {
		return nil, err
	}
	plan := install.NewPlan(machine, false)
	if err := plan.Install(site); err != nil {
		return nil, err
	}
	if err := plan.Apply(); err != nil {
		return nil, err
	}
	return plan.Summary(), nil
}

// needsSeeding is false for a project that does without an index.
func needsSeeding(ctx context.Context, p project.Project) bool {
	return slices.ContainsFunc(checkCode(ctx, p), func(c Check) bool { return c.Status == Fault || c.Fix != "" && p.Store.IsSeeded() })
}
