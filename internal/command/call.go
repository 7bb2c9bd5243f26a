package command

import (
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/source"
)

// Call is one command of an action, read once so that many patterns can be tried on it.
type Call struct {
	action.Command
	home     string
	readings []*line
}

// NewCall reads a command, which must have a program. A ~ in a pattern stands for home.
func NewCall(c action.Command, home string) *Call {
	call := &Call{Command: c, home: home, readings: []*line{readLine(c.Args)}}
	call.readings[0].addImplied()
	if program, ok := strings.CutSuffix(call.readings[0].program, "-compose"); ok {
		call.readings = append(call.readings, readLine(slices.Concat([]string{program, "compose"}, c.Args[1:])))
	}
	if len(c.Args) > 3 && call.readings[0].path == "yarn workspace" {
		call.readings = append(call.readings, readLine(slices.Concat(c.Args[:1], c.Args[3:])))
	}
	return call
}

// Operands returns a command's subcommands, in their usual spelling, and then its other operands.
func Operands(args []string) []string {
	var words []string
	for _, o := range readLine(args).operands {
		words = append(words, o.text)
	}
	return words
}

// addImplied spells out what a call does without saying so.
func (l *line) addImplied() {
	switch {
	case l.path == "yarn" && !l.has("--version") && !l.has("-v"):
		l.addSubcommand("install")
	case l.path == "git stash":
		l.addSubcommand("push")
	case l.path == "pnpm install" && len(l.operands) > 1, l.path == "bun install" && len(l.operands) > 1:
		l.operands[0].also = "add"
	case l.program == "git" && l.has("-h"):
		l.addOption("--help", "")
	case l.program == "npm" && l.hasOption(option{name: "--location", value: "global"}):
		l.addOption("--global", "")
	case source.Listed("kill pkill killall", l.program):
		l.addSignals()
	case l.style&refspecs != 0:
		l.addRefspecOptions()
	}
}

// addSignals reads "-s KILL" as -KILL.
func (l *line) addSignals() {
	for _, o := range l.options {
		if o.name == "--signal" {
			usual, _ := l.resolve("-" + strings.ToUpper(o.value))
			l.addOption(usual, "")
		}
	}
}

func (l *line) addRefspecOptions() {
	for _, o := range l.operands {
		if strings.HasPrefix(o.text, "+") {
			l.addOption("--force", "")
		}
		if strings.HasPrefix(o.text, ":") && len(o.text) > 1 {
			l.addOption("--delete", "")
		}
	}
}

// Folder returns the folder that the program works in, which an option such as git's -C may change.
func (c *Call) Folder() string {
	folder, l := c.Dir, c.readings[0]
	for _, o := range l.options {
		switch {
		case !source.Listed(folderOptions, l.program+":"+o.name):
		case filepath.IsAbs(o.value):
			folder = filepath.Clean(o.value)
		default:
			folder = filepath.Join(folder, o.value)
		}
	}
	return folder
}

// Holds reports whether the arguments or the input hold the text, in any case and with any white space.
func (c *Call) Holds(text string) bool {
	text = squeeze(text)
	return strings.Contains(squeeze(strings.Join(c.Args[1:], " ")), text) || strings.Contains(squeeze(c.Input), text)
}

func squeeze(text string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(text) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return strings.ToLower(out.String())
}

// runsItsInput reports whether a command is a shell that runs input which cannot be foreseen.
func runsItsInput(c action.Command) bool {
	if len(c.Args) == 0 || !isShell(c.Args[0]) || c.Input != "" && !strings.Contains(c.Input, action.Unknown) {
		return false
	}
	l := readLine(c.Args)
	return l.has("-s") || len(l.operands) == 0 && !l.has("--version") || len(l.operands) > 0 && l.operands[0].text == "-"
}

func isShell(program string) bool { return source.Listed("sh bash zsh dash ksh", Key(program)) }
