package correction

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/command"
	"worldmodel/internal/grammar"
	"worldmodel/internal/source"
)

// commandAt reads a command from its program on, or from a later word if the agent has just run it.
func (r *reader) commandAt(ws, before words) (*thing, int) {
	first := ws[0]
	known := grammar.Know(first.key)
	for i := range r.deeds {
		d := &r.deeds[i]
		if len(d.args) == 0 {
			continue
		}
		if program := path.Base(d.args[0]); isTypo(path.Base(first.key), strings.ToLower(program)) {
			if strings.Contains(first.text, "/") {
				program = first.text
			}
			return commandFrom([]string{program}, ws, d)
		}
	}
	if known.Program && !known.Package && (!known.English || isArgument(ws.at(1), nil)) || strings.HasPrefix(first.text, "./") && before.has(run) {
		return commandFrom([]string{first.key}, ws, nil)
	}
	return r.commandEndAt(ws, before)
}

// commandEndAt completes "compose down" or "--hard" with the start of a command that the agent has just run.
func (r *reader) commandEndAt(ws, before words) (*thing, int) {
	first := ws[0]
	known := grammar.Know(first.key)
	if !isFlag(first.text) && (known.Concept || len(before) == 0 && !isArgument(ws.at(1), nil) && !strings.Contains(first.key, ":")) {
		return nil, 0
	}
	for i := range r.deeds {
		d := &r.deeds[i]
		if len(d.args) == 0 {
			continue
		}
		lead := leadOf(d.args)
		if at := slices.Index(lead, first.key); at > 0 && (isArgument(ws.at(1), d) || strings.Contains(first.key, ":") || before.has(run) && len(ws) == 1) {
			return commandFrom(lead[:at+1], ws, d)
		}
		if isFlag(first.text) && hasFlag(d.args, first.text) && !known.Concept && !ws.has(preposition) {
			if end := slices.Index(d.args, "--"); end >= 0 && hasFlag(d.args[end:], first.text) {
				return nil, 0 // it is for the program that this one starts
			}
			return commandFrom(append(lead, first.text), ws, d)
		}
	}
	return nil, 0
}

// leadOf returns a command's program and the plain words after it, which may be subcommands.
func leadOf(args []string) []string {
	lead := []string{path.Base(args[0])}
	for _, arg := range command.Operands(args) {
		isNested := len(lead) == 2 && source.Listed("compose system volume migrate db pr mod audit run", lead[1])
		if !isPlain(strings.NewReplacer(":", "", "-", "").Replace(arg)) || len(lead) > 1 && !isNested || len(lead) == 1 && len(args) > 1 && isFlag(args[1]) && !grammar.Know(arg).Subcommand {
			break
		}
		lead = append(lead, arg)
	}
	if len(lead) == 2 && !grammar.Know(lead[1]).Subcommand && !grammar.Know(lead[0]).Broad && !strings.Contains(lead[1], ":") {
		return lead[:1]
	}
	return lead
}

func commandFrom(lead []string, ws words, d *deed) (*thing, int) {
	parts, size := slices.Clone(lead), 1
	for ; isArgument(ws.at(size), d) || len(parts) > 1 && parts[len(parts)-1] == "run" && ws.at(size).text != "" && !ws.at(size).is(structural); size++ {
		if w := ws[size]; !isFlag(w.text) && ws[0].text == strings.ToUpper(ws[0].key) { // it was shouted
			parts = append(parts, w.key)
		} else {
			parts = append(parts, w.text)
		}
	}
	return &thing{text: strings.Join(parts, " "), kind: aCommand, known: true, deed: d}, size
}

func isArgument(w word, d *deed) bool {
	switch {
	case w.text == "" || w.is(structural) && w.key != "get" || w.thing != nil:
		return false
	case isFlag(w.text) || w.text == "." || grammar.Know(w.key).Subcommand:
		return true
	}
	return d != nil && slices.Contains(d.args[1:], w.text)
}

func isFlag(text string) bool { return len(text) > 1 && text[0] == '-' && text != "->" }

func hasFlag(args []string, flag string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return arg == flag || strings.HasPrefix(arg, flag+"=") })
}
