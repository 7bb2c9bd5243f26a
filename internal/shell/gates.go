package shell

import (
	"strings"

	"worldmodel/internal/action"
)

// gates says which of the commands so far must have succeeded, for each way in which the last statement may have ended.
// An ending that cannot be reached has them all. In doubt a command is taken to have succeeded.
type gates struct{ ifOK, ifFailed action.Steps }

func only(steps action.Steps) gates { return gates{steps, steps} }

// or joins two ways to one point.
func (g gates) or(other gates) gates {
	return gates{g.ifOK & other.ifOK, g.ifFailed & other.ifFailed}
}

// settled forgets how the last statement ended, as a ; does.
func (g gates) settled() gates { return only(g.ifOK & g.ifFailed) }

// branch returns the gates at the start of what runs only after a success, or only after a failure,
// and those of the way around it.
func (g gates) branch(onSuccess bool) (into, around gates) {
	if onSuccess {
		return only(g.ifOK), gates{action.AllSteps, g.ifFailed}
	}
	return only(g.ifFailed), gates{g.ifOK, action.AllSteps}
}

// vouch is for a statement that may look at an exit status, such as [ $? -eq 0 ] or wait.
func (r *runner) vouch() {
	earlier := action.StepsBefore(len(r.commands))
	r.gates = gates{r.gates.ifOK | earlier, r.gates.ifFailed | earlier}
}

// gateOn notes how the command at a step ended.
func (r *runner) gateOn(step int, name string, result status) {
	switch r.gates.ifOK = r.gates.ifOK.With(step); name {
	case "exit", "return", "break", "continue":
		r.gates = only(action.AllSteps)
	case "true", ":":
		r.gates.ifFailed = action.AllSteps
	case "false":
		r.gates.ifOK = action.AllSteps
	case "test", "[":
		if result == unsure {
			r.vouch()
		}
	case "wait":
		r.vouch()
	}
}

// readErrexit follows -e among the options of set or of a shell.
func (r *runner) readErrexit(args []string) {
	for i := 1; i < len(args) && len(args[i]) > 1 && strings.IndexByte("-+", args[i][0]) >= 0 && args[i] != "--"; i++ {
		on, letters := args[i][0] == '-', args[i][1:]
		if letters[0] == '-' {
			continue
		}
		named := strings.HasSuffix(letters, "o") && i+1 < len(args)
		if named {
			i++
		}
		if strings.Contains(letters, "e") || named && args[i] == "errexit" {
			r.errexit = on
		}
	}
}
