package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"worldmodel/internal/overlay"
)

func (r *runner) ifClause(c *syntax.IfClause) status {
	for ; c != nil && r.flow == onward; c = c.Else {
		switch r.list(c.Cond) { // an else has no condition, which succeeds
		case failed:
			r.skip(c.Then...)
		case succeeded:
			r.gates = only(r.gates.ifOK)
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
	otherwise := only(r.gates.ifFailed)
	r.gates = only(r.gates.ifOK)
	r.list(c.Then)
	first, left, passed := r.scope, r.flow != onward, r.gates
	r.scope, r.flow, r.blind, r.gates = start, onward, true, otherwise
	if r.enter() {
		r.ifClause(c.Else)
		r.leave()
	}
	if r.gates = r.gates.or(passed); r.flow != onward {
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
		r.gates = only(r.gates.ifOK) // one of the body and what follows waits for it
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
	goesOn := r.flow <= continuing && r.steps <= maxSteps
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
			r.vouch()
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

func (r *runner) jump(args []string) status {
	switch args[0] {
	case "exit":
		r.flow = exiting
	case "return":
		r.flow = returning
	case "break":
		r.flow = breaking
	default:
		r.flow = continuing
	}
	return unsure
}
