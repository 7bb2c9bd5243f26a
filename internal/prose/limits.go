package prose

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// goldmark's time grows with the square of a block's length, and with nesting or columns times lines. These limits keep it linear.
const (
	maxLine      = 8 << 10
	maxParagraph = 4 << 10
	maxNesting   = 12 // quotes and lists that open on one line
	maxIndent    = 48
	maxColumns   = 16
)

// withinLimits returns the text with LF line ends, and with an empty line for each that is past a limit.
func withinLimits(markdown []byte) []byte {
	out := make([]byte, 0, len(markdown)+1)
	for line := range bytes.Lines(markdown) {
		if line = bytes.TrimRight(line, "\r\n"); !isPastLimits(line) {
			out = append(out, line...)
		}
		out = append(out, '\n')
	}
	return out
}

func isPastLimits(line []byte) bool {
	prefix := line[:len(line)-len(bytes.TrimLeft(line, " \t>-+*.)0123456789"))]
	marks := len(bytes.Fields(prefix)) + bytes.Count(prefix, []byte(">"))
	indent := bytes.Count(prefix, []byte(" ")) + 4*bytes.Count(prefix, []byte("\t"))
	isTableRule := len(bytes.Trim(line, "|-: \t>")) == 0
	return len(line) > maxLine || marks > maxNesting || indent > maxIndent || isTableRule && bytes.Count(line, []byte("|")) > maxColumns+1
}

// paragraphCutter cuts a long paragraph into several, after a full stop if one comes soon enough.
type paragraphCutter struct{}

func (paragraphCutter) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines := paragraph.Lines().Sliced(0, paragraph.Lines().Len())
	if len(lines) == 0 || lines[len(lines)-1].Stop-lines[0].Start <= maxParagraph {
		return
	}
	paragraph.SetLines(text.NewSegments())
	size, mayEnd := 0, false
	for _, line := range lines {
		if size > maxParagraph && mayEnd || size > 2*maxParagraph {
			next := ast.NewParagraph()
			paragraph.Parent().InsertAfter(paragraph.Parent(), paragraph, next)
			paragraph, size = next, 0
		}
		paragraph.Lines().Append(line)
		size, mayEnd = size+line.Len(), bytes.HasSuffix(line.Value(reader.Source()), []byte(".\n"))
	}
}
