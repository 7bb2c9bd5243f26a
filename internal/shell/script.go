package shell

import (
	"maps"
	"slices"
	"strings"
)

func (r *runner) shell(args []string) status {
	outer := r.errexit
	defer func() { r.errexit = outer }()
	r.errexit = false
	r.readErrexit(args)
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

// ownScript is the text of a file that this same call wrote whole. A script that was there before is the project's way to
// do something, such as writing generated files, so it is not looked into.
func (r *runner) ownScript(name string) (string, bool) {
	if path := r.path(name); r.files.Written(path) && (r.overwritten[path] || !r.files.Existed(path)) {
		return r.files.Text(path), true
	}
	return "", false
}
