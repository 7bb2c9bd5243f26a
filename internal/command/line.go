package command

import (
	"strings"

	"worldmodel/internal/source"
)

// longestCluster is the most letters of -abcd that an unknown program is taken to read as one option each.
const longestCluster = 4

// line is a program's arguments in their usual spelling. A rule and a call are both read into one.
type line struct {
	program, version string
	operands         []operand // subcommands first
	options          []option
	style            style
	fromOperand      int // how many arguments are left at the first operand, with that one
	subcommands      int // how many of the operands are known to be subcommands

	// While reading:
	path      string       // the program and its subcommands so far
	known     []*knowledge // of those, innermost last
	inGroup   bool         // the next operand is a subcommand
	passedOn  bool         // the options from here on are another program's
	afterOpen bool         // the last word was an option that may take a value
}

type operand struct {
	text   string
	also   string // another subcommand that it does the work of
	ofFlag string // the option before it, if it may be that option's value
}

type option struct {
	name, value string
	passedOn    bool
}

func readLine(args []string) *line {
	l := &line{}
	l.program, l.version = programName(args[0])
	l.enter(l.program)
	for args = args[1:]; len(args) > 0; {
		switch word := args[0]; {
		case word == "--":
			l.addOption(word, "")
			l.afterOpen = false
			for _, rest := range args[1:] {
				l.addOperand(rest)
			}
			return l
		case len(word) > 1 && word[0] == '-':
			args = l.readOption(word, args[1:])
		case l.program == "cargo" && l.inGroup && strings.HasPrefix(word, "+"):
			l.addOption(word, "")
			args = args[1:]
		default:
			if len(l.operands) == 0 {
				l.fromOperand = len(args)
			}
			l.addOperand(word)
			args = args[1:]
		}
	}
	return l
}

func (l *line) enter(path string) {
	if l.path == "git" {
		l.known = l.known[:0] // git's own options end at the subcommand
	}
	l.path = path
	if k := lookUp(path); k != nil {
		l.known = append(l.known, k)
		l.style |= k.style
		l.inGroup = l.inGroup || k.style&subcommands != 0
	}
}

func (l *line) addOperand(word string) {
	if l.inGroup && l.afterOpen && word != "" && (!isLetter(word[0]) || strings.ContainsAny(word, "/=")) { // no subcommand looks so
		l.options[len(l.options)-1].value, l.afterOpen = word, false
		return
	}
	if l.inGroup {
		l.addSubcommand(word)
		return
	}
	next := operand{text: word}
	if l.afterOpen {
		next.ofFlag = l.options[len(l.options)-1].name
	}
	if k := l.current(); k != nil && len(l.operands) == l.subcommands && k.aliases != "" {
		kind, name, hasName := strings.Cut(word, "/") // as in kubectl's pod/web
		if next.text = k.subcommand(kind); hasName {
			l.operands = append(l.operands, next)
			next.text = name
		}
	}
	l.operands = append(l.operands, next)
	l.afterOpen, l.passedOn = false, l.style&passesOn != 0
}

// current returns what is known of the innermost subcommand.
func (l *line) current() *knowledge {
	if n := len(l.known); n > 0 && spelt(l.known[n-1].name, l.path) {
		return l.known[n-1]
	}
	return nil
}

func (l *line) addSubcommand(word string) {
	if k := l.current(); k != nil {
		word = k.subcommand(word)
	}
	for part := range strings.SplitSeq(word, "+") {
		k := l.current()
		l.inGroup = k != nil && source.Listed(k.groups, part)
		l.operands = append(l.operands, operand{text: part})
		l.subcommands++
		l.enter(l.path + " " + part)
	}
	l.afterOpen = false
}

func (l *line) resolve(name string) (string, arity) {
	for i := len(l.known) - 1; i >= 0 && !l.passedOn; i-- {
		if usual, takes := l.known[i].option(name); takes != unknown {
			return usual, takes
		}
	}
	if source.Listed(switches, name) || strings.HasPrefix(name, "--no-") {
		return name, none
	}
	return name, unknown
}

// readOption reads one word of options, and returns the words after it and its value.
func (l *line) readOption(word string, rest []string) []string {
	name, value, hasValue := strings.Cut(word, "=")
	usual, takes := l.resolve(name)
	if takes == unknown && l.style&oneDash != 0 && strings.HasPrefix(name, "--") {
		usual, takes = l.resolve(name[1:])
	}
	if takes == unknown && l.isCluster(name) {
		return l.readCluster(word, rest)
	}
	if takes == required && !hasValue && len(rest) > 0 {
		value, rest = rest[0], rest[1:]
	}
	l.addOption(usual, value)
	l.afterOpen = takes == unknown && !hasValue
	return rest
}

func (l *line) isCluster(name string) bool {
	if len(name) <= 2 || name[1] == '-' || l.style&oneDash != 0 {
		return false
	}
	isKnown := l.style&(plain|subcommands|passesOn) != 0 && !l.passedOn
	return isKnown || len(name) <= 1+longestCluster
}

func (l *line) readCluster(word string, rest []string) []string {
	l.afterOpen = false
	for i := 1; i < len(word); i++ {
		usual, takes := l.resolve("-" + word[i:i+1])
		value := word[i+1:]
		if takes == required && value == "" && len(rest) > 0 {
			value, rest = rest[0], rest[1:]
		}
		if takes >= attached || value != "" && !isLetter(value[0]) {
			l.addOption(usual, strings.TrimPrefix(value, "="))
			break
		}
		l.addOption(usual, "")
	}
	return rest
}

func (l *line) addOption(names, value string) {
	for name := range strings.SplitSeq(names, ">") {
		l.options = append(l.options, option{name: name, value: value, passedOn: l.passedOn})
	}
	if l.program == "python" && (names == "-m" || names == "-c") {
		l.passedOn = true
	}
}

func (l *line) has(name string) bool {
	for _, o := range l.options {
		if o.name == name {
			return true
		}
	}
	return false
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
