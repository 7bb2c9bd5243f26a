package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"worldmodel/internal/action"
)

// flow says whether the statements that follow are reached.
type flow uint8

const (
	onward flow = iota
	continuing
	breaking
	returning
	exiting
)

func (r *runner) list(stmts []*syntax.Stmt) status {
	result := succeeded
	for i, stmt := range stmts {
		if r.errexit && i > 0 {
			r.gates = only(r.gates.ifOK)
		}
		switch r.flow {
		case onward:
			result = r.stmt(stmt)
		case exiting:
			r.skip(stmt)
		}
	}
	return result
}

// skip reports the commands of a branch that is not taken today, since the agent means to run them.
func (r *runner) skip(stmts ...*syntax.Stmt) {
	skipped, blind, passed := r.skipped, r.blind, r.gates
	r.skipped, r.gates = true, only(action.AllSteps)
	r.isolated(func() status {
		r.fds = descriptors{}
		return r.list(stmts)
	})
	r.skipped, r.blind, r.gates = skipped, blind, passed
}

// perhaps runs a branch that may not be taken.
func (r *runner) perhaps(f func()) {
	before := r.copyScope()
	f()
	if r.flow != onward {
		r.scope, r.flow = before, onward
	}
	r.blur(before)
	r.blind = true
}

func (r *runner) stmt(stmt *syntax.Stmt) status {
	if stmt == nil || !r.enter() {
		return unsure
	}
	defer r.leave()
	var result status
	if r.gates = r.gates.settled(); stmt.Background {
		r.isolated(func() status { return r.redirected(stmt) })
		r.gates = r.gates.settled()
	} else {
		result = r.redirected(stmt)
	}
	if stmt.Negated {
		r.gates = gates{r.gates.ifFailed, r.gates.ifOK}
		return result.negated()
	}
	return result
}

func (r *runner) redirected(stmt *syntax.Stmt) status {
	call, simple := stmt.Cmd.(*syntax.CallExpr)
	var args []string
	if simple {
		args = r.arguments(call.Args) // before a redirection empties a file that they read
	}
	outer := r.fds
	for _, redirect := range stmt.Redirs {
		r.redirect(redirect)
	}
	if len(args) > 0 {
		r.gates = r.gates.settled() // a program starts whether or not its substitutions succeed
	}
	var result status
	if simple {
		result = r.call(call.Assigns, args)
	} else {
		result = r.compound(stmt.Cmd)
	}
	if len(stmt.Redirs) > 0 && (len(args) != 1 || args[0] != "exec") {
		r.fds = outer
	}
	return result
}

func (r *runner) compound(command syntax.Command) status {
	switch c := command.(type) {
	case nil:
	case *syntax.BinaryCmd:
		if isPipe(c) {
			return r.pipeline(c)
		}
		return r.chain(c)
	case *syntax.Block:
		return r.list(c.Stmts)
	case *syntax.Subshell:
		return r.isolated(func() status { return r.list(c.Stmts) })
	case *syntax.IfClause:
		return r.ifClause(c)
	case *syntax.ForClause:
		r.forClause(c)
		return likely
	case *syntax.WhileClause:
		r.whileClause(c)
		return likely
	case *syntax.CaseClause:
		r.caseClause(c)
		return likely
	case *syntax.FuncDecl:
		r.define(c)
	case *syntax.DeclClause:
		r.declare(c)
	case *syntax.TestClause:
		result := r.testExpression(c.X)
		if result == unsure {
			r.vouch()
		}
		return result
	case *syntax.TimeClause:
		return r.stmt(c.Stmt)
	default:
		r.substitutionsIn(command)
		r.vouch()
		return unsure
	}
	return succeeded
}

func isPipe(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }

// links unrolls a chain or a pipeline, which the parser nests to the left, so that length is not depth.
func links(last *syntax.BinaryCmd) []*syntax.BinaryCmd {
	all := []*syntax.BinaryCmd{last}
	for {
		left, ok := last.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(last) || last.X.Negated || len(last.X.Redirs) > 0 {
			slices.Reverse(all)
			return all
		}
		all, last = append(all, left), left
	}
}

func (r *runner) chain(last *syntax.BinaryCmd) status {
	all := links(last)
	result := r.stmt(all[0].X)
	var instead *scope // the state if the chain stops at a test
	for _, link := range all {
		and := link.Op == syntax.AndStmt
		var around gates
		switch r.gates, around = r.gates.branch(and); {
		case r.flow != onward || result == statusOf(!and):
			r.skip(link.Y)
		case result == statusOf(and):
			result = r.stmt(link.Y)
		case and:
			if result == unsure && instead == nil {
				before := r.copyScope()
				instead = &before
			}
			result, r.flow = max(result, r.stmt(link.Y)), onward
		default:
			r.perhaps(func() { r.stmt(link.Y) })
			result = likely
		}
		r.gates = r.gates.or(around)
	}
	if instead != nil {
		r.blur(*instead)
		r.blind = true
	}
	return result
}

func (r *runner) pipeline(last *syntax.BinaryCmd) status {
	all := links(last)
	in, stmt := r.fds[0], all[0].X
	var members action.Steps // as with pipefail: whoever writes `make test | tail && …` means it to wait
	for _, link := range all {
		pipe := &stream{}
		r.piped(stmt, in, pipe)
		in, stmt, members = pipe, link.Y, members|r.gates.ifOK
	}
	result := r.piped(stmt, in, r.fds[1])
	r.gates.ifOK |= members
	return result
}

func (r *runner) piped(stmt *syntax.Stmt, in, out *stream) status {
	return r.isolated(func() status {
		r.fds[0], r.fds[1] = in, out
		return r.stmt(stmt)
	})
}
