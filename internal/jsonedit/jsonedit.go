// Package jsonedit changes JSON that people wrote. Every byte outside a change stays, comments included, and what it
// adds follows the layout of the text around it.
package jsonedit

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/textfile"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"
)

const space = " \t\r\n"

// Path leads from the root to a value. A step into a list is an index in decimal.
type Path []string

// Key returns the path of a member of the object at p.
func (p Path) Key(name string) Path { return append(slices.Clip(p), name) }

// Index returns the path of an item of the list at p.
func (p Path) Index(i int) Path { return p.Key(strconv.Itoa(i)) }

// Error says what is wrong with a text, and where.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// Document is a JSON object, which may have comments and trailing commas.
type Document struct {
	text  string
	plain string // text with blanks for comments and trailing commas, so that offsets agree
	style style
	err   error
}

// Parse reads a document. Text that holds no value counts as an empty object.
func Parse(text string) (*Document, error) {
	d := &Document{}
	if d.load(text); strings.Trim(d.plain, space) == "" {
		end := textfile.LineEnd(text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += end
		}
		d.err = nil
		d.load(text + "{}" + end)
	}
	if d.err != nil {
		return nil, d.err
	}
	if err := d.checkExtras(); err != nil {
		return nil, err
	}
	if root := d.Get(nil); !root.IsObject() {
		return nil, d.errorAt(root.Index, "the file must hold one object, in { }")
	}
	d.style = styleOf(d)
	return d, nil
}

// Text returns the document with its changes, or the error of the first change that failed.
func (d *Document) Text() (string, error) { return d.text, d.err }

// Dialect is what a file's reader allows beyond JSON.
type Dialect int

// Each dialect allows all that those before it do.
const (
	Plain Dialect = iota
	WithComments
	WithTrailingCommas
)

// Fits returns an error if the document has a comment or a trailing comma that the dialect does not allow.
func (d *Document) Fits(dialect Dialect) error {
	for at, extra := range d.extras {
		switch {
		case extra == "," && dialect < WithTrailingCommas:
			return d.errorAt(at, "a trailing comma is not allowed in this file")
		case dialect == Plain:
			return d.errorAt(at, "a comment is not allowed in this file")
		}
	}
	return nil
}

// extras yields each comment and trailing comma with its offset.
func (d *Document) extras(yield func(at int, extra string) bool) {
	for at := 0; at < len(d.text); at++ {
		var extra string
		switch rest := d.text[at:]; {
		case d.text[at] == d.plain[at]:
			continue
		case rest[0] == ',':
			extra = ","
		case strings.HasPrefix(rest, "/*"):
			extra = rest[:min(strings.Index(rest[2:], "*/")+len("/**/"), len(rest))]
		default:
			extra, _, _ = strings.Cut(rest, "\n")
		}
		if !yield(at, extra) {
			return
		}
		at += len(extra) - 1
	}
}

// checkExtras refuses what jsonc blanks although other readers would not.
func (d *Document) checkExtras() error {
	for at, extra := range d.extras {
		if extra == "," {
			if before := strings.TrimRight(d.plain[:at], space); strings.HasSuffix(before, "{") || strings.HasSuffix(before, "[") {
				return d.errorAt(at, "not valid JSON: a comma must follow a value")
			}
		} else if strings.HasPrefix(extra, "//") && strings.Contains(strings.TrimRight(extra, space), "\r") {
			return d.errorAt(at, "a comment must end with a line feed, since not every reader ends it at a carriage return")
		}
	}
	return nil
}

// Get returns the value at path, which may not exist. Of two equal keys it takes the last, as JavaScript does.
func (d *Document) Get(path Path) gjson.Result {
	if d.err != nil {
		return gjson.Result{}
	}
	if len(path) == 0 {
		start := len(d.plain) - len(strings.TrimLeft(d.plain, space))
		root := gjson.Parse(strings.Trim(d.plain, space))
		root.Index = start
		return root
	}
	if _, items, i := d.locate(path); i >= 0 {
		return items[i].value
	}
	return gjson.Result{}
}

// WantObject returns an error if path holds something other than an object, or is given twice.
func (d *Document) WantObject(path Path) error {
	return d.want(path, gjson.Result.IsObject, "an object, in { }")
}

// WantList returns an error if path holds something other than a list, or is given twice.
func (d *Document) WantList(path Path) error {
	return d.want(path, gjson.Result.IsArray, "a list, in [ ]")
}

func (d *Document) want(path Path, is func(gjson.Result) bool, kind string) error {
	_, items, i := d.locate(path)
	switch name := strings.Join(path, "."); {
	case i < 0:
		return nil
	case slices.ContainsFunc(items[:i], func(other item) bool { return other.key == items[i].key }):
		return d.errorAt(items[i].start, fmt.Sprintf("%q is given twice and must be merged", name))
	case !is(items[i].value):
		return d.errorAt(items[i].start, fmt.Sprintf("%q must be %s", name, kind))
	}
	return nil
}

// Set replaces the value at path, or adds it last in its object, making the objects above it.
func (d *Document) Set(path Path, value any) {
	parent, items, i := d.locate(path)
	switch name := path[len(path)-1]; {
	case d.err != nil:
	case i >= 0:
		old := items[i]
		indent, ownLine := d.indentAt(old.start)
		d.splice(old.value.Index, old.end(), d.render(value, indent, ownLine))
	case !parent.Exists():
		d.Set(path[:len(path)-1], map[string]any{name: value})
	default:
		d.add(parent, items, d.render(name, "", false)+d.style.colon, value)
	}
}

// Append adds value at the end of the list at path, making the list if there is none.
func (d *Document) Append(path Path, value any) {
	if list := d.Get(path); list.Exists() {
		d.add(list, itemsOf(list), "", value)
	} else {
		d.Set(path, []any{value})
	}
}

// Delete removes the value at path, if there is one. Comments around it stay.
func (d *Document) Delete(path Path) {
	parent, items, i := d.locate(path)
	if i < 0 {
		return
	}
	start, end := items[i].start, items[i].end()
	before, after := d.text[:start], d.text[end:]
	closing := parent.Index + len(parent.Raw) - 1
	limit := closing
	if i+1 < len(items) {
		limit = items[i+1].start
	}
	if comma := d.commaIn(end, limit); comma >= 0 {
		after = d.text[end:comma] + d.text[comma+1:]
	} else if i > 0 {
		comma = d.commaIn(items[i-1].end(), start)
		before = d.text[:comma] + d.text[comma+1:start]
	}
	_, ownLine := d.indentAt(start)
	endsLine := strings.HasPrefix(strings.TrimLeft(after, " \t\r"), "\n")
	switch {
	case len(items) == 1 && strings.Trim(d.text[parent.Index+1:start]+d.text[end:closing], space+",") == "":
		before, after = d.text[:parent.Index+1], d.text[closing:]
	case ownLine && endsLine:
		before = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(before, " \t"), "\n"), "\r")
	case ownLine || i == 0:
		after = strings.TrimLeft(after, " \t")
	default:
		before = strings.TrimRight(before, " \t")
	}
	d.load(before + after)
}

// IsEmpty reports whether path holds an object or a list with nothing in it, not even a comment.
func (d *Document) IsEmpty(path Path) bool {
	value := d.Get(path)
	return value.Type == gjson.JSON && strings.Trim(d.text[value.Index+1:value.Index+len(value.Raw)-1], space) == ""
}

// add puts label and value after the last of a container's items, and after the comments that follow it.
func (d *Document) add(container gjson.Result, items []item, label string, value any) {
	closing := container.Index + len(container.Raw) - 1
	at := len(strings.TrimRight(d.text[:closing], space))
	outer, _ := d.indentAt(container.Index)
	indent, ownLine, from := outer+d.style.indent, d.style.indent != "", container.Index+1
	if len(items) > 0 {
		last := items[len(items)-1]
		indent, ownLine = d.indentAt(last.start)
		from = last.end()
	}
	lead, trail := "", ""
	switch {
	case ownLine || strings.Contains(d.text[from:at], "//"):
		lead = d.style.lineEnd + indent
		at = max(at, d.endOfComment(from, at, closing))
	case len(items) > 0:
		lead = strings.TrimPrefix(d.style.comma, ",")
	}
	if len(items) == 0 && ownLine && !strings.Contains(d.text[at:closing], "\n") {
		trail = d.style.lineEnd + outer
	}
	between, added := d.text[from:at], lead+label+d.render(value, indent, ownLine)
	if d.commaIn(from, closing) >= 0 {
		added += ","
	} else if len(items) > 0 {
		between = "," + between
	}
	d.splice(from, at, between+added+trail)
}

// endOfComment keeps the blanks that end a comment's line with that comment.
func (d *Document) endOfComment(from, at, closing int) int {
	if n := strings.IndexAny(d.text[at:closing], "\r\n"); n >= 0 && at > from {
		return at + n
	}
	return at
}

// commaIn finds the comma in the gap between two offsets, or returns -1.
func (d *Document) commaIn(from, to int) int {
	// Without the closing bracket behind it, a trailing comma is not blanked.
	if i := strings.IndexByte(string(jsonc.ToJSON([]byte(d.text[from:to]))), ','); i >= 0 {
		return from + i
	}
	return -1
}

// indentAt returns the indentation of the line that holds offset, and whether nothing else comes before offset there.
func (d *Document) indentAt(offset int) (indent string, first bool) {
	start := strings.LastIndexByte(d.text[:offset], '\n') + 1
	line := d.text[start:offset]
	rest := strings.TrimLeft(line, " \t")
	return line[:len(line)-len(rest)], rest == "" && start > 0
}

func (d *Document) splice(from, to int, text string) { d.load(d.text[:from] + text + d.text[to:]) }

// load takes text as the document's. The first text that is not valid leaves its error for Text.
func (d *Document) load(text string) {
	if d.err != nil {
		return
	}
	d.text, d.plain = text, string(jsonc.ToJSON([]byte(text)))
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal([]byte(d.plain), new(json.RawMessage)), &syntax) {
		d.err = d.errorAt(min(int(syntax.Offset)-1, len(text)), "not valid JSON: "+syntax.Error())
	}
}

func (d *Document) errorAt(offset int, problem string) error {
	return &Error{Line: 1 + strings.Count(d.text[:max(offset, 0)], "\n"), Problem: problem}
}

// item is a member of an object or a value in a list.
type item struct {
	key   string
	start int
	value gjson.Result
}

func (i item) end() int { return i.value.Index + len(i.value.Raw) }

func itemsOf(container gjson.Result) (items []item) {
	if container.Type != gjson.JSON {
		return nil
	}
	container.ForEach(func(key, value gjson.Result) bool {
		if key.Type == gjson.String {
			items = append(items, item{key.Str, key.Index, value})
		} else {
			items = append(items, item{strconv.Itoa(len(items)), value.Index, value})
		}
		return true
	})
	return items
}

// locate returns the container of path, its items, and the index of path among them, or -1.
func (d *Document) locate(path Path) (parent gjson.Result, items []item, index int) {
	parent = d.Get(path[:len(path)-1])
	items = itemsOf(parent)
	for i, candidate := range slices.Backward(items) {
		if candidate.key == path[len(path)-1] {
			return parent, items, i
		}
	}
	return parent, items, -1
}
