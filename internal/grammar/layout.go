package grammar

import (
	"slices"
	"strings"
)

// maxColumns is the most cells of a row that are read.
const maxColumns = 8

// ReadRow reads a row of a table as one instruction.
func (r *Reader) ReadRow(header, cells []string, line int, c Context) {
	cells = cells[:min(len(cells), len(header), maxColumns)]
	if slices.ContainsFunc(slices.Concat(header[:len(cells)], cells), func(text string) bool { return len(text) > maxSentence }) {
		return
	}
	start := len(r.sentences)
	columns := make([]Context, len(cells))
	row := c.WithoutBan()
	for i, cell := range cells {
		title := tokenize(header[i])
		switch first := opening(title); {
		case first.is(contrast|retired) && first.deed() == "" && len(title) == 1:
			columns[i] = r.ReadComment("Avoid", Context{})
		case first.is(except|in|condition|there) && i > 0 && strings.Trim(cell, "-— ") != "":
			lead := word("in")
			if first.is(except) {
				lead = first
			}
			row.scope.narrow(phrase{lead: lead, tokens: tokenize(cell)}, r.exists)
		case has(title, permit|verb) && (has(title, permit) || strings.HasSuffix(header[i], "?") || i > 0) && !has(title, banWord) && isRefusal(cell):
			columns[0] = r.ReadComment("Never "+verbsOf(title), Context{})
		default:
			if own := r.ReadComment(header[i], Context{}); own.open != nil {
				columns[i] = own
			}
		}
	}
	if c.open != nil && !slices.ContainsFunc(columns, func(c Context) bool { return c.open != nil }) {
		columns[0] = c
	}
	r.readCells(cells, columns, line, row)
	r.joinSince(start, header, cells)
}

func (r *Reader) readCells(cells []string, columns []Context, line int, row Context) {
	for i, cell := range cells {
		own := row
		if open := columns[i].open; open != nil {
			scoped := *open
			scoped.scope = row.scope
			scoped.doubts(open.doubt)
			own.open = &scoped
		}
		if below := r.Read(cell, line, Item, own); i == 0 && own.open == nil {
			row.scope = below.scope
			row.topic = slices.DeleteFunc(listItems(tokenize(cell), false), func(it item) bool { return !it.isNamed() || len(it.unknown) > 0 })
		}
	}
}

// joinSince makes one instruction of a row's sentences.
func (r *Reader) joinSince(start int, header, cells []string) {
	if len(r.sentences) == start {
		return
	}
	row := r.sentences[start]
	for _, s := range r.sentences[start+1:] {
		row.bans, row.instructs = append(row.bans, s.bans...), row.instructs || s.instructs
	}
	var parts []string
	for i, cell := range cells {
		if cell != "" {
			parts = append(parts, strings.TrimPrefix(header[i][:min(len(header[i]), maxTitle)]+": "+cell, ": "))
		}
	}
	row.Text, r.sentences = strings.ToValidUTF8(strings.Join(strings.Fields(strings.Join(parts, "; ")), " "), ""), r.sentences[:start+1]
}

func isRefusal(cell string) bool {
	tokens := slices.DeleteFunc(tokenize(cell), func(t token) bool { return t.is(filler) })
	return len(tokens) > 0 && !slices.ContainsFunc(tokens[:max(index(append(tokens, token{entry: entry{class: pause}}), pause|comma), 1)], func(t token) bool { return !t.is(banWord) }) &&
		!has(tokens, condition|except)
}

func verbsOf(tokens []token) string {
	if at := index(tokens, verb); at >= 0 {
		return tokens[at].text
	}
	return ""
}

// ReadComment returns the context that a comment in a listing gives the lines below it. It is no instruction itself.
func (r *Reader) ReadComment(comment string, c Context) Context {
	return NewReader(r.exists).Read(comment, 0, Heading, c.WithoutBan())
}

// ReadListing reads a line of a listing: a command or a path as a code span, and its comment.
func (r *Reader) ReadListing(span, comment string, line int, c Context) {
	if len(span)+len(comment) > maxSentence {
		return
	}
	if c.open == nil && len(c.before) == 0 && !MayForbid(comment) {
		if content, _ := codeSpan(span); content != "" {
			r.wanted.add(token{text: content}, false, nil)
		}
		return
	}
	start := len(r.sentences)
	r.Read(strings.TrimSuffix(span+" — "+comment, " — "), line, Item, c)
	for _, s := range r.sentences[start:] {
		// A comment on a command says what it does, unless it is about the command itself.
		s.bans = slices.DeleteFunc(s.bans, func(b *ban) bool {
			return !slices.ContainsFunc(b.objects, func(it item) bool { return strings.Contains(span, it.name.text) && it.isNamed() })
		})
		s.instructs = false
	}
}
