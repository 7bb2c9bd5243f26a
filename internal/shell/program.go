package shell

import (
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/overlay"
	"worldmodel/internal/source"
)

// model foresees one program. args[0] is the program's plain name.
type model func(r *runner, args []string) status

// run reports a program and foresees what it does.
func (r *runner) run(args []string) status {
	if len(args) == 0 {
		return succeeded
	}
	if !r.enter() || !r.files.Spend(16*len(args)) {
		return unsure
	}
	defer r.leave()
	step, outer, name := len(r.commands), r.running, programName(args[0])
	r.report(args)
	r.running, r.via = step, append(r.via, args)
	result := r.foresee(name, args)
	r.via = r.via[:len(r.via)-1]
	if r.lostOutput || source.Listed("cp mv install rsync dd", name) && (r.dir == "" || !overlay.Known(strings.Join(args, ""))) {
		r.lostOutput = false
		r.unforeseen()
	}
	r.running, r.files.Step = outer, len(r.commands)
	r.gateOn(step, name, result)
	return result
}

func (r *runner) foresee(name string, args []string) status {
	foresee := builtin(name)
	if foresee == nil {
		foresee = wrapper(name)
	}
	if foresee == nil && !asksForHelp(args) {
		foresee = fileProgram(name)
	}
	if foresee == nil {
		return r.otherProgram(args)
	}
	if name != args[0] {
		args = slices.Concat([]string{name}, args[1:])
	}
	return foresee(r, args)
}

func (r *runner) report(args []string) {
	r.files.Step = len(r.commands)
	command := action.Command{Dir: r.dir, Args: args, Step: len(r.commands), Needs: r.gates.ifOK}
	if len(r.via) > 0 {
		command.Via = slices.Clone(r.via)
	}
	if in := r.fds[0]; in != nil && in.search == nil {
		if text := r.peek(in); text != unknown && r.files.Spend(len(text)/16) {
			command.Input = text
		}
	}
	r.commands = append(r.commands, command)
}

// programName is "" for a path such as ./install, which is the project's own and not the tool of that name.
func programName(written string) string {
	slash := strings.LastIndexAny(written, `/\`)
	if dir := written[:max(slash, 0)]; slash >= 0 &&
		!strings.HasSuffix(dir, "bin") && !strings.HasSuffix(dir, "Scripts") && dir != unknown {
		return ""
	}
	name := strings.TrimSuffix(written[slash+1:], ".exe")
	switch bare := strings.TrimRight(name, "0123456789."); bare {
	case "python", "pypy":
		return "python"
	case "gsed", "gcp", "gmv", "grm", "gfind", "gxargs", "gtimeout", "ggrep", "gawk", "mawk", "nawk":
		return bare[1:]
	}
	return name
}

func asksForHelp(args []string) bool {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if arg == "--help" || arg == "--version" {
			return true
		}
	}
	return false
}

const fileCommands = "rm rmdir unlink mv cp sed sd perl tee touch truncate cat head tail"

// touchesFiles reports whether it is worth walking folders to learn a program's operands.
func touchesFiles(name string) bool {
	name = programName(name)
	return source.Listed(fileCommands, name) || source.Listed("git sudo sh bash", name)
}

func (r *runner) otherProgram(args []string) status {
	if script, ok := r.ownScript(args[0]); ok && strings.Contains(args[0], "/") {
		first, _, _ := strings.Cut(script, "\n")
		if !strings.HasPrefix(first, "#!") || strings.HasSuffix(first, "sh") {
			return r.childShell(script, args)
		}
	}
	return r.opaque()
}

// opaque stands for a program whose output and effects are not known.
func (r *runner) opaque() status {
	r.blind = true
	r.unforeseen()
	return r.unknownOutput()
}

// unforeseen notes that the running command may change files that the action leaves out.
func (r *runner) unforeseen() {
	if !r.skipped && r.running < len(r.commands) {
		r.commands[r.running].Unforeseen = true
	}
}

func (r *runner) unknownOutput() status {
	if r.print(unknown); r.fds[2] != r.fds[1] {
		r.write(r.fds[2], unknown)
	}
	return likely
}

func fileProgram(name string) model {
	for _, find := range [...]func(string) model{reader, fileTool, editor} {
		if foresee := find(name); foresee != nil {
			return foresee
		}
	}
	return nil
}
