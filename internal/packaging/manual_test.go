package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

type manualPage struct{ anchors, links []string }

func readManualPage(source []byte) manualPage {
	var page manualPage
	notInAnchor := regexp.MustCompile(`[^\pL\pN _-]`)
	_ = ast.Walk(parser.New().Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			// GitHub keeps underscores, which goldmark's own ids do not.
			words := notInAnchor.ReplaceAllString(strings.ToLower(plainText(node, source)), "")
			page.anchors = append(page.anchors, strings.ReplaceAll(words, " ", "-"))
		case *ast.Link:
			page.links = append(page.links, node.Destination.Value(source))
		case *ast.Image:
			page.links = append(page.links, node.Destination.Value(source))
		}
		return ast.WalkContinue, nil
	})
	return page
}

func plainText(node ast.Node, source []byte) string {
	switch node := node.(type) {
	case *ast.Text:
		return node.Value.Value(source)
	case *ast.CodeSpan:
		return node.Value.Value(source)
	}
	var text strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		text.WriteString(plainText(child, source))
	}
	return text.String()
}

// readTree returns the files below root that have one of the endings, less fixtures and build output.
func readTree(t *testing.T, tree fs.FS, root string, endings ...string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	err := fs.WalkDir(tree, root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && slices.Contains([]string{".git", ".cache", "dist", "node_modules", "testdata"}, entry.Name()):
			err = fs.SkipDir
		case entry.Type().IsRegular() && slices.Contains(endings, path.Ext(name)):
			files[name], err = fs.ReadFile(tree, name)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("read %d files in %s: %v", len(files), root, err)
	}
	return files
}

func TestTheManualsLinksLeadSomewhereAndReachEveryPage(t *testing.T) {
	tree, pages := os.DirFS("../.."), map[string]manualPage{}
	for _, root := range []string{"README.md", "docs"} {
		for name, source := range readTree(t, tree, root, ".md") {
			pages[name] = readManualPage(source)
		}
	}
	linked := map[string]bool{"README.md": true}
	for name, page := range pages {
		for _, link := range page.links {
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
				linked[target] = true
			}
			if _, err := fs.Stat(tree, target); err != nil {
				t.Errorf("%s links to %s: %v", name, link, err)
			} else if anchor != "" && !slices.Contains(pages[target].anchors, anchor) {
				t.Errorf("%s links to %s, which has no such heading", name, link)
			}
		}
	}
	for name := range pages {
		if !linked[name] {
			t.Errorf("no page links to %s", name)
		}
	}
}

func TestThePagesThatTheSourceNamesExist(t *testing.T) {
	tree, page := os.DirFS("../.."), regexp.MustCompile(`\bdocs/[\w/-]+\.md\b`)
	for name, source := range readTree(t, tree, ".", ".go", ".ts", ".js", ".json", ".yaml", ".yml", ".sh") {
		for line := range strings.Lines(string(source)) {
			// Outside its comments, a test names the files of made-up projects.
			if strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(strings.TrimSpace(line), "//") {
				continue
			}
			for _, named := range page.FindAllString(line, -1) {
				if _, err := fs.Stat(tree, named); err != nil {
					t.Errorf("%s names %s, which does not exist", name, named)
				}
			}
		}
	}
}
