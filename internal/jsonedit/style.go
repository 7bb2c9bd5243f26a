package jsonedit

import (
	"encoding/json"
	"strings"

	"worldmodel/internal/textfile"

	"github.com/tidwall/gjson"
)

// style is how a document is laid out.
type style struct {
	lineEnd string
	indent  string // one level; "" in a document on one line
	colon   string
	comma   string // between two items on one line
}

func styleOf(d *Document) style {
	s := style{lineEnd: textfile.LineEnd(d.text), indent: "  ", colon: ": ", comma: ", "}
	members := itemsOf(d.Get(nil))
	if len(members) == 0 {
		return s
	}
	first := members[0]
	head := d.plain[first.start:first.value.Index]
	if colon := head[strings.LastIndexByte(head, '"')+1:]; colon == ":" || colon == " : " {
		s.colon = colon
	}
	if s.colon == ":" {
		s.comma = ","
	}
	if indent, ownLine := d.indentAt(first.start); ownLine {
		s.indent = indent
	} else if !strings.Contains(d.Get(nil).Raw, "\n") {
		s.indent = ""
	}
	return s
}

// render writes value in the document's style: on one line, or spread over lines below one that has indent.
func (d *Document) render(value any, indent string, spread bool) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		d.err = err
	}
	return d.style.lay(gjson.Parse(strings.TrimSpace(encoded.String())), indent, spread)
}

func (s style) lay(value gjson.Result, indent string, spread bool) string {
	if value.Type != gjson.JSON {
		return value.Raw
	}
	var items []string
	short := value.IsArray() // a list of plain values stays on one line, as formatters leave it
	value.ForEach(func(key, inner gjson.Result) bool {
		label := ""
		if value.IsObject() {
			label = key.Raw + s.colon
		}
		items = append(items, label+s.lay(inner, indent+s.indent, spread))
		short = short && inner.Type != gjson.JSON
		return true
	})
	opening, closing := value.Raw[:1], value.Raw[len(value.Raw)-1:]
	if !spread || short || len(items) == 0 {
		return opening + strings.Join(items, s.comma) + closing
	}
	lead := s.lineEnd + indent + s.indent
	return opening + lead + strings.Join(items, ","+lead) + s.lineEnd + indent + closing
}
