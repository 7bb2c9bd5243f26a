package prose

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// clock ends a reading whose time is up. goldmark cannot be told to stop, so it does that with a panic, which Read recovers.
type clock struct{ done <-chan struct{} }

type timeIsUp struct{}

func (c clock) check() {
	select {
	case <-c.done:
		panic(timeIsUp{})
	default:
	}
}

// Trigger makes it an inline parser that goldmark asks at the start of a line, at a space, and wherever markup may start.
func (clock) Trigger() []byte { return []byte(" *_~`[]!<") }

func (c clock) Parse(ast.Node, text.Reader, parser.Context) ast.Node {
	c.check()
	return nil
}

// timedLines looks at the clock while blocks are parsed.
type timedLines struct {
	text.Reader
	clock clock
}

func (t timedLines) AdvanceLine() {
	t.clock.check()
	t.Reader.AdvanceLine()
}
