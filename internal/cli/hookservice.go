package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"worldmodel/internal/handover"
	"worldmodel/internal/project"
	"worldmodel/internal/rulebook"
	"worldmodel/internal/rulefile"
)

func newHookServiceCommand(a *app) *cobra.Command {
	service := &cobra.Command{Use: handover.Service, Short: "Work that the hook binary hands over", Hidden: true}
	service.AddCommand(
		&cobra.Command{Use: handover.Compile, Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error { return a.compileRules() }},
	)
	return service
}

func (a *app) compileRules() error {
	dir, err := a.dir()
	if err != nil {
		return err
	}
	found, _ := project.Find(dir, a.env) // outside a project the user's own rules remain
	loaded := rulefile.Load(found, a.env)
	settings, settingProblems := rulefile.LoadConfig(a.env)
	var problems []string
	for _, problem := range append(loaded.Problems(), settingProblems...) {
		problems = append(problems, problem.String())
	}
	if _, err := a.stdout.Write(rulebook.Encode(loaded.Rules(), settings, problems)); err != nil {
		return fmt.Errorf("hand the rules to the hook: %w", err)
	}
	return nil
}
