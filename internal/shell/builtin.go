package shell

import (
	"cmp"
	"maps"
	"path"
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
	case "true", ":", "false", "sleep", "wait", "shopt", "umask", "chmod", "chown", "sync":
		return func(_ *runner, args []string) status { return statusOf(args[0] != "false") }
	case "exit", "return", "break", "continue":
		return (*runner).jump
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

// changeDir trusts a folder that is missing, since an earlier program may make it.
func (r *runner) changeDir(args []string) status {
	target := parseOptions(args, "").operand(0)
	switch {
	case args[0] == "popd" && len(r.pushed) > 0 && len(args) == 1:
		target, r.pushed = r.pushed[len(r.pushed)-1], r.pushed[:len(r.pushed)-1]
	case args[0] == "popd" || args[0] == "pushd" && (target == "" || target[0] == '+'):
		target = unknown
	case args[0] == "pushd" && len(r.pushed) < MaxNesting:
		r.pushed = append(slices.Clip(r.pushed), r.dir)
	case target == "-":
		target = r.value("OLDPWD")
	case len(args) == 1:
		target = r.value("HOME")
	case target == "":
		return succeeded
	}
	r.set("OLDPWD", cmp.Or(r.dir, unknown))
	if r.dir = r.absolute(target); r.files.Kind(r.dir) != overlay.Folder {
		return likely
	}
	return succeeded
}

func (r *runner) jump(args []string) status {
	switch args[0] {
	case "exit":
		r.flow = exiting
	case "return":
		r.flow = returning
	case "break":
		r.flow = breaking
	default:
		r.flow = continuing
	}
	return unsure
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

// trap takes every handler to run when the shell ends.
func (r *runner) trap(args []string) status {
	if o := leadingOptions(args, ""); len(o.operands) > 1 && len(o.flags) == 0 && o.operand(0) != "-" {
		r.atExit = append(r.atExit, o.operand(0))
	}
	return succeeded
}

// runTraps runs the handlers but the first n, when the shell that set them ends.
func (r *runner) runTraps(n int) {
	handlers := slices.Clone(r.atExit[n:])
	for _, handler := range handlers {
		r.isolated(func() status { return r.script(handler) })
	}
	r.atExit = r.atExit[:n]
}

func (r *runner) source(args []string) status {
	name := leadingOptions(args, "").operand(0)
	r.files.NoteRead(r.path(name))
	if script, ok := r.scriptFile(name); ok {
		return r.script(script)
	}
	return r.opaque()
}

func (r *runner) scriptFile(name string) (string, bool) {
	if r.substituted[name] != nil || name == "/dev/stdin" || name == "-" {
		return r.content(name), true
	}
	return r.ownScript(name)
}

func (r *runner) shell(args []string) status {
	args = slices.Clone(args)
	for i := 1; i < len(args) && (strings.HasPrefix(args[i], "-") || strings.HasPrefix(args[i], "+")); i++ {
		if args[i] = "-" + args[i][1:]; strings.HasSuffix(strings.ToLower(args[i]), "o") {
			i++ // the name of an option
		}
	}
	o := leadingOptions(args, "o O rcfile init-file")
	switch {
	case o.has("n help version"):
		return r.unknownOutput()
	case o.has("c") && len(o.operands) > 1:
		return r.childShell(o.operand(0), o.after(1))
	case o.has("c"):
		return r.childShell(o.operand(0), args[:1])
	case o.has("s") || len(o.operands) == 0:
		return r.childShell(r.input(), slices.Concat(args[:1], o.operands))
	}
	if script, ok := r.scriptFile(o.operand(0)); ok {
		return r.childShell(script, o.operands)
	}
	return r.opaque()
}

func (r *runner) childShell(script string, args []string) status {
	if strings.TrimSpace(script) == unknown {
		return r.opaque()
	}
	return r.isolated(func() status {
		maps.DeleteFunc(r.vars, func(_ string, v variable) bool { return !v.exported })
		r.args, r.funcs, r.pushed = args, nil, nil
		defer r.runTraps(len(r.atExit))
		return r.script(script)
	})
}

func (r *runner) printPath(args []string) status {
	o := parseOptions(args, "")
	text := unknown
	switch operand := o.operand(0); {
	case args[0] == "pwd":
		text = cmp.Or(r.dir, unknown)
	case len(o.flags) > 0 || operand == "" || !overlay.Known(operand):
	case args[0] == "which":
		r.print(unknown + "/" + operand + "\n")
		return unsure
	case args[0] == "realpath":
		text = cmp.Or(r.absolute(operand), unknown)
	case args[0] == "basename":
		text = cmp.Or(strings.TrimSuffix(path.Base(operand), o.operand(1)), path.Base(operand))
	default:
		text = path.Dir(cmp.Or(strings.TrimRight(operand, "/"), "/"))
	}
	r.print(text + "\n")
	return succeeded
}
