// Package sed applies sed scripts, and Perl's substitutions, to text. What it does not understand gives action.Unknown.
package sed

import (
	"strconv"
	"strings"

	"worldmodel/internal/overlay"
)

// Options are what a script takes from its command line.
type Options struct {
	Extended, Quiet, Whole bool                     // -E, -n and -z
	Read                   func(name string) string // gives the text of a file that an r command names
}

// Script is a parsed script. A nil one was not understood.
type Script struct {
	Options
	commands []command
	perl     bool // the line break is part of the text that is matched
	spend    func(int) bool
}

type command struct {
	from, to address
	negated  bool
	name     byte
	text     string // of a, i and c; a label; or what y maps from
	mapped   string // what y maps to
	jump     int    // where b and t go, or where { ends
	substitution
}

type address struct {
	kind       byte // 0 for none, 'n' for a number, '$', '/', '~', or '+' for a number of lines after the first address
	line, step int
	expression *Expression
}

type parser struct {
	Script
	rest   string
	last   *Expression // what an empty expression stands for
	failed bool
}

// Parse returns nil for a script that is wrong, or that uses what is not modelled. spend pays for all its work.
func Parse(script string, options Options, spend func(int) bool) *Script {
	p := parser{Script: Script{Options: options, spend: spend}, rest: script}
	var open []int
	for p.skip(" \t\r\n;"); p.rest != "" && !p.failed && spend(256); p.skip(" \t\r\n;") {
		c := p.command()
		switch {
		case c.name == '{':
			open = append(open, len(p.commands))
		case c.name == '}' && len(open) == 0:
			return nil
		case c.name == '}':
			p.commands[open[len(open)-1]].jump, open = len(p.commands), open[:len(open)-1]
		}
		p.commands = append(p.commands, c)
	}
	if p.failed || p.rest != "" || len(open) > 0 || !p.resolveLabels() {
		return nil
	}
	return &p.Script
}

func (p *parser) resolveLabels() bool {
	labels := map[string]int{"": len(p.commands)}
	for i, c := range p.commands {
		if c.name == ':' {
			labels[c.text] = i
		}
	}
	for i, c := range p.commands {
		if c.name == 'b' || c.name == 't' {
			target, ok := labels[c.text]
			if p.commands[i].jump = target; !ok {
				return false
			}
		}
	}
	return true
}

func (p *parser) skip(set string) { p.rest = strings.TrimLeft(p.rest, set) }

func (p *parser) take(prefix string) bool {
	rest, ok := strings.CutPrefix(p.rest, prefix)
	p.rest = rest
	return ok
}

// until takes the text before the first of the characters in set.
func (p *parser) until(set string) string {
	end := strings.IndexAny(p.rest, set)
	if end < 0 {
		end = len(p.rest)
	}
	text := p.rest[:end]
	p.rest = p.rest[end:]
	return text
}

func (p *parser) next() byte {
	if p.rest == "" {
		p.failed = true
		return 0
	}
	c := p.rest[0]
	p.rest = p.rest[1:]
	return c
}

func (p *parser) number() int {
	digits := len(p.rest) - len(strings.TrimLeft(p.rest, "0123456789"))
	n, err := strconv.ParseInt(p.rest[:digits], 10, 31)
	p.rest, p.failed = p.rest[digits:], p.failed || err != nil
	return int(n)
}

func (p *parser) command() command {
	c := command{from: p.address()}
	if p.skip(" "); p.take(",") {
		p.skip(" ")
		c.to = p.address()
		p.failed = p.failed || c.to.kind == 0 || c.from.kind == 0
	}
	p.skip(" \t")
	c.negated = p.take("!")
	p.skip(" \t")
	switch c.name = p.next(); c.name {
	case '{':
		return c
	case '#':
		p.until("\n")
	case 'a', 'i', 'c':
		c.text = p.text()
		return c
	case 'r':
		c.name, c.text = 'a', p.Read(strings.TrimLeft(p.until("\n"), " \t"))
		p.failed = p.failed || !overlay.Known(c.text)
	case ':', 'b', 't':
		c.text = strings.TrimSpace(p.until(";\n}"))
	case 's':
		c.substitution = p.substitution()
	case 'y':
		delimiter := p.next()
		c.text, c.mapped = p.delimited(delimiter, false), p.delimited(delimiter, false)
		p.failed = p.failed || len([]rune(c.text)) != len([]rune(c.mapped)) || strings.Contains(c.text+c.mapped, `\`)
	default:
		p.failed = p.failed || strings.IndexByte("}dDpPqQnNhHgGx=", c.name) < 0
	}
	p.skip(" \t")
	p.failed = p.failed || p.rest != "" && strings.IndexByte(";\n}#", p.rest[0]) < 0
	return c
}

func (p *parser) address() address {
	switch {
	case p.rest != "" && isDigit(p.rest[0]):
		a := address{kind: 'n', line: p.number()}
		if p.take("~") {
			a.kind, a.step = '~', p.number()
		}
		return a
	case p.take("+"):
		return address{kind: '+', line: p.number()}
	case p.take("$"):
		return address{kind: '$'}
	case strings.HasPrefix(p.rest, "/") || p.take(`\`):
		pattern := p.delimited(p.next(), true)
		return address{kind: '/', expression: p.compile(pattern, p.take("I"))}
	}
	return address{}
}

func (p *parser) compile(pattern string, foldCase bool) *Expression {
	if pattern != "" {
		p.last, _ = Compile(pattern, Syntax{Extended: p.Extended, FoldCase: foldCase}, p.spend)
	}
	p.failed = p.failed || p.last == nil
	return p.last
}

// delimited takes the text up to a delimiter, and that too.
func (p *parser) delimited(delimiter byte, pattern bool) string {
	var text []byte
	for !p.failed {
		if pattern && strings.HasPrefix(p.rest, "[") {
			length := bracketLength(p.rest)
			text, p.rest, p.failed = append(text, p.rest[:length]...), p.rest[length:], length == 0
			continue
		}
		switch c := p.next(); {
		case c == delimiter:
			return string(text)
		case c == '\n' && !p.perl:
			p.failed = true
		case c != '\\':
			text = append(text, c)
		case !p.perl && delimiter != '&' && p.take(string(delimiter)):
			text = append(text, delimiter)
		default:
			text = append(text, c, p.next())
		}
	}
	return ""
}

// text reads what a, i or c adds, in the one-line form or the one with a backslash and a line break.
func (p *parser) text() string {
	p.skip(" \t")
	p.failed = p.failed || p.rest == ""
	if p.take(`\`) {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(p.rest, " \t"), "\n"); ok {
			p.rest = rest
		}
	}
	var text []byte
	for p.rest != "" && p.rest[0] != '\n' {
		c := p.next()
		if c == '\\' && p.rest != "" {
			c = controlCharacter(p.next())
		}
		text = append(text, c)
	}
	if len(text) == 0 && p.rest == "" {
		return "" // $a\ only ends the last line
	}
	return string(text) + "\n"
}

func controlCharacter(c byte) byte {
	if at := strings.IndexByte("ntr", c); at >= 0 {
		return "\n\t\r"[at]
	}
	return c
}

// ParsePerl is Parse for the code of perl -p, if that is nothing but substitutions. whole is for -0 and -0777.
func ParsePerl(code string, whole bool, spend func(int) bool) *Script {
	p := parser{Script: Script{Options: Options{Whole: whole}, perl: true, spend: spend}, rest: code}
	for p.skip(" \t\n;"); !p.failed && p.take("s"); p.skip(" \t\n;") {
		p.commands = append(p.commands, command{name: 's', substitution: p.perlSubstitution()})
	}
	if p.failed || p.rest != "" || !overlay.Known(code) {
		return nil
	}
	return &p.Script
}
