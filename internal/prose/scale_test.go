package prose

import (
	"fmt"
	"strings"
	"testing"
)

// shapes are texts that repeat. All but the first are hard for a Markdown parser or for the grammar.
var shapes = []struct{ name, head, unit string }{
	{"rules", "", "## Git\n\n- Never run `git push --force`.\n- Use `pnpm`, not `npm`. The build is in `dist/`; don't edit it.\n\n"},
	{"quotes", "", "> "},
	{"quote-lines", "", strings.Repeat(">", 500) + " a\n"},
	{"lists", "", "- "},
	{"list-lines", "", strings.Repeat("- ", 500) + "a\n\n"},
	{"blank-lines", strings.Repeat("- ", maxNesting) + "a\n", "\n"},
	{"items", "", "- a\n"},
	{"emphasis", "", longLine("*a_ ", maxLine)},
	{"emphasis-lines", "", "*a **a\n"},
	{"closers", "", "a**b" + longLine("c* ", maxLine-4)},
	{"brackets", "", longLine("[a](", maxLine)},
	{"bracket-lines", "", "[ (](\n"},
	{"open-brackets", "", "[a\n"},
	{"definitions", "", "[a]: b\n"},
	{"backticks", "", "`a``b```\n"},
	{"comments", "a ", "<!--\n"},
	{"tags", "a ", "<a b='\n"},
	{"tildes", "", "~a ~~b\n"},
	{"padded-table", "", strings.Repeat("|a", maxColumns) + "\n" + strings.Repeat("|-", maxColumns) + strings.Repeat("\nx", maxRows-2) + "\n\n"},
	{"wide-table", strings.Repeat("|a", 900) + "\n" + strings.Repeat("|-", 900) + "\n", "x\n"},
	{"table", "", "\n| Avoid | Use |\n|-|-|\n" + strings.Repeat("| `a\\|b` | `c` |\n", 1000)},
	{"tables", "", "a|b\n-|-\n"},
	{"headings", "", "# Never in `src/`\n"},
	{"one-line", "", longLine("Never use `a`. ", maxLine)},
	{"one-sentence", "Never use ", "`a`,\n"},
	{"long-sentences", "", "Never use " + strings.Repeat("`npm`, or ", 110) + "it.\n\n"},
	{"clauses", "", strings.Repeat("no `a.b`; ", 110) + "\n\n"},
	{"asides", "", longLine("Never ( \"a ", 1100)},
	{"exceptions", "", "No `a.b`. Fine in `c/`.\n"},
	{"tree", "```\n", "├── a/ # never edit\n"},
	{"chinese", "", longLine("不要使用", 1100)},
}

func longLine(unit string, size int) string { return strings.Repeat(unit, size/len(unit)) + "\n\n" }

// BenchmarkRead shows that the time per byte does not grow with the size.
func BenchmarkRead(b *testing.B) {
	for _, shape := range shapes {
		for _, size := range []int{64 << 10, 512 << 10} {
			text := []byte(shape.head + strings.Repeat(shape.unit, size/len(shape.unit)))
			b.Run(fmt.Sprintf("%s/%dKiB", shape.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					read(b, text, Facts{})
				}
			})
		}
	}
}
