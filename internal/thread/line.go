package thread

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"worldmodel/internal/command"
	"worldmodel/internal/source"
)

// Words between single spaces.
const (
	// lookers answer a question or pass text on. Their exit status is an answer, and what they write counts as an edit.
	lookers = "cat ls ll grep egrep fgrep rg ag ack find fd test [ [[ which whereis type command diff cmp stat file head tail less more wc sort uniq cut tr " +
		"awk sed jq yq echo printf pwd cd pushd popd true false : sleep date tree du df ps pgrep lsof ss netstat printenv id whoami uname tee nl xargs " +
		"basename dirname realpath readlink column od xxd set exit read wait curl wget ping nc apply_patch world-model"
	gitLooks     = "status diff log show grep blame branch rev-parse ls-files check-ignore cat-file merge-base describe remote config add fetch tag"
	packageLooks = "ls list view info why outdated show freeze version env doc tree ps logs"
	// keepEnd are the filters that leave the end of the output, where a failure shows.
	keepEnd  = "tail tee cat"
	wrappers = "env time timeout nice nohup stdbuf"
)

// part is one program that a command line runs.
type part struct {
	Dir  string   `json:"dir"`
	Env  []string `json:"env,omitempty"`
	Args []string `json:"args"` // as they were typed, with their quotes
}

func (p part) String() string { return strings.Join(slices.Concat(p.Env, p.Args), " ") }

func (p part) equal(other part) bool { return p.Dir == other.Dir && p.String() == other.String() }

func (p part) program() string { return command.Key(p.Args[0]) }

// line is a command line without the programs that only look.
type line struct {
	parts []part
	// masked is set if the exit status is another program's, and cut if that may also have dropped the output's end.
	masked, cut bool
	dir         string // where the next part runs
	text        string
}

// readLine has no parts for a line that it cannot follow, such as a loop.
func readLine(text, dir string) line {
	l := line{dir: dir, text: text}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return line{}
	}
	for _, statement := range file.Stmts {
		if l.masked = len(l.parts) > 0; !l.read(statement) {
			return line{}
		}
	}
	return l
}

func (l *line) read(statement *syntax.Stmt) bool {
	if statement.Background || statement.Negated {
		return false
	}
	switch c := statement.Cmd.(type) {
	case *syntax.CallExpr:
		l.call(c)
	case *syntax.DeclClause:
		if c.Variant.Value == "export" {
			l.add(part{Dir: l.dir, Args: strings.Fields(l.source(c))})
		}
	case *syntax.TimeClause:
		return c.Stmt != nil && l.read(c.Stmt)
	case *syntax.Subshell:
		defer func(dir string) { l.dir = dir }(l.dir)
		return !slices.ContainsFunc(c.Stmts, func(inner *syntax.Stmt) bool { return !l.read(inner) })
	case *syntax.BinaryCmd:
		return l.read(c.X) && l.readRight(c)
	case *syntax.TestClause:
	default:
		return false
	}
	return true
}

func (l *line) readRight(c *syntax.BinaryCmd) bool {
	switch c.Op {
	case syntax.AndStmt:
		return l.read(c.Y)
	case syntax.OrStmt: // nobody knows whether the right side ran
		l.masked = len(l.parts) > 0
		return true
	}
	filter, _, _ := strings.Cut(l.source(c.Y), " ")
	if len(l.parts) == 0 {
		return l.read(c.Y)
	}
	l.masked, l.cut = true, l.cut || !source.Listed(keepEnd, filter)
	return true
}

func (l *line) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(l.text))
	return l.text[min(int(node.Pos().Offset()), end):end]
}

func (l *line) call(c *syntax.CallExpr) {
	p := part{Dir: l.dir}
	for _, assignment := range c.Assigns {
		p.Env = append(p.Env, l.source(assignment))
	}
	for _, word := range c.Args {
		text := l.source(word)
		switch isLeading := len(p.Args) == 0; {
		case text == "", isLeading && (source.Listed(wrappers, text) || strings.IndexByte("-0123456789", text[0]) >= 0):
		case isLeading && strings.Contains(text, "="):
			p.Env = append(p.Env, text)
		default:
			p.Args = append(p.Args, text)
		}
	}
	if len(p.Args) == 2 && p.Args[0] == "cd" {
		if to := strings.Trim(p.Args[1], `"'`); filepath.IsAbs(to) {
			l.dir = filepath.Clean(to)
		} else {
			l.dir = filepath.Join(l.dir, to)
		}
	}
	l.add(p)
}

func (l *line) add(p part) {
	if len(p.Args) > 0 && !onlyLooks(p.Args) {
		l.parts, l.masked, l.cut = append(l.parts, p), false, false
	}
}

func onlyLooks(args []string) bool {
	program, next := command.Key(args[0]), ""
	if len(args) > 1 {
		next = args[1]
	}
	switch {
	case source.Listed(lookers, program) && !strings.Contains(args[0], "/"), source.Listed("--version --help -h", args[len(args)-1]):
		return true
	case program == "git":
		operands := command.Operands(args)
		return len(operands) == 0 || source.Listed(gitLooks, operands[0])
	case source.Listed("python python3 node ruby perl", program): // a script that is typed in
		return source.Listed("-c -e -p -", next) || next == ""
	}
	return source.Listed("npm pnpm yarn pip pip3 go cargo docker", program) && source.Listed(packageLooks, next)
}

// OnlyLooks reports whether a command line surely runs nothing whose output is worth reading. It is quick, and parses nothing.
func OnlyLooks(text string) bool {
	for piece := range strings.FieldsFuncSeq(strings.ReplaceAll(text, ">&", ">"), func(c rune) bool { return c == '&' || c == '|' || c == ';' || c == '\n' }) {
		program, rest, _ := strings.Cut(strings.TrimSpace(piece), " ")
		next, _, _ := strings.Cut(rest, " ")
		if program != "" && !source.Listed(lookers, program) && (program != "git" || !source.Listed(gitLooks, next)) {
			return false
		}
	}
	return true
}
