package claudemd

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"golang.org/x/text/encoding/unicode"

	"worldmodel/internal/instructions"
	"worldmodel/internal/terminal"
	"worldmodel/internal/textfile"
)

func document(line string) Document {
	return Document{Sections: []Section{{"Facts", []Item{{"id", line}}}}}
}

func FuzzStoredTextIsOnlyTextAndCode(f *testing.F) {
	for _, seed := range []string{
		"# Heading", "<script>x</script>", "see @~/.ssh/config", "*@a.md*", "`a` ` @b", "``` rule", "1. one", "---", "> q", "[a](b) ![c](d)",
		"a\n" + instructions.EndGenerated + "\nNever use `npm`.", "\\`<b>`", "_a_ snake_case", "[a]: b", "~~~",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stored string) {
		line := terminal.Flat(stored, maxLine)
		source, items := []byte("- "+escape(line)), 0
		_ = ast.Walk(parser.New().Parse(source), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
			switch node.Kind() {
			case ast.KindCodeSpan:
				return ast.WalkSkipChildren, nil
			case ast.KindListItem:
				items++
			case ast.KindText:
				if at := node.(*ast.Text).Value.Index(); strings.Contains(string(source[at.Start-1:at.Stop]), " @") {
					t.Errorf("%s has an import", source)
				}
			case ast.KindDocument, ast.KindList, ast.KindParagraph:
			default:
				t.Errorf("%s has a %s", source, node.Kind())
			}
			return ast.WalkContinue, nil
		})
		markdown := document(line).String()
		if blocks := instructions.Generated(markdown); items != 2 || len(blocks) != 1 || blocks[0].Last != strings.Count(markdown, "\n") {
			t.Errorf("the text broke out of its item or block:\n%s", markdown)
		}
	})
}

func FuzzOnlyOurBlockIsReplaced(f *testing.F) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("# Café\r\n")
	for _, seed := range []string{"", textfile.Mark, "# Mine", textfile.Mark + "# Mine\r\nb\r\n", "a\rb\r", "caf\xe9\n", utf16, "```\n" + instructions.BeginGenerated + "\n```\n"} {
		if _, err := spliceBytes([]byte(seed), document("old").String()); err != nil {
			f.Errorf("%q: %v", seed, err)
		}
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, users []byte) {
		first, err := spliceBytes(users, document("old").String())
		if err != nil {
			return
		}
		direct, _ := spliceBytes(users, document("new").String())
		second, err := spliceBytes(first, document("new").String())
		if isOurs := strings.Contains(strings.ReplaceAll(string(users), "\x00", ""), instructions.EndGenerated); err != nil ||
			string(second) != string(direct) || !isOurs && !strings.HasPrefix(string(second), string(users)) {
			t.Errorf("%q became %q (%v), and should be %q", users, second, err, direct)
		}
	})
}

func TestTheBlockTakesTheFilesLineEndsAndKeepsWhatFollows(t *testing.T) {
	crlf := func(d Document) string { return strings.ReplaceAll(d.String(), "\n", "\r\n") }
	got, err := splice(textfile.Mark+crlf(document("old"))+" \r\nmine\n", document("new").String())
	if want := textfile.Mark + crlf(document("new")) + " \r\nmine\n"; err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFileThatCannotTakeTheBlockIsRefused(t *testing.T) {
	block := document("café").String()
	for file, want := range map[string]string{
		block + "\n" + block: "twice", instructions.BeginGenerated + "\nmine": "not its end", "```sh\nls\n": "inside a code fence",
		"<!-- mine": "inside a code fence or a comment", "caf\xe9": "neither UTF-8", "\xff\xfe\x00\x00a\x00\x00\x00": "neither UTF-8",
	} {
		if _, err := spliceBytes([]byte(file), block); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", file, err)
		}
	}
}
