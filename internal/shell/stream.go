package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"worldmodel/internal/overlay"
)

// descriptors are the open files. A nil stream is empty and discards what it is given.
type descriptors [10]*stream

// stream is a pipe, a here-document or an open file.
type stream struct {
	text   string // what has not been read yet
	target string // the file that writes go to
	source string // the file that text is still to be loaded from

	// search, if set, gives the text, which is unknown until a reader finds it worth the cost.
	search func() string
}

func (r *runner) write(s *stream, text string) {
	switch {
	case s == nil || text == "":
	case s.target != "":
		r.files.Capture(s.target, text)
	case len(s.text)+len(text) <= overlay.MaxFileSize && r.files.Spend(len(s.text)/16+len(text)):
		s.text, s.search = s.text+text, nil
	default:
		s.text, s.search = unknown, nil
	}
}

func (r *runner) print(text string) { r.write(r.fds[1], text) }

// printSearch prints the result of walking folders, which is put off until it is needed.
func (r *runner) printSearch(search func() string) {
	out, dir := r.fds[1], r.dir
	empty := out != nil && out.text == "" && out.target == ""
	if r.print(unknown); empty && dir != "" {
		out.search = func() (found string) {
			r.within(dir, func() status { found = search(); return succeeded })
			return found
		}
	}
}

// peek returns what is left to read.
func (r *runner) peek(s *stream) string {
	switch {
	case s == nil:
		return ""
	case s.source != "":
		s.text, s.source = r.files.Text(s.source), ""
	case s.search != nil && r.eager:
		search := s.search
		s.search = nil
		s.text = search()
	}
	return s.text
}

// input reads all of standard input.
func (r *runner) input() string {
	text := r.peek(r.fds[0])
	if r.fds[0] != nil {
		r.fds[0].text, r.fds[0].search = "", nil
	}
	return text
}

// content is the text of a file operand.
func (r *runner) content(name string) string {
	switch {
	case r.substituted[name] != nil:
		return r.peek(r.substituted[name])
	case name == "-" || name == "/dev/stdin":
		return r.input()
	case name == "/dev/null":
		return ""
	}
	return r.files.Text(r.path(name))
}

func (r *runner) redirect(redirect *syntax.Redirect) {
	fd, opened := 0, (*stream)(nil)
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		opened = &stream{text: r.hereDocument(redirect)}
	case syntax.WordHdoc:
		opened = &stream{text: r.literal(redirect.Word) + "\n"}
	case syntax.RdrIn, syntax.RdrInOut:
		opened = r.openInput(r.fileName(redirect.Word))
	case syntax.DplIn:
		opened, _ = r.descriptor(r.literal(redirect.Word))
	case syntax.DplOut:
		name, ok := r.fileName(redirect.Word), false
		if opened, ok = r.descriptor(name); !ok {
			opened = r.openOutput(name, false)
		}
		fd = 1
	case syntax.RdrAll, syntax.AppAll:
		fd, opened = 1, r.openOutput(r.fileName(redirect.Word), redirect.Op == syntax.AppAll)
		r.fds[2] = opened
	default:
		fd, opened = 1, r.openOutput(r.fileName(redirect.Word), redirect.Op == syntax.AppOut)
	}
	if redirect.N != nil {
		var err error
		if fd, err = strconv.Atoi(redirect.N.Value); err != nil || fd >= len(r.fds) {
			if opened != nil && opened.target != "" {
				r.write(opened, unknown)
			}
			return
		}
	}
	r.fds[fd] = opened
}

func (r *runner) fileName(word *syntax.Word) string {
	if names := r.fields(word); len(names) == 1 {
		return names[0]
	}
	return unknown
}

// descriptor reads the 2 of >&2, or the - that closes.
func (r *runner) descriptor(name string) (*stream, bool) {
	fd, err := strconv.Atoi(strings.TrimSuffix(name, "-"))
	if err != nil || fd < 0 || fd >= len(r.fds) {
		return nil, err == nil || name == "-"
	}
	return r.fds[fd], true
}

func (r *runner) openInput(name string) *stream {
	if pipe := r.substituted[name]; pipe != nil {
		return pipe
	}
	if path := r.path(name); path != "" {
		r.files.NoteRead(path)
		return &stream{source: path}
	}
	return &stream{text: r.content(name)}
}

func (r *runner) openOutput(name string, appends bool) *stream {
	path := r.path(name)
	switch {
	case name == "/dev/stdout":
		return r.fds[1]
	case name == "/dev/stderr":
		return r.fds[2]
	case path == "":
		r.lostOutput = r.lostOutput || !r.skipped && !strings.HasPrefix(name, "/dev/")
		return nil
	case appends:
		r.files.Append(path, "")
	default:
		r.files.Write(path, "")
		r.overwritten[path] = true
	}
	return &stream{target: path}
}

func (r *runner) hereDocument(redirect *syntax.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	delimiter := redirect.Word.Lit()
	quoted := delimiter == "" || strings.Contains(delimiter, `\`)
	var body strings.Builder
	for i, part := range redirect.Hdoc.Parts {
		lit, ok := part.(*syntax.Lit)
		if !ok {
			body.WriteString(strings.Join(r.substitute(part), " "))
			continue
		}
		text := lit.Value
		if redirect.Op == syntax.DashHdoc {
			text = stripTabs(text, i == 0)
		}
		if !quoted {
			text = unquote(text, "$`\\")
		}
		body.WriteString(text)
	}
	return r.counted(body.String())
}

func stripTabs(text string, startsLine bool) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if startsLine {
			line = strings.TrimLeft(line, "\t")
		}
		out.WriteString(line)
		startsLine = true
	}
	return out.String()
}

// capture runs the statements of a substitution.
func (r *runner) capture(stmts []*syntax.Stmt) *stream {
	out := &stream{}
	r.isolated(func() status {
		r.fds[1] = out
		if len(stmts) != 1 || stmts[0].Cmd != nil || len(stmts[0].Redirs) != 1 || !r.enter() {
			return r.list(stmts)
		}
		defer r.leave()
		r.redirect(stmts[0].Redirs[0]) // $(< file)
		r.print(r.input())
		return succeeded
	})
	return out
}

func (r *runner) processSubstitution(p *syntax.ProcSubst) string {
	if p.Op == syntax.CmdOut {
		r.piped(&syntax.Stmt{Cmd: &syntax.Block{Stmts: p.Stmts}}, &stream{text: unknown}, nil)
		return "/dev/null"
	}
	out := r.capture(p.Stmts)
	if r.substituted == nil {
		r.substituted = map[string]*stream{}
	}
	name := "/dev/fd/" + strconv.Itoa(63+len(r.substituted))
	r.substituted[name] = out
	return name
}
