package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/overlay"
	"worldmodel/internal/project"
	"worldmodel/internal/source"
)

// RunPowerShell is Run for the plain commands of PowerShell: words and quoted strings, joined by ; | && || or lines.
// It stops at the first thing that is more than that, such as a block, a subexpression or a here-string.
func RunPowerShell(script, dir string, env project.Env, files *overlay.Files) ([]action.Command, error) {
	if len(script) > maxSize {
		return nil, fmt.Errorf("%w of %d bytes in one shell command", action.ErrLimit, maxSize)
	}
	r := runner{scope: scope{dir: dir}, files: files, env: env}
	r.powerScript(script)
	return r.commands, files.Err()
}

// powerShell is pwsh, started from bash.
func (r *runner) powerShell(args []string) status {
	if at := slices.IndexFunc(args, func(arg string) bool { return source.Listed("-c -command", strings.ToLower(arg)) }); at > 0 {
		r.isolated(func() status {
			r.powerScript(r.counted(strings.Join(args[at+1:], " ")))
			return likely
		})
	}
	return r.opaque()
}

func (r *runner) powerScript(script string) {
	for ; script != "" && r.enter(); r.leave() {
		command, rest, ok := nextPowerCommand(script)
		if script = rest; ok {
			r.powerCommand(command)
		}
	}
}

type powerCommand struct {
	args    []string
	outputs []string
}

func (c *powerCommand) add(word string, quoted, redirected bool) {
	switch {
	case redirected:
		c.outputs = append(c.outputs, word)
	case quoted && len(c.args) == 0:
		c.args = []string{unknown} // a string to print, not a program
	default:
		c.args = append(c.args, word)
	}
}

func nextPowerCommand(script string) (command powerCommand, rest string, ok bool) {
	for redirected := false; ; {
		script = strings.TrimLeft(script, " \t\r")
		switch {
		case script == "":
			return command, "", true
		case script[0] == '#':
			_, rest, _ = strings.Cut(script, "\n")
			return command, rest, true
		case script[0] == '&' && len(command.args) == 0: // the call operator
			script = script[1:]
		case strings.IndexByte(";\n|&", script[0]) >= 0:
			return command, script[1:], true
		case strings.HasPrefix(script, "2>&1"):
			script = script[len("2>&1"):]
		case script[0] == '>' || len(script) > 1 && script[1] == '>' && strings.IndexByte("12*", script[0]) >= 0:
			script, redirected = strings.TrimLeft(script[1:], ">"), true
		default:
			quoted := script[0] == '\'' || script[0] == '"'
			var word string
			if word, script, ok = powerWord(script); !ok {
				return command, "", false
			}
			command.add(word, quoted, redirected)
			redirected = false
		}
	}
}

func powerWord(script string) (word, rest string, ok bool) {
	if quote := script[:1]; quote == "'" || quote == `"` {
		word, rest, ok = strings.Cut(script[1:], quote)
		ok = ok && (rest == "" || strings.IndexByte(" \t\r\n;|", rest[0]) >= 0)
		if quote == "'" {
			return word, rest, ok
		}
		ok = ok && !strings.Contains(word, "$(") && !strings.HasSuffix(word, "`")
	} else {
		end := strings.IndexAny(script, " \t\r\n;|&")
		if end < 0 {
			end = len(script)
		}
		word, rest = script[:end], script[end:]
		ok = !strings.ContainsAny(word, "(){}<>@`'\"")
	}
	if strings.Contains(word, "$") {
		word = unknown
	}
	return word, rest, ok
}

func (r *runner) powerCommand(command powerCommand) {
	for _, name := range command.outputs {
		r.files.Write(r.powerPath(name), unknown)
	}
	if len(command.args) == 0 || command.args[0] == unknown {
		return
	}
	r.running, r.gates = len(r.commands), only(action.AllSteps) // how its commands are joined is not followed
	r.report(command.args)
	path, second, sure := powerPaths(command.args[1:])
	if !sure {
		path, second = unknown, unknown
	}
	switch target := r.powerPath(path); strings.ToLower(command.args[0]) {
	case "cd", "set-location", "sl", "chdir", "pushd", "push-location", "popd", "pop-location":
		r.dir = target
	case "cat", "type", "gc", "get-content":
		r.files.NoteRead(target)
	case "set-content", "add-content", "out-file", "clear-content", "tee-object":
		r.files.Write(target, unknown)
	case "rm", "del", "ri", "erase", "remove-item":
		r.files.Remove(target)
	case "cp", "copy", "copy-item":
		r.destinations(options{operands: []string{cmp.Or(target, unknown), r.powerPath(second)}}, r.copy)
	case "mv", "move", "move-item":
		r.destinations(options{operands: []string{cmp.Or(target, unknown), r.powerPath(second)}}, r.move)
	default:
		r.unforeseen()
	}
}

// powerPaths finds a cmdlet's path and destination. It is not sure of them beside a parameter that it does not know.
func powerPaths(args []string) (path, destination string, sure bool) {
	var positional []string
	for i := 0; i < len(args); i++ {
		switch name := strings.ToLower(args[i]); {
		case !strings.HasPrefix(name, "-"):
			positional = append(positional, args[i])
		case source.Listed("-force -recurse -raw -append -nonewline", name):
		case i+1 == len(args):
			return "", "", false
		case source.Listed("-path -literalpath -filepath", name):
			i++
			positional = slices.Insert(positional, 0, args[i])
		case name == "-destination":
			i++
			destination = args[i]
		case source.Listed("-value -encoding -erroraction -totalcount -tail", name):
			i++
		default:
			return "", "", false
		}
	}
	o := options{operands: positional}
	return o.operand(0), cmp.Or(destination, o.operand(1)), true
}

func (r *runner) powerPath(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(name, "~/") {
		name = r.value("HOME") + name[1:]
	}
	if strings.ContainsAny(name, "*?,") || strings.LastIndexByte(name, ':') > 1 { // a pattern, a list, or Env: and its like
		return ""
	}
	return r.path(name)
}
