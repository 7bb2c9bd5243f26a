package command

import (
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/source"
)

// managerCommands are the subcommands of pnpm and yarn. Any other word there names a script or an installed program.
const managerCommands = "add audit autoclean bin c cache check config create dedupe deploy dlx doctor env exec explain fetch global help i " +
	"import info init install licenses link list ll ln login logout ls npm outdated owner pack patch plugin prune publish rb rebuild " +
	"remove restart rm root run server set setup stage start stop store t tag team test un uninstall unlink unplug up update upgrade " +
	"version why workspace workspaces"

// WithLaunched returns the commands, and after them those that they start by name:
// `bash deploy.sh` runs deploy.sh, and `pnpm prisma` runs prisma.
func WithLaunched(commands []action.Command) []action.Command {
	all := slices.Clip(commands)
	for _, c := range commands {
		if args := launched(c.Args); len(args) > 0 {
			launcher := NewCall(action.Command{Dir: c.Dir, Args: c.Args[:len(c.Args)-len(args)]}, "")
			c.Dir, c.Args, c.Via = launcher.Folder(), args, append(slices.Clip(c.Via), c.Args)
			all = append(all, c)
		}
	}
	return all
}

// IsStartedBy reports whether the text names one of the commands that start the call, or spells its first words.
func (c *Call) IsStartedBy(text string) bool {
	pattern, err := Parse(text)
	if own := strings.Fields(text); len(own) > 0 && len(own) <= len(c.Args) && slices.Equal(own, c.Args[:len(own)]) {
		return true // "python3" may stay where "python", which matches it too, is forbidden
	}
	return err == nil && slices.ContainsFunc(c.Via, func(args []string) bool {
		return pattern.Matches(NewCall(action.Command{Dir: c.Dir, Args: args}, c.home))
	})
}

func launched(args []string) []string {
	if len(args) < 2 {
		return nil
	}
	program := Key(args[0])
	idle, isLauncher := idleOptions(program)
	if !isLauncher {
		return nil
	}
	first := len(args) - readLine(args).fromOperand
	own := readLine(args[:first])
	if first < len(args) && source.Listed("pnpm yarn", program) {
		if program == "yarn" && args[first] == "run" {
			first++
		} else if source.Listed(managerCommands, args[first]) {
			return nil
		}
	}
	if slices.ContainsFunc(strings.Fields(idle+" --help --version"), own.has) {
		return nil
	}
	return args[first:]
}

// idleOptions returns the options with which a launcher does not run its first operand.
func idleOptions(program string) (options string, isLauncher bool) {
	switch program {
	case "sh", "bash", "zsh", "dash":
		return "-c -n -s", true
	case "python":
		return "-c -m", true
	case "node":
		return "--eval --print -c --check", true
	case "ruby", "perl":
		return "-e -E -c", true
	case "php":
		return "-r -l", true
	case "pnpm", "yarn", "source", ".":
		return "", true
	}
	return "", false
}
