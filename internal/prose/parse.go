package prose

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"worldmodel/internal/grammar"
)

// document is a parsed file.
type document struct {
	source  []byte
	root    ast.Node
	breaks  []int // the offsets of the line ends
	facts   Facts
	reader  *grammar.Reader
	clock   clock
	skipped []int
}

func (d *document) parse(markdown []byte) {
	d.source = d.withinLimits(markdown)
	for at, c := range d.source {
		if c == '\n' {
			d.breaks = append(d.breaks, at)
		}
	}
	// Link definitions, and the pass that unescapes | in tables, are left out: both take quadratic time.
	markdownParser := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(append(parser.DefaultInlineParsers(),
			util.Prioritized(d.clock, -1),
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(extension.NewStrikethroughParser(), 500))...),
		parser.WithParagraphTransformers(
			util.Prioritized(tableFinder{}, 1),
			util.Prioritized(paragraphCutter{}, 2)),
	)
	d.root = markdownParser.Parse(timedLines{text.NewReader(d.source), d.clock})
}

func (d *document) lineAt(offset int) int {
	d.clock.check()
	before, _ := slices.BinarySearch(d.breaks, offset)
	return before + 1
}

// line returns the line on which a block of text starts.
func (d *document) line(n ast.Node) int {
	if n.Lines().Len() > 0 {
		return d.lineAt(n.Lines().At(0).Start)
	}
	return d.lineAt(n.Pos())
}

// text returns what a block says, with its code spans and line breaks and no other markup.
func (d *document) text(n ast.Node) string {
	d.clock.check()
	var out strings.Builder
	d.writeText(&out, n)
	return strings.TrimRight(out.String(), " \n")
}

func (d *document) writeText(out *strings.Builder, parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch n := child.(type) {
		case *ast.Text:
			out.Write(util.ResolveEntityNames(util.UnescapePunctuations(n.Value(d.source))))
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.CodeSpan:
			out.WriteString(ticked(d.rawText(n)))
		case *ast.RawHTML:
			out.WriteString(textOfTag(string(n.Segments.Value(d.source))))
		case *ast.AutoLink:
			out.Write(n.Label(d.source))
		case *gfm.Strikethrough, *ast.Image:
		default:
			d.writeText(out, n)
		}
	}
}

func (d *document) rawText(span *ast.CodeSpan) string {
	var out []byte
	for child := span.FirstChild(); child != nil; child = child.NextSibling() {
		if t, ok := child.(*ast.Text); ok {
			out = append(out, t.Value(d.source)...)
		}
	}
	return string(out)
}

func ticked(code string) string {
	if strings.Contains(code, "`") {
		return "`` " + code + " ``"
	}
	return "`" + code + "`"
}

// textOfTag drops a comment or a tag that styles text, and keeps a placeholder such as <file>.
func textOfTag(html string) string {
	switch {
	case strings.HasPrefix(html, "<br"):
		return "; "
	case html == "<code>" || html == "</code>":
		return "`"
	case strings.HasPrefix(html, "<!") || strings.HasPrefix(html, "</") || strings.Contains(html, "="),
		slices.Contains([]string{"<b>", "<i>", "<u>", "<em>", "<strong>", "<kbd>", "<summary>", "<details>"}, html):
		return strings.Repeat("\n", strings.Count(html, "\n"))
	}
	return html
}
