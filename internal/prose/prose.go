// Package prose turns the sentences of an instruction file, such as AGENTS.md, into rules.
package prose

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"worldmodel/internal/rules"
)

// Facts is what the reader may ask about the project.
type Facts struct {
	// Exists looks up a path from the file's folder. It may be nil.
	Exists func(path string) (isDir, ok bool)
}

// Statement is one sentence that instructs.
type Statement struct {
	Line  int          // where the sentence starts
	Text  string       // on one line, after its heading or lead-in if it makes no sense alone
	Rules []rules.Rule // without ID, Message or level; globs are from the file's folder; none for advice
	Why   string       // why advice is not enforced
}

// Read returns the instructions in a Markdown text in their order. The text is UTF-8 and has no front matter.
func Read(markdown []byte, _ Facts) []Statement {
	var found []Statement
	line, counted := 1, 0
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(markdown)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || n.Kind() != ast.KindParagraph && n.Kind() != ast.KindTextBlock || n.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		start := n.Lines().At(0).Start
		line, counted = line+bytes.Count(markdown[counted:start], []byte("\n")), start
		if s, ok := readBan(strings.Join(strings.Fields(string(n.Lines().Value(markdown))), " ")); ok {
			s.Line = line
			found = append(found, s)
		}
		return ast.WalkSkipChildren, nil
	})
	return found
}

func readBan(sentence string) (Statement, bool) {
	parts := strings.Split(strings.TrimSuffix(sentence, "."), "`")
	lead := strings.Fields(strings.ToLower(strings.Replace(parts[0], "Do not", "don't", 1)))
	if len(lead) == 0 || !slices.Contains([]string{"never", "don't"}, lead[0]) {
		return Statement{}, false
	}
	if len(lead) == 2 && len(parts) == 3 && parts[2] == "" {
		r, known := map[string]rules.Rule{
			"run":    {ForbidCommand: parts[1:2]},
			"use":    {Forbid: parts[1:2]},
			"import": {ForbidImport: parts[1:2]},
			"edit":   {ForbidWrite: parts[1:2]},
		}[lead[1]]
		named := r
		named.ID, named.Message = "prose", "prose"
		if known && named.Validate() == nil {
			return Statement{Text: sentence, Rules: []rules.Rule{r}}, true
		}
	}
	return Statement{Text: sentence, Why: "it names nothing to match"}, true
}
