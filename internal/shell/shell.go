// Package shell foresees a command line.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"worldmodel/internal/action"
	"worldmodel/internal/overlay"
	"worldmodel/internal/project"
)

// Run returns the commands of a script.
func Run(script, dir string, _ project.Env, _ *overlay.Files) ([]action.Command, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script[:min(len(script), 16<<10)]), "")
	if err != nil {
		return nil, action.ErrSyntax
	}
	var commands []action.Command
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			command := action.Command{Dir: dir}
			for _, word := range call.Args {
				arg := word.Lit()
				if arg == "" {
					arg = action.Unknown
				}
				command.Args = append(command.Args, arg)
			}
			commands = append(commands, command)
		}
		return true
	})
	return commands, nil
}

// RunPowerShell returns the commands of a script that reads the same in both shells.
func RunPowerShell(script, dir string, env project.Env, files *overlay.Files) ([]action.Command, error) {
	return Run(script, dir, env, files)
}
