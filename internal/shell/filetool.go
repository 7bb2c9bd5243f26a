package shell

import (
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
		case folder && (args[0] == "rmdir" || o.has("d dir")) && r.files.IsEmpty(path):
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
		if !o.has("c no-create") {
			r.files.Touch(r.path(name))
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
