package prose

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"worldmodel/internal/grammar"
)

// goldmark's time grows with the square of a block's length, and with nesting or columns times lines. These limits keep it linear.
const (
	maxLine      = 8 << 10
	maxParagraph = 4 << 10
	maxNesting   = 12 // quotes and lists that open on one line
	maxIndent    = 48
	maxColumns   = 16
	maxRows      = 2000
)

// withinLimits returns the text with LF line ends, and with an empty line for each that is past a limit.
func (d *document) withinLimits(markdown []byte) []byte {
	out, number := make([]byte, 0, len(markdown)+1), 0
	for line := range bytes.Lines(markdown) {
		d.clock.check()
		number++
		if line = bytes.TrimRight(line, "\r\n"); !isPastLimits(line) {
			out = append(out, line...)
		} else if grammar.MayForbid(string(line[:min(len(line), 8*maxLine)])) {
			d.skipped = append(d.skipped, number)
		}
		out = append(out, '\n')
	}
	return out
}

func isPastLimits(line []byte) bool {
	prefix := line[:len(line)-len(bytes.TrimLeft(line, " \t>-+*.)0123456789"))]
	marks := len(bytes.Fields(prefix)) + bytes.Count(prefix, []byte(">"))
	indent := bytes.Count(prefix, []byte(" ")) + 4*bytes.Count(prefix, []byte("\t"))
	return len(line) > maxLine || marks > maxNesting || indent > maxIndent || isTooWide(line)
}

// isTooWide reports whether a line is the rule below the header of a table with too many columns.
func isTooWide(line []byte) bool {
	return len(bytes.Trim(line, "|-: \t>")) == 0 && bytes.Count(line, []byte("|")) > maxColumns+1
}

// tableFinder leaves a very long table as plain text, since the clock cannot stop its parsing.
type tableFinder struct{}

func (tableFinder) Transform(paragraph *ast.Paragraph, reader text.Reader, c parser.Context) {
	if paragraph.Lines().Len() <= maxRows {
		extension.NewTableParagraphTransformer().Transform(paragraph, reader, c)
	}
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
