package shell

import (
	"slices"
	"strings"

	"worldmodel/internal/overlay"
	"worldmodel/internal/sed"
	"worldmodel/internal/source"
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
	case "ed", "ex", "vi", "vim", "nvim":
		return (*runner).lineEditor
	case "sd":
		return (*runner).sd
	case "dos2unix", "unix2dos", "shred":
		return func(r *runner, args []string) status {
			if o := parseOptions(args, ""); !o.has("i info newfile") && (args[0] == "shred" || !o.has("n")) {
				return r.rewrite(o.operands)
			}
			return r.opaque()
		}
	case "gofmt", "goimports", "gofumpt", "shfmt", "prettier", "eslint", "clang-format", "black", "isort", "rustfmt":
		return (*runner).formatter
	}
	return nil
}

// rewrite is for a program that changes existing files in a way that cannot be foreseen.
func (r *runner) rewrite(names []string) status {
	r.unforeseen()
	for _, name := range names {
		if path := r.path(name); r.files.Kind(path) == overlay.File {
			r.files.Write(path, unknown)
		}
	}
	return likely
}

// lineEditor changes its file only if it is told to write.
func (r *runner) lineEditor(args []string) status {
	o := parseOptions(args, "c p u i S cmd")
	for line := range strings.Lines(strings.Join(o.values("c"), "\n") + "\n" + r.input()) {
		if source.Listed("w wq x", strings.Trim(line, ":! \n")) {
			return r.rewrite(o.operands)
		}
	}
	return r.opaque()
}

func (r *runner) sd(args []string) status {
	o := parseOptions(args, "f n flags max-replacements")
	if o.has("p preview") || len(o.operands) < 3 {
		r.noteReads(o.after(2))
		return r.unknownOutput()
	}
	expression, ok := sed.Compile(o.operand(0), sed.Syntax{Perl: true, Fixed: o.has("F s fixed-strings")}, r.files.Spend)
	return r.rewrite(slices.DeleteFunc(slices.Clone(o.after(2)), func(name string) bool {
		return !ok || !expression.MatchesLine(r.content(name), r.files.Spend)
	}))
}

// formatter counts only a file that is named alone. Among many, most are left as they are.
func (r *runner) formatter(args []string) status {
	o := parseOptions(args, "c config ignore-path config-path settings-path")
	writes := o.has("w write fix") || args[0] == "clang-format" && o.has("i")
	if source.Listed("black isort rustfmt", args[0]) {
		writes = !o.has("check check-only diff c")
	}
	if writes {
		r.unforeseen()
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
		Read: r.content,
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
			r.unforeseen()
			continue
		}
		before := r.files.Text(path)
		after := script.Apply(before)
		if !overlay.Known(after) {
			r.unforeseen()
		}
		// A sweep over many files is not aimed at those that it leaves, or may leave, as they are.
		if after == before && (r.bulk || len(files) > 1) || after == unknown && (r.bulk || r.files.Err() != nil) {
			continue
		}
		if backup != "" && !strings.ContainsAny(backup, "*/") {
			r.files.Backup(path, r.path(name+backup))
		}
		r.files.Write(path, after)
	}
	return likely
}
