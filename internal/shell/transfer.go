package shell

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"worldmodel/internal/overlay"
)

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
	r.destinations(o, func(source, target string) {
		if o.has("s symbolic") && !o.has("r relative") && !filepath.IsAbs(source) {
			source = filepath.Dir(target) + "/" + source
		}
		if o.has("f force") || r.files.Kind(target) == overlay.Missing {
			r.files.Link(target, r.path(source))
		}
	})
	r.blind = true
	return likely
}

func (r *runner) rsync(args []string) status {
	valued := "e f B M T @ rsh filter exclude include exclude-from include-from files-from chmod chown port address backup-dir block-size bwlimit " +
		"checksum-choice compare-dest compress-choice compress-level contimeout copy-as copy-dest debug groupmap iconv info link-dest log-file " +
		"log-file-format max-alloc max-delete max-size min-size modify-window out-format outbuf partial-dir password-file protocol remote-option " +
		"rsync-path skip-compress sockopts stop-after stop-at suffix temp-dir timeout usermap write-batch"
	if args[0] == "scp" {
		valued = "i o P F J l c S D X"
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
