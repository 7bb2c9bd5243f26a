package shell

import (
	"slices"
	"strings"

	"worldmodel/internal/source"
)

// wrapper covers the programs that start another on this machine. ssh, docker and kubectl are not among them.
func wrapper(name string) model {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash":
		return (*runner).shell
	case "env", "cross-env":
		return (*runner).envProgram
	case "command", "builtin":
		return (*runner).command
	case "watch":
		return (*runner).watch
	case "su", "script", "flock":
		return (*runner).commandOption
	case "doppler", "op", "infisical", "aws-vault", "dotenvx", "nix":
		return (*runner).afterSeparator
	case "pwsh", "powershell":
		return (*runner).powerShell
	case "xargs":
		return (*runner).xargs
	case "find":
		return (*runner).find
	case "python", "py":
		return (*runner).python
	case "npx", "bunx", "pnpx", "uvx", "npm", "pnpm", "yarn", "bun", "corepack", "uv", "poetry", "pipenv", "pdm",
		"hatch", "rye", "pipx", "bundle", "conda", "mamba", "micromamba", "pixi", "mise", "direnv", "rbenv", "pyenv", "asdf", "nvm":
		return (*runner).packageRunner
	}
	if _, ok := prefixOf(name); ok {
		return (*runner).prefixed
	}
	return nil
}

// prefix describes a program that runs the rest of its arguments.
type prefix struct {
	valued string // its options that take a value
	idle   string // those with which it runs nothing
	chdir  string // those that name the working folder
	own    int    // operands before the command
}

func prefixOf(name string) (prefix, bool) {
	switch name {
	case "sudo", "doas":
		return prefix{
			valued: "u g h p C D R T U r t user group host prompt close-from chdir chroot command-timeout other-user role type",
			idle:   "l list v validate e edit V K", chdir: "D chdir",
		}, true
	case "time":
		return prefix{valued: "f o format output"}, true
	case "timeout":
		return prefix{valued: "s k signal kill-after", own: 1}, true
	case "nice", "ionice":
		return prefix{valued: "n c adjustment class classdata", idle: "p"}, true
	case "stdbuf":
		return prefix{valued: "i o e input output error"}, true
	case "exec":
		return prefix{valued: "a"}, true
	case "taskset", "chrt":
		return prefix{idle: "p", own: 1}, true
	case "strace", "ltrace":
		return prefix{valued: "e o p s u E P"}, true
	case "xvfb-run":
		return prefix{valued: "e f n p s w server-args server-num"}, true
	case "caffeinate":
		return prefix{valued: "t w"}, true
	case "dotenv":
		return prefix{valued: "e c v", idle: "p"}, true
	case "nohup", "arch", "setsid", "chronic", "unbuffer", "busybox", "noglob", "winpty":
		return prefix{}, true
	}
	return prefix{}, false
}

func (r *runner) prefixed(args []string) status {
	p, _ := prefixOf(args[0])
	o := leadingOptions(args, p.valued)
	if o.has(p.idle) || o.has("help version") {
		return r.unknownOutput()
	}
	return r.start(o.after(p.own), o.value(p.chdir))
}

// start runs a command as a new process in dir, after any NAME=value arguments.
func (r *runner) start(args []string, dir string) status {
	return r.isolated(func() status {
		for ; len(args) > 0; args = args[1:] {
			if name, value, ok := strings.Cut(args[0], "="); ok && !strings.Contains(name, "/") {
				r.set(name, value)
				r.export(name)
			} else if args[0] != "--" && args[0] != "-" {
				break
			}
		}
		return r.within(dir, func() status { return r.run(args) })
	})
}

func (r *runner) envProgram(args []string) status {
	o := leadingOptions(args, "u C S P a unset chdir split-string argv0")
	command := slices.Concat(splitQuoted(o.value("S split-string")), o.operands)
	if len(command) == 0 || o.has("help version") {
		return r.unknownOutput()
	}
	return r.start(command, o.value("C chdir"))
}

func (r *runner) command(args []string) status {
	o := leadingOptions(args, "")
	if o.has("v V") {
		return r.printPath([]string{"which", o.operand(0)})
	}
	return r.run(o.operands)
}

func (r *runner) watch(args []string) status {
	o := leadingOptions(args, "n q d? interval equexit")
	if o.has("x exec") {
		return r.start(o.operands, "")
	}
	return r.childShell(strings.Join(o.operands, " "), args[:1])
}

// commandLine runs one word as a script, and several as a program and its arguments.
func (r *runner) commandLine(words []string) status {
	if len(words) == 1 {
		return r.childShell(words[0], []string{unknown})
	}
	return r.start(words, "")
}

// afterSeparator covers the programs that set up an environment for the command that ends their arguments.
func (r *runner) afterSeparator(args []string) status {
	separators := "--"
	if args[0] == "nix" {
		separators = "-c --command"
	}
	at := slices.IndexFunc(args, func(arg string) bool { return source.Listed(separators, arg) })
	if at < 0 || !source.Listed("run exec develop shell", args[1]) {
		return r.opaque()
	}
	return r.start(args[at+1:], "")
}

// commandOption covers the programs that take a script with -c.
func (r *runner) commandOption(args []string) status {
	if o := leadingOptions(args, "w E timeout conflict-exit-code"); args[0] == "flock" && !strings.HasPrefix(o.operand(1), "-") {
		return r.start(o.after(1), "")
	}
	if o := parseOptions(args, "c s command shell"); o.has("c command") {
		return r.childShell(o.value("c command"), args[:1])
	}
	return r.opaque()
}
