package foresee

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/action"
	"worldmodel/internal/overlay"
)

type notebook struct {
	cells  []cell
	syntax string
}

type cell struct{ id, kind, source string }

func parseNotebook(text string) (notebook, bool) {
	text = strings.TrimPrefix(text, "\uFEFF")
	cells := gjson.Get(text, "cells")
	book := notebook{syntax: "cell" + kernelExtension(gjson.Get(text, "metadata"))}
	if !cells.IsArray() {
		return book, false
	}
	cells.ForEach(func(_, c gjson.Result) bool {
		var source strings.Builder
		c.Get("source").ForEach(func(_, line gjson.Result) bool { // a list of lines, or one string
			source.WriteString(line.Str)
			return true
		})
		if c.IsObject() {
			book.cells = append(book.cells, cell{c.Get("id").Str, c.Get("cell_type").Str, source.String()})
		}
		return true
	})
	return book, true
}

func kernelExtension(metadata gjson.Result) string {
	if extension := metadata.Get("language_info.file_extension").Str; strings.HasPrefix(extension, ".") {
		return extension
	}
	language := strings.ToLower(cmp.Or(metadata.Get("kernelspec.language").Str, metadata.Get("language_info.name").Str))
	switch language {
	case "", "python", "python3":
		return ".py"
	case "javascript":
		return ".js"
	case "typescript":
		return ".ts"
	case "julia":
		return ".jl"
	case "rust":
		return ".rs"
	case "ruby":
		return ".rb"
	case "kotlin":
		return ".kt"
	case "bash":
		return ".sh"
	case "c#", "csharp":
		return ".cs"
	case "c++", "c++11", "c++14", "c++17", "c++20":
		return ".cpp"
	}
	return "." + language // r, go, java, scala, sql
}

func (n notebook) code() string {
	var code strings.Builder
	for _, c := range n.cells {
		if c.kind == "code" && c.source != "" {
			code.WriteString(strings.TrimSuffix(c.source, "\n"))
			code.WriteByte('\n')
		}
	}
	return code.String()
}

// index finds a cell by its id, or by the cell-N that Claude Code gives to cells without one.
func (n notebook) index(id string) int {
	if at := slices.IndexFunc(n.cells, func(c cell) bool { return c.id == id }); at >= 0 && id != "" {
		return at
	}
	if at, err := strconv.Atoi(strings.TrimPrefix(id, "cell-")); err == nil && at >= 0 && at < len(n.cells) {
		return at
	}
	return -1
}

func editNotebook(files *overlay.Files, path string, call action.Call) []action.Change {
	if path == "" {
		return nil
	}
	text := files.Text(path)
	book, parsed := parseNotebook(text)
	change := action.Change{Path: path, Existed: files.Kind(path) != overlay.Missing, Syntax: book.syntax}
	before, at := book.code(), book.index(call.Cell.ID)
	fresh := cell{kind: cmp.Or(call.Cell.Type, "code"), source: call.Text}
	switch mode := call.Cell.Mode; {
	case len(call.Text) > overlay.MaxFileSize:
		files.Exceed(overlay.MaxFileSize, "bytes in one file")
		change.Opaque = true
	case parsed && mode == "insert":
		book.cells = slices.Insert(book.cells, at+1, fresh)
	case at >= 0 && mode == "delete":
		book.cells = slices.Delete(book.cells, at, at+1)
	case at >= 0:
		fresh.kind = cmp.Or(call.Cell.Type, book.cells[at].kind)
		book.cells[at] = fresh
	case mode == "delete" || mode != "insert" && change.Existed && text == action.Unknown:
		change.Opaque = true // the cell's old source may already hold what the new one does
	default:
		change.Partial, before, book.cells = true, "", []cell{fresh}
	}
	if !change.Opaque {
		change.Before, change.After = before, book.code()
	}
	return []action.Change{change}
}

// ShowNotebookCode puts the code in place of the JSON, for a notebook that is changed as a plain file.
func ShowNotebookCode(change *action.Change) {
	if !strings.EqualFold(filepath.Ext(change.Path), ".ipynb") || change.Partial {
		return
	}
	if after, ok := parseNotebook(change.After); ok {
		before, _ := parseNotebook(change.Before)
		change.Before, change.After, change.Syntax = before.code(), after.code(), after.syntax
	}
}
