// Package command decides whether a call runs the command that a rule names, however either is spelt.
package command

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"worldmodel/internal/source"
)

// Pattern is a command as a rule names it.
type Pattern struct {
	*line
	written   string // the program, with its folder if the rule gives one
	intoShell bool   // the rule ends in "| sh"
}

// Parse reads a command that is quoted as in a shell. The error says why it could never match, and the fix.
func Parse(text string) (Pattern, error) {
	words, piped, err := split(text)
	if err != nil {
		return Pattern{}, err
	}
	var p Pattern
	if piped != "" {
		if shell := strings.Fields(strings.Replace(piped[1:], "sudo ", "", 1)); len(shell) != 1 || !isShell(shell[0]) {
			return Pattern{}, errors.New(`only a pipe into a shell, as in "curl | sh", can be matched; list each command by itself`)
		}
		p.intoShell = true
	}
	switch {
	case len(words) == 0 || Key(words[0]) == "":
		return Pattern{}, errors.New(`it names no program; write a command such as "git push --force"`)
	case words[0][0] == '-':
		return Pattern{}, fmt.Errorf(`it starts with an option; put the program first, as in "git commit %s"`, words[0])
	case strings.Contains(words[0], "="):
		return Pattern{}, errors.New("variables set before a command are not matched; start with the program")
	case strings.ContainsAny(words[0], "*?"):
		return Pattern{}, errors.New("a program's name takes no wildcard; list each program")
	}
	p.written, p.line = words[0], readLine(words)
	if words[len(words)-1] != "--" { // "git checkout -- ." is "git checkout ."
		p.options = slices.DeleteFunc(p.options, func(o option) bool { return o.name == "--" })
	}
	p.guessSubcommands()
	return p, nil
}

// Key returns the Key of the pattern's program.
func (p Pattern) Key() string { return Key(p.written) }

// guessSubcommands takes the plain words that follow a program of unknown ways for its subcommands.
func (p Pattern) guessSubcommands() {
	if p.style&(plain|subcommands) != 0 {
		return
	}
	for _, o := range p.operands {
		startsScript := p.style&passesOn != 0 && p.subcommands == 0
		if !startsScript && (o.ofFlag != "" || o.text == "" || !isLetter(o.text[0]) || strings.ContainsAny(o.text, "./=")) {
			return
		}
		p.subcommands++
	}
}

// split returns the words up to a pipe, and the text from the pipe on.
func split(text string) (words []string, piped string, err error) {
	for at := source.SkipSpace(text, 0); at < len(text); at = source.SkipSpace(text, at) {
		if text[at] == '|' {
			return words, text[at:], nil
		}
		var word string
		if word, at, err = readWord(text, at); err != nil {
			return nil, "", err
		}
		words = append(words, word)
	}
	return words, "", nil
}

func readWord(text string, at int) (string, int, error) {
	var word []byte
	for ; at < len(text) && !source.IsSpace(text[at]) && text[at] != '|'; at++ {
		switch c := text[at]; c {
		case '"', '\'':
			size := strings.IndexByte(text[at+1:], c)
			if size < 0 {
				return "", 0, fmt.Errorf("a %c is not closed; close it or remove it", c)
			}
			word = append(word, text[at+1:at+1+size]...)
			at += size + 1
		case '&', ';', '(', ')', '`':
			return "", 0, fmt.Errorf("each command is matched by itself, so %c never is; list each command, or quote the word", c)
		case '<', '>':
			return "", 0, fmt.Errorf("%c is never an argument; leave placeholders out, and use forbid_write for a redirect", c)
		case '\\':
			if at+1 < len(text) && !isLetter(text[at+1]) {
				at++
			}
			word = append(word, text[at])
		default:
			word = append(word, c)
		}
	}
	return string(word), at, nil
}
