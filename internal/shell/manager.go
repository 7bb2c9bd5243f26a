package shell

import (
	"cmp"
	"slices"
	"strings"

	"worldmodel/internal/source"
)

const runnerOptions = "p C F w n package dir cwd prefix filter workspace registry cache with with-editable " +
	"with-requirements from python project directory extra group only-group no-group env-file index index-url " +
	"extra-index-url spec name environment e"

// packageRunner covers the package managers, as far as they start a program by its name.
func (r *runner) packageRunner(args []string) status {
	switch strings.Join(args[:min(2, len(args))], " ") {
	case "pnpm -w": // for the others, -w takes a value
		args = slices.Concat([]string{"pnpm", "--workspace="}, args[2:])
	case "bun -e", "bun --eval", "bun -p", "bun --print":
		return r.interpreter(args)
	}
	o := leadingOptions(args, runnerOptions+" c call")
	dir := runnerDir(o)
	if subcommands := runSubcommands(args[0]); subcommands != "" {
		if args[0] == "uv" && o.operand(0) == "tool" {
			o.operands = o.after(1)
		}
		if !source.Listed(subcommands, o.operand(0)) {
			return r.opaque()
		}
		o = leadingOptions(o.operands, runnerOptions+" c call")
	}
	command := slices.Clone(o.operands)
	switch args[0] {
	case "direnv", "nvm":
		command = slices.Clone(o.after(1))
	case "mise":
		command = command[slices.Index(command, "--")+1:]
	case "corepack":
		if name, _, _ := strings.Cut(o.operand(0), "@"); !source.Listed("npm npx pnpm pnpx yarn", name) {
			return r.opaque()
		}
	}
	return r.within(cmp.Or(runnerDir(o), dir), func() status {
		if o.has("c call") {
			return r.childShell(o.value("c call"), args[:1])
		}
		if len(command) == 0 || o.has("help version") {
			return r.opaque()
		}
		if at := strings.LastIndexByte(command[0], '@'); at > 0 {
			command[0] = command[0][:at] // the package's version
		}
		if args[0] == "uv" && command[0] == "-" {
			command = []string{"python", "-"}
		}
		return r.start(command, "")
	})
}

func runSubcommands(name string) string {
	switch name {
	case "npx", "bunx", "pnpx", "uvx", "corepack":
		return ""
	case "npm", "pnpm", "yarn", "bun", "bundle", "mise", "direnv", "rbenv", "pyenv", "asdf", "nvm":
		return "exec x dlx"
	}
	return "run"
}

func runnerDir(o options) string {
	if o.has("F filter w workspace r recursive workspaces") {
		return unknown
	}
	return o.value("C dir cwd directory")
}
