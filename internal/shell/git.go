package shell

import (
	"slices"
	"strings"

	"worldmodel/internal/overlay"
	"worldmodel/internal/project"
)

// git leaves out checkout, restore and stash: they are how a forbidden change is taken back.
func (r *runner) git(args []string) status {
	o := leadingOptions(args, "C c git-dir work-tree namespace")
	outer := r.dir
	defer func() { r.dir = outer }()
	for _, dir := range o.values("C") {
		r.dir = r.absolute(dir)
	}
	if o.has("git-dir work-tree") {
		r.dir = ""
	}
	switch sub := o.operands; o.operand(0) {
	case "mv":
		if o := parseOptions(sub, ""); !o.has("n dry-run h") {
			r.destinations(o, r.move)
		}
	case "rm":
		if !parseOptions(sub, "").has("n dry-run cached h") {
			r.remove(sub)
		}
	case "apply":
		r.gitApply(parseOptions(sub, "p C directory exclude include whitespace"))
	case "commit", "tag", "merge", "notes":
		r.messageFile(parseOptions(sub, "F m file message").value("F file"))
	case "rev-parse":
		if root := r.gitRoot(); slices.Equal(sub[1:], []string{"--show-toplevel"}) && root != unknown {
			r.print(root + "\n")
			return succeeded
		}
	case "show", "cat-file", "diff", "blame":
		r.gitReads(parseOptions(sub, "L"))
	case "log":
		if o := parseOptions(sub, "n S G grep"); o.has("p patch") {
			r.gitReads(o)
		}
	case "grep":
		return r.grep(slices.Concat([]string{"git-grep"}, sub[1:]))
	default:
		return r.gitRuns(o)
	}
	return r.opaque()
}

// gitRuns covers the subcommands that start a program.
func (r *runner) gitRuns(o options) status {
	switch sub := o.operands; o.operand(0) {
	case "submodule":
		if o := leadingOptions(sub, ""); o.operand(0) == "foreach" {
			r.dir = "" // that of each submodule
			return r.commandLine(leadingOptions(o.operands, "").operands)
		}
	case "bisect":
		if o.operand(1) == "run" {
			return r.start(o.after(2), "")
		}
	case "rebase":
		for _, script := range parseOptions(sub, "x exec").values("x exec") {
			r.childShell(script, []string{unknown})
		}
	}
	return r.opaque()
}

func (r *runner) gitRoot() string {
	if r.dir != "" && r.files.Spend(16*overlay.MaxPathLength) {
		if found, ok := project.Find(r.dir, r.env); ok && found.CommonDir != "" {
			return found.Root
		}
	}
	return unknown
}

func (r *runner) gitReads(o options) {
	if o.has("stat numstat shortstat name-only name-status quiet s t e") {
		return
	}
	for _, name := range o.operands {
		if _, file, ok := strings.Cut(name, ":"); ok && strings.HasPrefix(file, "./") {
			name = file
		} else if ok {
			name = r.gitRoot() + "/" + file
		}
		r.noteReads([]string{name})
	}
}

func (r *runner) gitApply(o options) {
	if o.has("check stat numstat summary") && !o.has("apply") || o.has("cached exclude include h") {
		return
	}
	strip := "1"
	if o.has("p") {
		strip = o.value("p")
	}
	diff := r.contents(o.operands)
	r.within(o.value("directory"), func() status { return r.applyDiff(diff, strip, o.has("R reverse"), "") })
}

// messageFile makes the text of a file the input of the command that was reported last.
func (r *runner) messageFile(name string) {
	if name == "" || name == "-" {
		return
	}
	if text := r.content(name); text != unknown {
		r.commands[len(r.commands)-1].Input = text
	}
}
