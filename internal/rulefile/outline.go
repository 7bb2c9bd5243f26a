package rulefile

import (
	"regexp"
	"strings"
)

// The TOML library recurses into lists, and repeats a table's name for each key in it. These keep it linear.
const (
	maxDepth     = 4
	maxKeyLength = 64
)

type blockKind int

const (
	topKey      blockKind = iota // one key before the first header
	ruleTable                    // [[rule]] and its keys
	otherTable                   // any other header and its keys
	inlineTable                  // one {...} of rule = [...]; it lies inside that topKey
)

// block is a part of a file that parses alone. It spans from its first token to its last that is no comment.
type block struct {
	span
	kind     blockKind
	name     string // of the table or the top key
	line     int
	keys     []token
	excessAt int // the first line past maxDepth or maxKeyLength, or 0
}

var tableName = regexp.MustCompile(`^\[[\[ \t"']*([^\]"'.\s]*)[ \t"']*(\.?)`)

// outliner finds the blocks of a text, whether or not it is sound TOML.
type outliner struct {
	text    string
	blocks  []*block
	current *block
	inline  *block
	open    []tokenKind // brackets and braces
	last    tokenKind
	header  bool // this line is a table's header
	key     int  // the start of the key or header being read, or -1
}

// outline returns the blocks in the order of their starts. It gives up soon after maxRules.
func outline(text string, mend bool) []*block {
	o := outliner{text: text, last: '\n', key: -1}
	for next := range tokens(text, mend) {
		if next.kind != comment {
			o.take(next)
		}
		if len(o.blocks) > maxRules {
			break
		}
	}
	return o.blocks
}

func (o *outliner) take(t token) {
	if t.kind == '\n' {
		o.header, o.key = false, -1
		if !o.inBraces() || o.last != '{' && o.last != ',' {
			o.last = t.kind
		}
		return
	}
	if o.last == '\n' || o.inBraces() && (o.last == '{' || o.last == ',') {
		o.begin(t)
	}
	o.last, o.current.end = t.kind, t.end
	if o.inline != nil {
		o.inline.end = t.end
	}
	if t.kind == '=' {
		o.key = -1
	}
	if !o.header {
		o.nest(t)
	}
	if o.exceeds(t) {
		for _, b := range []*block{o.current, o.inline} {
			if b != nil && b.excessAt == 0 {
				b.excessAt = t.line
			}
		}
	}
}

func (o *outliner) exceeds(t token) bool {
	if o.key >= 0 && (t.end-o.key > maxKeyLength || strings.Count(o.text[o.key:t.end], ".") > maxDepth) {
		return true
	}
	return len(o.open) > maxDepth
}

// begin takes a token that stands where a header or a key could start.
func (o *outliner) begin(t token) {
	ahead := o.text[t.start:min(t.start+maxKeyLength, len(o.text))]
	ahead = ahead[:lineEnd(ahead, 0)]
	switch {
	case t.kind == '[' && (len(o.open) == 0 || ruleHeader.MatchString(ahead)): // the latter ends a list left open
		o.beginTable(t, ahead)
	case len(o.open) == 0 && (o.current == nil || o.current.kind == topKey):
		o.key = t.start
		o.current = o.add(topKey, keyName(o.text, t), t)
	case len(o.open) == 0:
		o.key = t.start
		o.current.keys = append(o.current.keys, t)
	case o.inBraces() && t.kind == word:
		o.key = t.start
		if o.inline != nil {
			o.inline.keys = append(o.inline.keys, t)
		}
	}
}

func (o *outliner) beginTable(t token, header string) {
	o.header, o.key, o.open, o.inline = true, t.start, nil, nil
	match := tableName.FindStringSubmatch(header)
	name, dotted := match[1], match[2] != ""
	switch {
	case namesRules(name) && !dotted:
		o.current = o.add(ruleTable, name, t)
	case namesRules(name) && o.current != nil && o.current.kind == ruleTable: // [rule.x] is a key of the rule above
	default:
		o.current = o.add(otherTable, name, t)
	}
}

func (o *outliner) nest(t token) {
	switch t.kind {
	case '[', '{':
		if t.kind == '{' && o.inline == nil && len(o.open) <= 1 && o.current.kind == topKey && namesRules(o.current.name) {
			o.inline = o.add(inlineTable, o.current.name, t)
		}
		o.open = append(o.open, t.kind)
	case ']', '}':
		o.open = o.open[:max(len(o.open)-1, 0)]
		if len(o.open) == 0 || len(o.open) == 1 && o.open[0] == '[' {
			o.inline = nil
		}
	}
}

func (o *outliner) add(kind blockKind, name string, t token) *block {
	added := &block{span: t.span, kind: kind, name: name, line: t.line}
	o.blocks = append(o.blocks, added)
	return added
}

func (o *outliner) inBraces() bool { return len(o.open) > 0 && o.open[len(o.open)-1] == '{' }

// keyName returns the first part of the key that starts with t.
func keyName(text string, t token) string {
	name := text[t.start:t.end]
	if bare := strings.Trim(name, `"'`); bare != name {
		return bare
	}
	name, _, _ = strings.Cut(name, ".")
	return name
}

func namesRules(name string) bool {
	return strings.EqualFold(name, "rule") || strings.EqualFold(name, "rules")
}
