package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"worldmodel/internal/overlay"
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

func (r *runner) ifClause(c *syntax.IfClause) status {
	for ; c != nil && r.flow == onward; c = c.Else {
		switch r.list(c.Cond) { // an else has no condition, which succeeds
		case failed:
			r.skip(c.Then...)
		case succeeded:
			result := r.list(c.Then)
			for rest := c.Else; rest != nil; rest = rest.Else {
				r.skip(slices.Concat(rest.Cond, rest.Then)...)
			}
			return result
		default:
			r.eitherBranch(c)
			return likely
		}
	}
	return succeeded
}

// eitherBranch runs each branch of an if from the same state, and keeps what they agree on.
func (r *runner) eitherBranch(c *syntax.IfClause) {
	start := r.copyScope()
	r.list(c.Then)
	first, left := r.scope, r.flow != onward
	r.scope, r.flow, r.blind = start, onward, true
	if r.enter() {
		r.ifClause(c.Else)
		r.leave()
	}
	if r.flow != onward {
		r.scope, r.flow = first, onward
	} else if !left {
		r.blur(first)
	}
}

func (r *runner) forClause(c *syntax.ForClause) {
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		r.substitutionsIn(c.Loop)
		r.perhaps(func() { r.turn(c.Do) })
		return
	}
	items := r.lookup("@")
	if loop.InPos.IsValid() {
		items = r.expand(loop.Items, r.anyTouchFiles(c.Do))
	}
	if len(items) == 0 || c.Select {
		items = []string{unknown}
	}
	bulk := r.bulk
	r.bulk = bulk || len(items) > 1
	for _, item := range items {
		if r.set(loop.Name.Value, item); !r.turn(c.Do) {
			break
		}
	}
	r.bulk = bulk
}

// whileClause repeats only a loop that reads known lines. Any other body runs once.
func (r *runner) whileClause(c *syntax.WhileClause) {
	in, eager, bulk := r.fds[0], r.eager, r.bulk
	defer func() { r.eager, r.bulk = eager, bulk }()
	r.eager, r.bulk = r.anyTouchFiles(c.Do), true
	for first := true; ; first = false {
		unread := len(r.peek(in))
		result := r.list(c.Cond)
		if c.Until {
			result = result.negated()
		}
		switch {
		case result == failed && first:
			r.skip(c.Do...)
		case result == failed:
		case result != succeeded || len(r.peek(in)) == unread && !first:
			r.perhaps(func() { r.turn(c.Do) })
		case r.turn(c.Do) && len(r.peek(in)) != unread:
			continue
		}
		return
	}
}

// turn runs the body of a loop and reports whether the loop goes on.
func (r *runner) turn(body []*syntax.Stmt) bool {
	r.list(body)
	goesOn := r.flow <= continuing && r.steps <= MaxSteps
	if r.flow <= breaking {
		r.flow = onward
	}
	return goesOn
}

func (r *runner) caseClause(c *syntax.CaseClause) {
	word, settled, doubt := r.literal(c.Word), false, false
	for _, item := range c.Items {
		match := failed
		for _, pattern := range item.Patterns {
			match = either(match, r.matchWord(pattern, word))
		}
		switch {
		case settled || match == failed:
			r.skip(item.Stmts...)
		case match == succeeded && !doubt:
			r.list(item.Stmts)
			settled = item.Op == syntax.Break
		default:
			r.perhaps(func() { r.list(item.Stmts) })
			doubt = true
		}
	}
}

func (r *runner) matchWord(word *syntax.Word, text string) status {
	pattern := r.pattern(word)
	if !overlay.Known(pattern) || !overlay.Known(text) {
		return unsure
	}
	return statusOf(r.matches(pattern, text))
}

func (r *runner) define(c *syntax.FuncDecl) {
	if r.funcs == nil {
		r.funcs = map[string]*syntax.Stmt{}
	}
	if c.Name != nil {
		r.funcs[c.Name.Value] = c.Body
	}
}

func (r *runner) call(assigns []*syntax.Assign, args []string) status {
	if len(args) == 0 {
		result := succeeded
		for _, a := range assigns {
			steps := r.steps
			if r.assign(a); r.steps != steps {
				result = likely // it has the status of its substitution
			}
		}
		return result
	}
	if len(assigns) > 0 {
		outer := r.copyScope().vars
		names := make([]string, len(assigns))
		for i, a := range assigns {
			r.assign(a)
			names[i] = a.Name.Value
			r.export(names[i])
		}
		defer r.restore(names, outer)
	}
	if body := r.funcs[args[0]]; body != nil {
		return r.callFunction(body, args)
	}
	return r.run(args)
}

func (r *runner) callFunction(body *syntax.Stmt, args []string) status {
	outer := r.copyScope()
	r.args, r.locals = args, nil
	result := r.stmt(body)
	r.restore(r.locals, outer.vars)
	r.args, r.locals = outer.args, outer.locals
	if r.flow == returning {
		r.flow = onward
	}
	if result == succeeded || result == failed {
		return unsure // it may have returned early, in a branch that was only perhaps taken
	}
	return result
}

// walk visits the nodes below root that visit asks for, down to a depth that cannot exhaust the stack.
func (r *runner) walk(root syntax.Node, visit func(syntax.Node) bool) {
	depth := 0
	syntax.Walk(root, func(node syntax.Node) bool {
		if node == nil {
			depth--
		} else if depth < maxFrames && r.files.Spend(4) && visit(node) {
			depth++
			return true
		}
		return false
	})
}

// substitutionsIn runs the commands within a node whose own value is not worked out, such as arithmetic.
func (r *runner) substitutionsIn(root syntax.Node) {
	r.walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Stmt:
			r.piped(n, nil, nil)
			return false
		case *syntax.UnaryArithm:
			r.forget(n.X)
		case *syntax.BinaryArithm:
			if n.Op == syntax.Assgn || n.Op == syntax.AddAssgn || n.Op == syntax.SubAssgn || n.Op == syntax.MulAssgn {
				r.forget(n.X)
			}
		}
		return true
	})
}

func (r *runner) forget(operand syntax.ArithmExpr) {
	if word, ok := operand.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
		r.set(word.Lit(), unknown)
	}
}

func (r *runner) anyTouchFiles(stmts []*syntax.Stmt) bool {
	found := false
	r.walk(&syntax.Block{Stmts: stmts}, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CallExpr:
			found = found || len(n.Args) > 0 && touchesFiles(n.Args[0].Lit())
		case *syntax.Redirect:
			found = found || n.N == nil && (n.Op == syntax.RdrOut || n.Op == syntax.AppOut)
		}
		return !found
	})
	return found
}
