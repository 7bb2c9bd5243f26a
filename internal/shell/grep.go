package shell

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/overlay"
	"worldmodel/internal/sed"
	"worldmodel/internal/source"
)

const (
	grepOptions = "e f m A B C d D regexp file max-count after-context before-context context include exclude " +
		"exclude-dir exclude-from directories label"
	ripgrepOptions = "e f m A B C g t T r j M E d G regexp file max-count after-context before-context context glob iglob " +
		"type type-not type-add replace threads max-columns max-depth max-filesize encoding color colors sort sortr " +
		"ignore-file ignore ignore-dir pre engine"
)

// search is one call of grep or its like.
type search struct {
	options
	program         string
	patterns, files []string
	recursive       bool
}

func (r *runner) grep(args []string) status {
	s := search{program: args[0], recursive: !strings.HasSuffix(args[0], "grep")}
	valued, quiet := ripgrepOptions, "q l c quiet count count-matches files files-with-matches files-without-match type-list name-only"
	if !s.recursive {
		valued, quiet = grepOptions, quiet+" L silent"
	}
	s.options = parseOptions(args, valued)
	s.recursive = s.recursive || s.program == "git-grep" || s.has("r R recursive dereference-recursive")
	if s.patterns, s.files = s.values("e regexp"), s.operands; !s.has("e f regexp file") {
		s.patterns, s.files = []string{s.operand(0)}, s.after(1)
	}
	if len(s.files) == 0 && s.recursive && (r.fds[0] == nil || valued == grepOptions) {
		s.files = []string{"."}
	}
	switch {
	case s.has("l files-with-matches"):
		r.printSearch(func() string { return r.filesMatching(s) })
		return unsure
	case s.has(quiet): // like wc, it shows nothing of the content
	case s.recursive:
		r.noteTrees(s.files)
	default:
		r.noteReads(s.files)
	}
	return r.filterLines(s)
}

// lineOptions are those that say only how a line is matched.
const lineOptions = "e regexp E F i w extended-regexp fixed-strings ignore-case word-regexp "

// expression is nil for a search that is not modelled.
func (r *runner) expression(s search) *sed.Expression {
	if len(s.patterns) != 1 || !source.Listed("grep rg", s.program) || strings.Contains(s.patterns[0], "\n") {
		return nil
	}
	expression, _ := sed.Compile(s.patterns[0], sed.Syntax{
		Perl: s.program == "rg", Extended: s.has("E extended-regexp"), Fixed: s.has("F fixed-strings"),
		FoldCase: s.has("i ignore-case"), Words: s.has("w word-regexp"),
	}, r.files.Spend)
	return expression
}

// filterLines works out a search of one text where that matters: as a test, or when its lines go to a file.
func (r *runner) filterLines(s search) status {
	quiet, out := s.has("q quiet silent"), r.fds[1]
	text, expression := unknown, (*sed.Expression)(nil)
	if (quiet && !r.blind || out != nil && out.target != "") && len(s.files) <= 1 && s.only(lineOptions+"q quiet s v") {
		text, expression = r.contents(s.files), r.expression(s)
	}
	var kept strings.Builder
	if expression != nil && overlay.Known(text) {
		for line := range strings.Lines(text) {
			if expression.MatchesLine(line, r.files.Spend) != s.has("v") {
				kept.WriteString(strings.TrimSuffix(line, "\n") + "\n")
			}
		}
	}
	if expression == nil || !overlay.Known(text) || !r.files.Spend(1) {
		if !quiet {
			r.unknownOutput()
		}
		return unsure
	}
	if !quiet {
		r.print(kept.String())
	}
	return statusOf(kept.Len() > 0)
}

// filesMatching is the output of grep -l or rg -l.
func (r *runner) filesMatching(s search) string {
	understood, skips := "r R recursive I s n Z null include exclude exclude-dir", r.grepSkips(s)
	if s.program == "rg" {
		understood, skips = "n 0 null g glob t type", r.ripgrepSkips(s)
	}
	expression := r.expression(s)
	if expression == nil || !s.only(lineOptions+"l files-with-matches "+understood) {
		return unknown
	}
	end := "\n"
	if s.has("Z 0 null") {
		end = "\x00"
	}
	var found strings.Builder
	for _, root := range s.files {
		r.visit(root, 0, func(name string, depth int) bool {
			file := r.path(name)
			folder := r.files.Kind(file) == overlay.Folder
			switch {
			case (depth > 0 || s.program == "grep") && skips(name, folder), depth > 0 && r.files.IsLink(file):
				return false
			case folder:
				return s.recursive
			}
			if text := r.files.Text(file); text != unknown && expression.MatchesLine(text, r.files.Spend) {
				found.WriteString(name + end)
			}
			return false
		})
	}
	return found.String()
}

func (r *runner) grepSkips(s search) func(name string, folder bool) bool {
	return func(name string, folder bool) bool {
		named := func(option string) bool {
			return slices.ContainsFunc(s.values(option), func(glob string) bool { return r.matches(glob, path.Base(name)) })
		}
		if folder {
			return named("exclude-dir") || path.Base(name) == ".git"
		}
		return named("exclude") || s.has("include") && !named("include")
	}
}
