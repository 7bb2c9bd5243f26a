package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/overlay"
)

// builtin covers the shell's own commands, and the small programs that scripts use to build paths.
func builtin(name string) model {
	switch name {
	case "cd", "pushd", "popd":
		return (*runner).changeDir
	case "echo":
		return (*runner).echo
	case "printf":
		return (*runner).printf
	case "test", "[":
		return (*runner).test
	case "true", ":", "false", "sleep", "wait", "umask", "chmod", "chown", "sync":
		return func(_ *runner, args []string) status { return statusOf(args[0] != "false") }
	case "exit", "return", "break", "continue":
		return (*runner).jump
	case "shopt":
		return (*runner).shopt
	case "mktemp":
		return (*runner).mktemp
	case "read":
		return (*runner).read
	case "set", "shift", "unset", "mapfile", "readarray", "getopts":
		return (*runner).setVariables
	case "eval":
		return func(r *runner, args []string) status { return r.script(strings.Join(args[1:], " ")) }
	case "trap":
		return (*runner).trap
	case "source", ".":
		return (*runner).source
	case "pwd", "dirname", "basename", "realpath", "which":
		return (*runner).printPath
	case "ls", "wc", "stat", "date", "du", "file", "type", "whoami", "uname":
		return func(r *runner, _ []string) status { return r.unknownOutput() }
	}
	return nil
}

func (r *runner) read(args []string) status {
	o := parseOptions(args, "a d i n N p t u")
	names, delimiter := o.operands, "\n"
	if len(names) == 0 {
		names = []string{cmp.Or(o.value("a"), "REPLY")}
	}
	if o.has("d") {
		delimiter = (o.value("d") + "\x00")[:1]
	}
	line, rest, ended := strings.Cut(r.peek(r.fds[0]), delimiter)
	if r.fds[0] == nil || !o.only("r d") || !overlay.Known(line) || !r.files.Spend(len(line)) {
		for _, name := range names {
			r.set(name, unknown)
		}
		return unsure
	}
	r.fds[0].text = rest
	separators := r.separators()
	for i, name := range names {
		line = strings.Trim(line, separators)
		value := line
		if at := strings.IndexAny(line, separators); i < len(names)-1 && at >= 0 {
			value = line[:at]
		}
		r.set(name, value)
		line = line[len(value):]
	}
	return statusOf(ended)
}

func (r *runner) setVariables(args []string) status {
	switch operands := leadingOptions(args, "o O d n s u").operands; args[0] {
	case "set":
		r.readErrexit(args)
		if len(operands) > 0 && !strings.HasPrefix(operands[0], "+") {
			r.args = slices.Concat([]string{unknown}, operands)
		}
	case "shift":
		count, err := strconv.Atoi(cmp.Or(strings.Join(operands, ""), "1"))
		if err != nil || count < 0 {
			r.args = nil
		} else if count < len(r.args) {
			r.args = slices.Concat(r.args[:1], r.args[1+count:])
		}
	default:
		for _, name := range operands {
			r.set(name, unknown)
		}
		return unsure
	}
	return succeeded
}

func (r *runner) shopt(args []string) status {
	if o := parseOptions(args, ""); o.has("s u") && slices.Contains(o.operands, "globstar") {
		r.globstar = o.has("s")
	}
	return likely
}
