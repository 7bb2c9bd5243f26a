package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/overlay"
	"worldmodel/internal/patch"
	"worldmodel/internal/sed"
)

// editor covers the programs that change the text in files.
func editor(name string) model {
	switch name {
	case "sed":
		return (*runner).sed
	case "perl":
		return (*runner).perl
	case "node", "nodejs", "deno", "tsx", "ruby", "php":
		return (*runner).interpreter
	case "apply_patch", "applypatch":
		return (*runner).applyPatch
	case "patch":
		return (*runner).patch
	case "ed", "ex", "dos2unix", "unix2dos", "shred":
		return func(r *runner, args []string) status { return r.rewrite(parseOptions(args, "c").operands) }
	case "gofmt", "goimports", "gofumpt", "shfmt", "prettier", "eslint", "clang-format", "black", "isort", "rustfmt":
		return (*runner).formatter
	}
	return nil
}

// rewrite is for a program that changes existing files in a way that cannot be foreseen.
func (r *runner) rewrite(names []string) status {
	for _, name := range names {
		if path := r.path(name); r.files.Kind(path) == overlay.File {
			r.files.Write(path, unknown)
		}
	}
	return likely
}

// formatter counts only a file that is named alone. Among many, most are left as they are.
func (r *runner) formatter(args []string) status {
	o := parseOptions(args, "c config ignore-path config-path settings-path")
	writes := o.has("w write fix") || args[0] == "clang-format" && o.has("i")
	if listed("black isort rustfmt", args[0]) {
		writes = !o.has("check check-only diff c")
	}
	if writes && len(o.operands) == 1 && !r.bulk && !r.files.Written(r.path(o.operand(0))) {
		r.rewrite(o.operands)
	}
	return r.unknownOutput()
}

func (r *runner) sed(args []string) status {
	o := parseOptions(joinBackupSuffix(args), "e f l i? I? expression file line-length")
	scripts, files := o.values("e expression"), o.operands
	for _, name := range o.values("f file") {
		scripts = append(scripts, r.content(name))
	}
	if len(scripts) == 0 {
		scripts, files = []string{o.operand(0)}, o.after(1)
	}
	inPlace := o.has("i I in-place")
	if !inPlace && r.fds[1] == nil {
		r.noteReads(files)
		return likely
	}
	script := sed.Parse(strings.Join(scripts, "\n"), sed.Options{
		Extended: o.has("E r regexp-extended"), Quiet: o.has("n quiet silent"), Whole: o.has("z null-data"),
	}, r.files.Spend)
	return r.edit(script, files, inPlace, o.value("i I in-place"))
}

// joinBackupSuffix turns BSD's -i with a suffix of its own, often empty, into GNU's form.
func joinBackupSuffix(args []string) []string {
	for i := 1; i+2 < len(args); i++ {
		option, suffix := args[i], args[i+1]
		if strings.HasPrefix(option, "-") && strings.TrimLeft(option[1:], "Enr") == "i" &&
			(suffix == "" || suffix[0] == '.' && !strings.Contains(suffix, "/")) {
			return slices.Concat(args[:i], []string{option + suffix}, args[i+2:])
		}
	}
	return args
}

func (r *runner) perl(args []string) status {
	o := leadingOptions(args, "e E I i? M? m? F? x?")
	code, files := strings.Join(o.values("e E"), "\n"), o.operands
	if code == "" {
		code, files = unknown, o.after(1)
	}
	if !o.has("p n i") {
		return r.opaque()
	}
	if !o.has("p") || !o.only("p i e E w 0 7") {
		code = unknown
	}
	return r.edit(sed.ParsePerl(code, o.has("0"), r.files.Spend), files, o.has("i"), o.value("i"))
}

func (r *runner) edit(script *sed.Script, files []string, inPlace bool, backup string) status {
	if !inPlace {
		if r.noteReads(files); r.fds[1] != nil {
			r.print(script.Apply(r.contents(files)))
		}
		return likely
	}
	for _, name := range files {
		path := r.path(name)
		if r.files.Kind(path) != overlay.File {
			continue
		}
		before := r.files.Text(path)
		after := script.Apply(before)
		// A sweep over many files is not aimed at those that it leaves as they are.
		if (r.bulk || len(files) > 1) && after == before {
			continue
		}
		if backup != "" && !strings.ContainsAny(backup, "*/") {
			r.files.Backup(path, r.path(name+backup))
		}
		r.files.Write(path, after)
	}
	return likely
}

func (r *runner) applyPatch(args []string) status {
	text := strings.Join(args[1:], " ")
	if text == "" {
		text = r.input()
	}
	sections, err := patch.ParseCodex(text)
	r.err = cmp.Or(r.err, err)
	patch.Apply(sections, r.files, r.path)
	return r.unknownOutput()
}

func (r *runner) patch(args []string) status {
	o := parseOptions(args, "p i d o r F B z V strip input directory output reject-file fuzz")
	if o.has("dry-run C check") {
		return r.unknownOutput()
	}
	return r.within(o.value("d directory"), func() status {
		if o.has("o output") {
			r.files.Write(r.path(o.value("o output")), unknown)
			return likely
		}
		diff := r.content(cmp.Or(o.value("i input"), o.operand(1), "-"))
		if diff == unknown {
			return r.rewrite([]string{o.operand(0)})
		}
		return r.applyDiff(diff, o.value("p strip"), o.has("R reverse"), o.operand(0))
	})
}

// applyDiff drops as many leading folders as strip says, or without it all. A target overrides the diff's own paths.
func (r *runner) applyDiff(diff, strip string, reverse bool, target string) status {
	count, err := strconv.Atoi(cmp.Or(strip, "-1"))
	if err != nil || !r.files.Spend(4*len(diff)) {
		return r.opaque()
	}
	patch.Apply(patch.ParseUnified(diff, reverse), r.files, func(name string) string {
		for n := count; n != 0 && name != ""; n-- {
			_, rest, found := strings.Cut(name, "/")
			if !found && count < 0 {
				break
			}
			name = rest
		}
		return r.path(cmp.Or(target, name))
	})
	return r.unknownOutput()
}
