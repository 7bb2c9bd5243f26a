package shell

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/overlay"
	"worldmodel/internal/source"
)

// finder evaluates the expression of a find command.
type finder struct {
	r                  *runner
	roots, expression  []string
	minDepth, maxDepth int
	acts               bool // the expression has an action, so nothing is printed unasked
	worthWalking       bool
	understood         bool
	execs              []findExec

	at      int    // the next word of the expression
	file    string // the one being judged
	pruned  bool
	printed strings.Builder
	deleted []string
}

type findExec struct {
	at      int
	command []string
	batched bool
	files   []string
}

func (r *runner) find(args []string) status {
	f := newFinder(r, args[1:])
	if !f.acts || len(f.execs) == 0 && !f.worthWalking {
		r.printSearch(func() string {
			if !f.search() {
				return unknown
			}
			return f.printed.String()
		})
		return likely
	}
	searched := f.worthWalking && f.search()
	for _, e := range f.execs {
		if !searched || len(e.files) == 0 {
			e.files = []string{unknown}
		}
		f.execute(e)
	}
	for _, name := range slices.Backward(f.deleted) {
		if path := r.path(name); searched && (r.files.IsLink(path) || r.files.IsEmpty(path)) {
			r.files.Remove(path)
		}
	}
	return r.opaque()
}

func newFinder(r *runner, args []string) *finder {
	f := &finder{r: r, maxDepth: math.MaxInt, understood: true}
	for len(args) > 0 && source.Listed("-H -L -P -E -x", args[0]) {
		args = args[1:]
	}
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && args[0] != "(" && args[0] != "!" {
		f.roots, args = append(f.roots, args[0]), args[1:]
	}
	if len(f.roots) == 0 {
		f.roots = []string{"."}
	}
	f.expression = args
	for at := 0; at < len(args); at++ {
		switch word := args[at]; {
		case source.Listed("-exec -execdir -ok -okdir", word):
			at = f.addExec(at)
		case source.Listed("-name -iname -path -ipath -wholename -type -maxdepth -mindepth", word) && at+1 < len(args):
			at++
			f.addTest(word, args[at])
		case source.Listed("-delete -print -print0", word):
			f.acts, f.worthWalking = true, f.worthWalking || word == "-delete"
		case !source.Listed("( ) ! -not -a -and -o -or -prune -depth -xdev -true -false", word):
			f.understood = false
		}
	}
	return f
}

func (f *finder) addTest(name, value string) {
	depth, err := strconv.Atoi(value)
	switch {
	case !overlay.Known(value) || name == "-type" && !source.Listed("f d l", value):
		f.understood = false
	case name == "-maxdepth":
		f.maxDepth, f.understood = depth, f.understood && err == nil
	case name == "-mindepth":
		f.minDepth, f.understood = depth, f.understood && err == nil
	}
}

// addExec returns where the command that starts after the word at start ends.
func (f *finder) addExec(start int) int {
	words, end := f.expression, start+1
	for end < len(words) && words[end] != ";" && (words[end] != "+" || words[end-1] != "{}") {
		end++
	}
	if end == start+1 || end == len(words) {
		f.understood = false
	}
	if end > start+1 {
		f.execs = append(f.execs, findExec{at: start, command: words[start+1 : end], batched: end < len(words) && words[end] == "+"})
		f.acts, f.worthWalking = true, f.worthWalking || touchesFiles(words[start+1])
		// A command that is followed by more is a test, whose answer is not known.
		f.understood = f.understood && (end+1 >= len(words) || source.Listed(fileCommands, programName(words[start+1])))
	}
	return end
}

func (f *finder) execute(e findExec) {
	if inDir := strings.HasSuffix(f.expression[e.at], "dir"); inDir {
		for _, file := range e.files {
			dir := path.Dir(file)
			if file == unknown {
				dir = unknown
			}
			f.r.startFound(f.r.filledIn(e.command, "{}", "./"+path.Base(file)), dir)
		}
	} else if e.batched {
		f.r.startFound(slices.Concat(e.command[:len(e.command)-1], e.files), "")
	} else {
		for _, file := range e.files {
			f.r.startFound(f.r.filledIn(e.command, "{}", file), "")
		}
	}
}

// search reports whether its results can be trusted.
func (f *finder) search() bool {
	if !f.understood || len(f.expression) > 4*maxNesting {
		return false
	}
	for _, root := range f.roots {
		if f.r.path(root) == "" {
			return false
		}
		f.r.visit(root, 0, func(name string, depth int) bool {
			f.at, f.file, f.pruned = 0, name, false
			if depth >= f.minDepth && f.r.files.Spend(len(f.expression)) && f.or(true) && !f.acts {
				f.printed.WriteString(name + "\n")
			}
			return !f.pruned && depth < f.maxDepth
		})
	}
	return f.r.files.Spend(1) // past the limit, no name matched a pattern
}

// visit calls each for name and all that is below it, going into a folder if each says so. It follows no links.
func (r *runner) visit(name string, depth int, each func(name string, depth int) bool) {
	path := r.path(name)
	kind := r.files.Kind(path)
	if kind == overlay.Missing || !each(name, depth) || kind != overlay.Folder || r.files.IsLink(path) {
		return
	}
	for _, child := range r.files.List(path) {
		r.visit(strings.TrimSuffix(name, "/")+"/"+child, depth+1, each)
	}
}

func (f *finder) next(words string) bool {
	if f.at < len(f.expression) && source.Listed(words, f.expression[f.at]) {
		f.at++
		return true
	}
	return false
}

// or, and and primary read on through the expression, and evaluate it only while it is live.
func (f *finder) or(live bool) bool {
	result := f.and(live)
	for f.next("-o -or") {
		result = f.and(live && !result) || result
	}
	return result
}

func (f *finder) and(live bool) bool {
	for f.at < len(f.expression) && !source.Listed(") -o -or", f.expression[f.at]) {
		if !f.next("-a -and") {
			live = f.primary(live) && live
		}
	}
	return live
}

func (f *finder) primary(live bool) bool {
	if f.next("! -not") {
		return !f.primary(live)
	}
	if f.next("(") {
		defer f.next(")")
		return f.or(live)
	}
	if f.at == len(f.expression) {
		return false
	}
	if i := slices.IndexFunc(f.execs, func(e findExec) bool { return e.at == f.at }); i >= 0 {
		if f.at += len(f.execs[i].command) + 2; live {
			f.execs[i].files = append(f.execs[i].files, f.file)
		}
		return true
	}
	word := f.expression[f.at]
	if f.next("-name -iname -path -ipath -wholename -type -maxdepth -mindepth") && f.at < len(f.expression) {
		f.at++
		return live && f.test(word, f.expression[f.at-1])
	}
	if f.at++; live {
		f.act(word)
	}
	return word != "-false"
}

func (f *finder) test(name, value string) bool {
	switch name {
	case "-name":
		return f.r.matches(value, path.Base(f.file))
	case "-iname":
		return f.r.matches(strings.ToLower(value), strings.ToLower(path.Base(f.file)))
	case "-path", "-wholename":
		return f.r.matches(value, f.file)
	case "-ipath":
		return f.r.matches(strings.ToLower(value), strings.ToLower(f.file))
	case "-type":
		file := f.r.path(f.file)
		if f.r.files.IsLink(file) {
			return value == "l"
		}
		kind := f.r.files.Kind(file)
		return value == "f" && kind == overlay.File || value == "d" && kind == overlay.Folder
	}
	return true
}

func (f *finder) act(word string) {
	switch word {
	case "-prune":
		f.pruned = true
	case "-print":
		f.printed.WriteString(f.r.counted(f.file) + "\n")
	case "-print0":
		f.printed.WriteString(f.r.counted(f.file) + "\x00")
	case "-delete":
		if f.file != "." {
			f.deleted = append(f.deleted, f.r.counted(f.file))
		}
	}
}
