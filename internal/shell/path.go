package shell

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/overlay"
	"worldmodel/internal/sysfile"
)

// path is the overlay's path for a file operand, or "" if it names no file that can be known.
func (r *runner) path(name string) string {
	if r.skipped {
		return ""
	}
	path := r.uncleaned(name)
	if path != "" {
		path = r.files.Resolve(path)
	}
	if strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/dev/shm/") {
		return ""
	}
	return path
}

// absolute reads .. as cd does, without regard to links.
func (r *runner) absolute(name string) string {
	if path := r.uncleaned(name); path != "" {
		return filepath.Clean(path)
	}
	return ""
}

func (r *runner) uncleaned(name string) string {
	name = sysfile.Host.Native(name)
	switch {
	case name == "" || len(name)+len(r.dir) > overlay.MaxPathLength || !overlay.Known(name):
		return ""
	case filepath.IsAbs(name):
		return name
	case r.dir == "" || name[0] == '/':
		return ""
	}
	return r.dir + string(filepath.Separator) + name
}

// within runs f with dir as the working folder, or where it is if dir is empty.
func (r *runner) within(dir string, f func() status) status {
	if dir == "" {
		return f()
	}
	outer := r.dir
	r.dir = r.absolute(dir)
	result := f()
	r.dir = outer
	return result
}

// changeDir trusts a folder that is missing, since an earlier program may make it.
func (r *runner) changeDir(args []string) status {
	target := parseOptions(args, "").operand(0)
	switch {
	case args[0] == "popd" && len(r.pushed) > 0 && len(args) == 1:
		target, r.pushed = r.pushed[len(r.pushed)-1], r.pushed[:len(r.pushed)-1]
	case args[0] == "popd" || args[0] == "pushd" && (target == "" || target[0] == '+'):
		target = unknown
	case args[0] == "pushd" && len(r.pushed) < maxNesting:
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

func (r *runner) mktemp(args []string) status {
	name := r.files.Temporary()
	switch o := parseOptions(args, "p suffix"); {
	case o.has("u dry-run"):
	case o.has("d directory"):
		r.files.MakeFolder(r.path(name))
	default:
		r.files.Touch(r.path(name))
	}
	r.print(name + "\n")
	return succeeded
}
