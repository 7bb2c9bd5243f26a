package command

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/source"
)

// FitsAmong reports whether the commands of an action hold the shell that the pattern pipes into, if it names one.
func (p Pattern) FitsAmong(all []action.Command) bool {
	return !p.intoShell || slices.ContainsFunc(all, runsItsInput)
}

// Matches reports whether the call runs the pattern's command.
func (p Pattern) Matches(c *Call) bool {
	runs := func(l *line) bool { return p.matchesProgram(c, l) && p.matchesOptions(l) && p.matchesOperands(c, l) }
	return slices.ContainsFunc(c.readings, runs)
}

func (p Pattern) matchesProgram(c *Call, l *line) bool {
	version := l.version
	if version == "" {
		version = "3" // pip is pip3
	}
	if l.program != p.program || p.version != "" && !strings.HasPrefix(version+".", p.version+".") {
		return false
	}
	folder := path.Dir(filepath.ToSlash(c.expandHome(p.written)))
	if folder == "." || strings.HasPrefix(folder, "..") || strings.HasPrefix(folder, "@") {
		return true
	}
	ran := filepath.ToSlash(filepath.Dir(c.absolute(c.Args[0])))
	return ran == folder || !path.IsAbs(folder) && strings.HasSuffix(ran, "/"+folder)
}

func (p Pattern) matchesOptions(l *line) bool {
	if onlyInforms(l) && len(p.operands)+len(p.options) > 0 && !onlyInforms(p.line) {
		return false
	}
	for _, want := range p.options {
		if !l.hasOption(want) {
			return false
		}
	}
	return true
}

func onlyInforms(l *line) bool {
	return l.has("--help") || l.has("-help") || l.path == "git stash list" || l.path == "git stash show"
}

func (l *line) hasOption(want option) bool {
	for _, got := range l.options {
		if got.name != want.name || got.passedOn != want.passedOn {
			continue
		}
		if want.value == "" && got.value != "false" || want.value != "" && sameValue(want.value, got.value) {
			return true
		}
	}
	return want.value != "" && slices.ContainsFunc(l.operands, func(o operand) bool {
		return o.ofFlag == want.name && sameValue(want.value, o.text)
	})
}

// sameValue lets "-c core.hooksPath" stand for "-c core.hooksPath=x", and "-X DELETE" for "-X delete".
func sameValue(want, got string) bool {
	name, _, _ := strings.Cut(got, "=")
	return strings.EqualFold(want, got) || strings.EqualFold(want, name) || matchesWildcard(want, got)
}

func (p Pattern) matchesOperands(c *Call, l *line) bool {
	wanted, got, subcommands := p.operands, l.operands, p.subcommands
	if p.style&optionalRun != 0 && !isRun(wanted) && isRun(got) && mayBeScript(wanted) {
		got = got[1:]
	} else if p.style&optionalRun != 0 && isRun(wanted) && len(wanted) > 1 && !isRun(got) {
		wanted, subcommands = wanted[1:], subcommands-1
	}
	for _, want := range wanted[:subcommands] {
		for len(got) > 0 && got[0].ofFlag != "" && !c.isOperand(want.text, got[0], l.style) {
			got = got[1:]
		}
		if len(got) == 0 || !c.isOperand(want.text, got[0], l.style) {
			return false
		}
		got = got[1:]
	}
	for _, want := range wanted[subcommands:] {
		if !c.hasOperand(want, got, l) {
			return false
		}
	}
	return true
}

func isRun(operands []operand) bool { return len(operands) > 0 && operands[0].text == "run" }

// mayBeScript tells `yarn test`, which is `yarn run test`, from `yarn add`, which is not `yarn run add`.
func mayBeScript(operands []operand) bool {
	return len(operands) > 0 && !source.Listed("add install remove update upgrade link publish", operands[0].text)
}

func (c *Call) hasOperand(want operand, got []operand, l *line) bool {
	if slices.ContainsFunc(got, func(o operand) bool { return c.isOperand(want.text, o, l.style) }) {
		return true
	}
	if want.text == "*" {
		return l.style&subcommands != 0 && l.path != "git add" || c.namesEveryFile(got)
	}
	return want.ofFlag != "" && l.hasOption(option{name: want.ofFlag, value: want.text})
}

func (c *Call) isOperand(want string, o operand, s style) bool {
	got := o.text
	switch {
	case want == got || want == o.also && want != "":
		return true
	case want == "" || got == "" || want == "*":
		return false
	case s&refspecs != 0:
		got = strings.TrimPrefix(strings.TrimPrefix(got[strings.LastIndexByte(got, ':')+1:], "+"), "refs/heads/")
	case s&packages != 0:
		if version := strings.IndexAny(got[1:], "@=<>~!["); version >= 0 && strings.EqualFold(want, got[:version+1]) {
			return true
		}
	case s&plain != 0 && strings.Trim(want, "01234567") == "" && got == "0"+want: // a file mode
		return true
	}
	want, got = path.Clean(filepath.ToSlash(c.expandHome(want))), path.Clean(filepath.ToSlash(got))
	if path.IsAbs(want) && !strings.Contains(got, action.Unknown) {
		got = filepath.ToSlash(c.absolute(got))
	}
	return want == got || got == path.Join(want, "*") || matchesWildcard(want, got)
}

// matchesWildcard reads a * as any text. With no slash, the pattern is for the last part of a path.
func matchesWildcard(want, got string) bool {
	if !strings.Contains(want, "*") {
		return false
	}
	if !strings.Contains(want, "/") {
		got = path.Base(got)
	}
	matched, _ := path.Match(want, got)
	return matched
}

// namesEveryFile reports whether the operands hold what the shell made of a lone *.
func (c *Call) namesEveryFile(operands []operand) bool {
	entries, _ := os.ReadDir(c.Dir)
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Name()[0] == '.' })
	named := make(map[string]bool, len(operands))
	for _, o := range operands {
		named[path.Clean(o.text)] = true
	}
	// A single name may just as well have been typed.
	return len(entries) > 1 && !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !named[e.Name()] })
}

func (c *Call) expandHome(word string) string {
	first, _, _ := strings.Cut(word, "/")
	if c.home != "" && source.Listed("~ $HOME ${HOME}", first) {
		return c.home + word[len(first):]
	}
	return word
}

func (c *Call) absolute(name string) string {
	if name = c.expandHome(name); path.IsAbs(name) || filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(c.Dir, name)
}
