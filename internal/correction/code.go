package correction

import (
	"path"
	"strings"

	"worldmodel/internal/grammar"
	"worldmodel/internal/source"
)

// codeAt finds a package or a construct in what the agent has just written.
func (r *reader) codeAt(ws words, w word) (*thing, int) {
	if grammar.Know(w.key).Concept {
		return nil, 0
	}
	for i := range r.deeds {
		d := &r.deeds[i]
		if d.added == "" {
			if len(d.args) > 2 && source.Listed("install add i get", d.args[1]) && source.Listed(strings.Join(d.args[2:], " "), w.key) && !isFlag(w.key) {
				return &thing{text: w.key, kind: aPackage, known: true, deed: d}, 1
			}
			continue
		}
		for size := min(3, len(ws)); size > 1; size-- {
			if text := plainly(ws[:size]); !ws[1:size].has(structural&^preposition) && isSpeltIn(d.added, text) {
				return &thing{text: text, known: isKnown(text), deed: d}, size
			}
		}
		if strings.ToUpper(w.text) == w.key && grammar.Know(w.text).Code && strings.Contains(d.added, w.text) { // an operator
			return &thing{text: w.text, known: true, deed: d}, 1
		}
		if t := importNamed(d, w.key); t != nil {
			return t, 1
		}
		if t := constructNamed(d, w.text); t != nil {
			return t, 1
		}
	}
	return nil, 0
}

func plainly(ws words) string {
	var parts []string
	for _, w := range ws {
		parts = append(parts, w.text)
	}
	return strings.Join(parts, " ")
}

// isSpeltIn reports whether several words are one piece of code, as "new Date()" and "type: ignore" are.
func isSpeltIn(code, text string) bool {
	return strings.Contains(code, strings.TrimSuffix(text, ")")) && (isKnown(text) || text != strings.ToLower(text) || strings.ContainsAny(text, "(*#:=")) &&
		!grammar.Know(text).Concept
}

func importNamed(d *deed, name string) *thing {
	if known := grammar.Know(name); known.Code {
		return nil
	}
	for _, imported := range source.NewFile(d.path, d.added).Imports() {
		module := imported.Module
		top := module[:strings.IndexAny(module+".", "./")]
		switch {
		case top == "" || module[0] == '@' && strings.HasPrefix(module, "@/"):
		case isTypo(name, strings.ToLower(module)), strings.Contains(top, "github") && isTypo(name, path.Base(module)), path.Ext(d.path) == ".go" && name == path.Base(module):
			return &thing{text: module, kind: aPackage, known: true, deed: d}
		case isTypo(name, strings.ToLower(top)):
			return &thing{text: top, kind: aPackage, known: true, deed: d}
		}
	}
	return nil
}

// constructNamed finds a keyword, or a call by its name or the end of it: "sleeps" is time.Sleep.
func constructNamed(d *deed, typed string) *thing {
	typed, _, _ = strings.Cut(strings.TrimLeft(typed, ".@#"), "(")
	name, code := strings.ToLower(typed), d.added
	file := source.NewFile(d.path, code)
	for start := 0; start < len(code) && name != ""; start++ {
		end := nameEnd(code, start)
		if end == start {
			continue
		}
		if file.Class(start) == source.Code || file.InComment(start) && (grammar.Know(name).Code || grammar.Know("@"+name).Code) {
			if t := constructAt(code, start, end, name); t != nil {
				t.deed, t.known = d, isKnown(t.text) || isKnown(name)
				return t
			}
		}
		start = end
	}
	return nil
}

// nameEnd measures a name with its qualifiers.
func nameEnd(code string, start int) int {
	end := source.WordEnd(code, start)
	for end > start && end+1 < len(code) && (code[end] == '.' || code[end] == '-') && source.WordEnd(code, end+1) > end+1 {
		end = source.WordEnd(code, end+1)
	}
	return end
}

func constructAt(code string, start, end int, name string) *thing {
	written, before, after := code[start:end], code[:start], code[end:]
	lower := strings.ToLower(written)
	dot := strings.LastIndexByte(written, '.')
	isNamed := func(text string) bool { return isTypo(name, text) || name == text+"s" }
	switch qualifier, _, _ := strings.Cut(written, "."); {
	case isNamed(lower):
		return wholeConstruct(written, before, after)
	case dot < 0:
	case strings.HasPrefix(lower, name+".") && strings.Contains(name, "."):
		return &thing{text: written[:len(name)], kind: someCode}
	case strings.ToLower(qualifier) == name && grammar.Know(name).Package:
		return &thing{text: name, kind: aPackage, also: qualifier + ".*"}
	case strings.ToLower(qualifier) == name && name == "console":
		return &thing{text: qualifier + ".*", kind: someCode}
	case !isNamed(lower[dot+1:]) && !strings.HasSuffix(lower, "."+name):
	case grammar.Know(written).Code || strings.Contains(name, "."):
		return &thing{text: written, kind: someCode}
	case strings.HasPrefix(after, "("):
		return &thing{text: written[dot:] + "()", kind: someCode}
	case grammar.Know(written[dot+1:]).Code:
		return &thing{text: written[dot+1:], kind: someCode}
	}
	return nil
}

// wholeConstruct returns nil for a plain variable.
func wholeConstruct(written, before, after string) *thing {
	t := &thing{text: written, kind: someCode}
	switch known := grammar.Know(written); {
	case strings.HasSuffix(before, "@"):
		t.text = "@" + written
	case strings.HasPrefix(after, "!(") || strings.HasPrefix(after, "!["):
		t.text += "!"
	case strings.Contains(written, "."):
	case strings.HasPrefix(after, "(") && strings.HasSuffix(before, "."):
		t.text = "." + written + "()"
	case strings.HasPrefix(after, "(") && !known.Common:
		t.text += "()"
	case strings.HasSuffix(before, "!") && written == "important":
		t.text = "!important"
	case !known.Code && (known.Common || written == strings.ToLower(written)):
		return nil
	}
	return t
}
