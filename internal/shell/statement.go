package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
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
	for _, stmt := range stmts {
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
	skipped, blind := r.skipped, r.blind
	r.skipped = true
	r.isolated(func() status {
		r.fds = descriptors{}
		return r.list(stmts)
	})
	r.skipped, r.blind = skipped, blind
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
	if stmt.Background {
		r.isolated(func() status { return r.redirected(stmt) })
	} else {
		result = r.redirected(stmt)
	}
	if stmt.Negated {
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
		return r.testExpression(c.X)
	case *syntax.TimeClause:
		return r.stmt(c.Stmt)
	default:
		r.substitutionsIn(command)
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
		switch {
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
	for _, link := range all {
		pipe := &stream{}
		r.piped(stmt, in, pipe)
		in, stmt = pipe, link.Y
	}
	return r.piped(stmt, in, r.fds[1])
}

func (r *runner) piped(stmt *syntax.Stmt, in, out *stream) status {
	return r.isolated(func() status {
		r.fds[0], r.fds[1] = in, out
		return r.stmt(stmt)
	})
}
