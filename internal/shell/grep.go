package shell

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/overlay"
	"worldmodel/internal/sed"
)

const (
	grepOptions = "e f m A B C d D regexp file max-count after-context before-context context include exclude " +
		"exclude-dir exclude-from directories label"
	ripgrepOptions = "e f m A B C g t T r j M E d G regexp file max-count after-context before-context context glob iglob " +
		"type type-not type-add replace threads max-columns max-depth max-filesize encoding color colors sort sortr " +
		"ignore-file ignore ignore-dir pre engine"
)

func (r *runner) grep(args []string) status {
	recursive, valued, quiet := true, ripgrepOptions, "q l c quiet count count-matches files files-with-matches files-without-match type-list"
	if strings.HasSuffix(args[0], "grep") {
		recursive, valued, quiet = false, grepOptions, quiet+" L silent"
	}
	o := parseOptions(args, valued)
	recursive = recursive || o.has("r R recursive dereference-recursive")
	patterns, files := o.values("e regexp"), o.operands
	if !o.has("e f regexp file") {
		patterns, files = []string{o.operand(0)}, o.after(1)
	}
	if len(files) == 0 && recursive && (r.fds[0] == nil || valued == grepOptions) {
		files = []string{"."}
	}
	switch {
	case args[0] == "grep" && o.has("l files-with-matches") && len(patterns) == 1:
		r.printSearch(func() string { return r.filesMatching(o, patterns[0], files) })
		return unsure
	case o.has(quiet): // like wc, it shows nothing of the content
	case recursive:
		for _, name := range files {
			r.files.NoteRead(r.path(name))
		}
	default:
		r.noteReads(files)
	}
	if !o.has("q quiet silent") {
		r.unknownOutput()
	}
	return unsure
}

// filesMatching is the output of grep -l.
func (r *runner) filesMatching(o options, pattern string, roots []string) string {
	expression, ok := sed.Compile(pattern, o.has("E"), o.has("i"))
	if !ok || !o.only("l files-with-matches r R recursive e E i I s include exclude exclude-dir") {
		return unknown
	}
	named := func(option, name string) bool {
		return slices.ContainsFunc(o.values(option), func(glob string) bool { return r.matches(glob, path.Base(name)) })
	}
	var found strings.Builder
	for _, root := range roots {
		r.visit(root, 0, func(name string, depth int) bool {
			file := r.path(name)
			if r.files.Kind(file) == overlay.Folder {
				return o.has("r R recursive") && !named("exclude-dir", name) && path.Base(name) != ".git"
			}
			if named("exclude", name) || o.has("include") && !named("include", name) || depth > 0 && r.files.IsLink(file) {
				return false
			}
			if text := r.files.Text(file); text != unknown && expression.MatchesLine(text, r.files.Spend) {
				found.WriteString(name + "\n")
			}
			return false
		})
	}
	return found.String()
}
