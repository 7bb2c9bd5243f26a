package shell

import "mvdan.cc/sh/v3/syntax"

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
