package shell

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"worldmodel/internal/action"
)

// maxFrames is the depth of stack at which parsing stops. It leaves room for maxNesting levels of any kind.
const maxFrames = 2000

// parse returns the statements that the shell would run before it met a fault.
func parse(text string) ([]*syntax.Stmt, error) {
	stmts, err := parseLines(text)
	var fault syntax.ParseError
	if errors.As(err, &fault) {
		// Bash lets the end of the text close a here-document.
		if word, ok := strings.CutPrefix(fault.Text, "unclosed here-document "); ok {
			stmts, err = parseLines(strings.TrimSuffix(text, "\n") + "\n" + strings.Trim(word, "`\"") + "\n")
		}
	}
	if err != nil && !errors.Is(err, action.ErrLimit) {
		err = fmt.Errorf("the command %w: %w", action.ErrSyntax, err)
	}
	return stmts, err
}

func parseLines(text string) ([]*syntax.Stmt, error) {
	source := &boundedSource{text: text}
	var stmts []*syntax.Stmt
	var failure error
	for stmt, err := range syntax.NewParser().StmtsSeq(source) {
		if err != nil {
			failure = err
		} else if failure == nil {
			stmts = append(stmts, stmt)
		}
	}
	if failure == nil {
		return stmts, nil
	}
	if source.err != nil {
		failure = source.err
	}
	// The shell runs whole lines only, so a statement that another follows on its line may be part of the fault.
	for len(stmts) > 0 && !endsLine(stmts[len(stmts)-1], text[:source.read]) {
		stmts = stmts[:len(stmts)-1]
	}
	return stmts, failure
}

func endsLine(stmt *syntax.Stmt, text string) bool {
	rest := strings.TrimLeft(text[min(int(stmt.End().Offset()), len(text)):], " \t\r")
	return strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "#")
}

// boundedSource stops the parser, which recurses without a limit of its own, before the stack can overflow.
// The parser asks for a kilobyte at a time, and that much text cannot nest deep enough to do harm.
type boundedSource struct {
	text string
	read int
	err  error
}

func (s *boundedSource) Read(p []byte) (int, error) {
	var frame [1]uintptr
	switch {
	case s.read == len(s.text):
		return 0, io.EOF
	case s.read >= maxSize:
		s.err = fmt.Errorf("%w of %d bytes in one shell command", action.ErrLimit, maxSize)
	case s.read > 0 && runtime.Callers(maxFrames, frame[:]) > 0:
		s.err = fmt.Errorf("%w of %d levels of shell nesting", action.ErrLimit, maxNesting)
	default:
		n := copy(p, s.text[s.read:min(len(s.text), s.read+1024, maxSize)])
		s.read += n
		return n, nil
	}
	return 0, s.err
}
