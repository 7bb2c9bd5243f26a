package shell

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"worldmodel/internal/overlay"
)

// fileTool covers the programs that make, copy, move and delete whole files.
func fileTool(name string) model {
	switch name {
	case "cp", "mv", "install", "ln":
		return (*runner).transfer
	case "rsync", "scp":
		return (*runner).rsync
	case "rm", "unlink", "rmdir", "trash", "rimraf":
		return (*runner).remove
	case "mkdir":
		return (*runner).mkdir
	case "touch":
		return (*runner).touch
	case "truncate":
		return (*runner).truncate
	case "tee", "sponge":
		return (*runner).tee
	case "dd":
		return (*runner).dd
	case "curl":
		return (*runner).curl
	case "wget":
		return (*runner).wget
	case "tar", "unzip":
		return (*runner).unpack
	case "git":
		return (*runner).git
	case "gh":
		return func(r *runner, args []string) status {
			r.messageFile(parseOptions(args, "F b t body-file notes-file body title").value("F body-file notes-file"))
			return r.opaque()
		}
	}
	return nil
}

// destinations calls each with every source and the path that it gets, as cp and mv choose it.
func (r *runner) destinations(o options, each func(source, target string)) {
	sources, dest := o.operands, o.value("t target-directory")
	into := dest != ""
	if !into {
		if len(sources) < 2 {
			return
		}
		sources, dest = sources[:len(sources)-1], sources[len(sources)-1]
		kind := r.files.Kind(r.path(dest))
		into = kind == overlay.Folder || len(sources) > 1 ||
			strings.HasSuffix(dest, "/") && r.files.Kind(r.path(sources[0])) != overlay.Folder
		into = into && !o.has("T no-target-directory")
	}
	for _, source := range sources {
		name := path.Base(source)
		if o.has("parents") {
			name = source
		}
		switch {
		case !into:
			each(source, r.path(dest))
		case !overlay.Known(name) || hasWildcard(name) && r.files.Kind(r.path(source)) == overlay.Missing:
			each(source, "")
			r.files.Fill(r.path(dest))
		default:
			each(source, r.path(dest+"/"+name))
		}
	}
}

func (r *runner) transfer(args []string) status {
	valued := "t S target-directory suffix"
	if args[0] == "install" {
		valued += " m o g mode owner group"
	}
	o := parseOptions(args, valued)
	switch {
	case args[0] == "install" && o.has("d directory"):
		return r.mkdir(append([]string{"mkdir", "--"}, o.operands...))
	case args[0] == "ln":
		return r.link(o)
	}
	r.destinations(o, func(source, target string) {
		if (o.has("n no-clobber") || o.value("update") == "none") && r.files.Kind(target) == overlay.File {
			return
		}
		if args[0] == "mv" {
			r.move(source, target)
		} else if r.files.Kind(r.path(source)) != overlay.Folder || o.has("r R a recursive archive") {
			r.copy(source, target)
		}
	})
	return likely
}

// move and copy trust a source that is missing, since an earlier program may make it.
func (r *runner) move(source, target string) {
	if from := r.path(source); r.files.Kind(from) != overlay.Missing {
		r.files.Move(from, target)
	} else {
		r.files.Write(target, unknown)
	}
}

func (r *runner) copy(source, target string) {
	if from := r.path(source); r.files.Kind(from) != overlay.Missing {
		r.noteReads([]string{source})
		r.files.Copy(from, target)
	} else {
		r.files.Write(target, r.content(source))
	}
}

func (r *runner) link(o options) status {
	if len(o.operands) == 1 && !o.has("t target-directory") {
		o.operands = []string{o.operand(0), "."}
	}
	if last := r.path(o.operand(1)); o.has("n h no-dereference") && r.files.IsLink(last) {
		r.files.Remove(last)
	}
	r.destinations(o, func(_, target string) {
		if o.has("f force") || r.files.Kind(target) == overlay.Missing {
			r.files.Write(target, unknown)
		}
	})
	r.blind = true
	return likely
}

func (r *runner) rsync(args []string) status {
	valued := "e f B T rsh filter exclude include exclude-from include-from files-from chmod chown port"
	if args[0] == "scp" {
		valued = "i o P F J l c S"
	}
	o := parseOptions(args, valued)
	if o.has("n dry-run list-only") || len(o.operands) < 2 {
		return r.unknownOutput()
	}
	filtered := o.has("f filter exclude include exclude-from include-from files-from ignore-existing existing u update R relative")
	operands := make([]string, len(o.operands))
	for i, operand := range o.operands {
		host, remote, isRemote := strings.Cut(operand, ":")
		switch {
		case isRemote && !strings.Contains(host, "/") && !filepath.IsAbs(operand):
			operand = unknown + "/" + cmp.Or(remote[strings.LastIndexByte(remote, '/')+1:], unknown)
		case args[0] == "rsync" && i < len(operands)-1 && strings.HasSuffix(operand, "/"):
			operand += "."
		}
		operands[i] = operand
	}
	if r.files.Kind(r.path(operands[0])) == overlay.Folder && args[0] == "rsync" {
		r.files.MakeFolder(r.path(operands[len(operands)-1]))
	}
	r.destinations(options{operands: operands}, func(source, target string) {
		switch folder := r.files.Kind(r.path(source)) == overlay.Folder; {
		case folder && !o.has("a r archive recursive"):
		case folder && filtered:
			r.files.Fill(target)
		case !filtered:
			r.copy(source, target)
		}
	})
	return r.opaque()
}

func (r *runner) remove(args []string) status {
	o := parseOptions(args, "")
	recursive := o.has("r R recursive") || args[0] == "trash" || args[0] == "rimraf"
	for _, name := range o.operands {
		path := r.path(name)
		folder := r.files.Kind(path) == overlay.Folder && !r.files.IsLink(path)
		switch base := filepath.Base(name); {
		case base == "." || base == "..": // rm refuses these
		case !folder && args[0] != "rmdir", folder && recursive:
			r.files.Remove(path)
		case folder && (args[0] == "rmdir" || o.has("d dir")) && len(r.files.List(path)) == 0:
			r.files.Remove(path)
		}
	}
	return likely
}

func (r *runner) mkdir(args []string) status {
	for _, name := range parseOptions(args, "m mode").operands {
		r.files.MakeFolder(r.path(name))
	}
	return likely
}

func (r *runner) touch(args []string) status {
	o := parseOptions(args, "d r t date reference")
	for _, name := range o.operands {
		if path := r.path(name); !o.has("c no-create") && r.files.Kind(path) == overlay.Missing {
			r.files.Write(path, "")
		}
	}
	return likely
}

func (r *runner) truncate(args []string) status {
	o := parseOptions(args, "s r size reference")
	text := unknown
	if o.value("s size") == "0" {
		text = ""
	}
	for _, name := range o.operands {
		if path := r.path(name); !o.has("c no-create") || r.files.Kind(path) == overlay.File {
			r.files.Write(path, text)
		}
	}
	return likely
}

func (r *runner) tee(args []string) status {
	o, text := parseOptions(args, ""), r.input()
	for _, name := range o.operands {
		r.write(r.openOutput(name, o.has("a append")), text)
	}
	if args[0] == "tee" {
		r.print(text)
	}
	return likely
}

func (r *runner) dd(args []string) status {
	source, target, whole := "-", "/dev/stdout", true
	for _, arg := range args[1:] {
		switch key, value, _ := strings.Cut(arg, "="); key {
		case "if":
			source = value
		case "of":
			target = value
		case "bs", "status":
		default:
			whole = false
		}
	}
	r.noteReads([]string{source})
	text := unknown
	if whole {
		text = r.content(source)
	}
	r.write(r.openOutput(target, false), text)
	return likely
}

// unpack knows only the folder that an archive is said to go into.
func (r *runner) unpack(args []string) status {
	o := parseOptions(args, "C d f directory file")
	extracts := o.has("x extract get") || len(args) > 1 && strings.HasPrefix(args[1], "x")
	if args[0] == "unzip" {
		extracts = !o.has("l t p v Z")
	}
	if extracts && !o.has("O to-stdout") {
		r.files.Fill(r.path(o.value("C d directory")))
	}
	return r.opaque()
}
