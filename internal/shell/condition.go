package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"worldmodel/internal/overlay"
)

// test answers the plain forms of test and [, so that `[ -f x ] || touch x` changes nothing when x is there.
func (r *runner) test(args []string) status {
	if args[0] == "[" && len(args) > 1 {
		args = args[:len(args)-1]
	}
	args = args[1:]
	negated := len(args) > 1 && args[0] == "!"
	if negated {
		args = args[1:]
	}
	result := unsure
	switch {
	case len(args) == 2:
		result = r.unaryTest(args[0], args[1])
	case len(args) != 3 || !overlay.Known(args[0]) || !overlay.Known(args[2]):
	case args[1] == "=" || args[1] == "==" || args[1] == "!=":
		result = statusOf((args[0] == args[2]) == (args[1] != "!="))
	}
	if negated {
		return result.negated()
	}
	return result
}

func (r *runner) unaryTest(operator, operand string) status {
	switch path := r.path(operand); {
	case !overlay.Known(operand):
	case operator == "-z" || operator == "-n":
		return statusOf((operand == "") == (operator == "-z"))
	case r.blind || path == "":
	case operator == "-e":
		return statusOf(r.files.Kind(path) != overlay.Missing)
	case operator == "-f":
		return statusOf(r.files.Kind(path) == overlay.File)
	case operator == "-d":
		return statusOf(r.files.Kind(path) == overlay.Folder)
	}
	return unsure
}

func (r *runner) testExpression(expression syntax.TestExpr) status {
	if !r.enter() {
		return unsure
	}
	defer r.leave()
	switch e := expression.(type) {
	case *syntax.ParenTest:
		return r.testExpression(e.X)
	case *syntax.UnaryTest:
		if e.Op == syntax.TsNot {
			return r.testExpression(e.X).negated()
		}
		if word, ok := e.X.(*syntax.Word); ok {
			return r.unaryTest(e.Op.String(), r.literal(word))
		}
	case *syntax.BinaryTest:
		return r.binaryTest(e)
	}
	r.substitutionsIn(expression)
	return unsure
}

func (r *runner) binaryTest(e *syntax.BinaryTest) status {
	left, leftIsWord := e.X.(*syntax.Word)
	right, rightIsWord := e.Y.(*syntax.Word)
	switch {
	case e.Op == syntax.OrTest:
		return either(r.testExpression(e.X), r.testExpression(e.Y))
	case e.Op == syntax.AndTest:
		return either(r.testExpression(e.X).negated(), r.testExpression(e.Y).negated()).negated()
	case !leftIsWord || !rightIsWord:
	case e.Op == syntax.TsMatch || e.Op == syntax.TsMatchShort:
		return r.matchWord(right, r.literal(left))
	case e.Op == syntax.TsNoMatch:
		return r.matchWord(right, r.literal(left)).negated()
	}
	r.substitutionsIn(e)
	return unsure
}

func either(a, b status) status {
	if a == succeeded || b == succeeded {
		return succeeded
	}
	return max(a, b)
}
