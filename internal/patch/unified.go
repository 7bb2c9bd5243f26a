package patch

import (
	"strconv"
	"strings"
)

// ParseUnified reads a unified diff, git's extensions included, and skips whatever else the text holds, as patch does.
// Paths keep their a/ and b/. The counts in hunk headers are not trusted, since models often get them wrong.
func ParseUnified(text string, reverse bool) []Section {
	d := diffReader{reverse: reverse}
	for text != "" {
		var raw string
		raw, text, _ = strings.Cut(text, "\n")
		if raw = exact(raw); d.opensFile(raw, text) {
			var next string
			next, text, _ = strings.Cut(text, "\n")
			d.fileHeader(diffPath(raw[4:]), diffPath(next[4:]))
		} else if !d.hunkLine(raw) {
			d.otherLine(raw)
		}
	}
	return d.sections
}

type diffReader struct {
	sections  []Section
	reverse   bool
	renamedTo string // the second path of the last git header
	inHunk    bool
	due       int  // lines of the old and the new side that the hunk's header still promises
	fromGit   bool // the last section was opened by git's own header, and has had no other
}

func (d *diffReader) last() *Section { return &d.sections[len(d.sections)-1] }

// opensFile tells a file's header from a hunk's lines that replace "-- a" with "++ b".
func (d *diffReader) opensFile(raw, rest string) bool {
	if !strings.HasPrefix(raw, "--- ") || !strings.HasPrefix(rest, "+++ ") {
		return false
	}
	_, rest, _ = strings.Cut(rest, "\n")
	return !d.inHunk || d.due < 2 || strings.HasPrefix(rest, "@@")
}

func diffPath(field string) string {
	field, _, _ = strings.Cut(exact(field), "\t")
	if unquoted, err := strconv.Unquote(field); err == nil {
		return unquoted
	}
	return strings.TrimSpace(field)
}

func (d *diffReader) fileHeader(from, to string) {
	if !d.fromGit {
		d.sections = append(d.sections, Section{})
	}
	if d.fromGit, d.inHunk = false, false; d.reverse {
		from, to = to, from
	}
	switch s := d.last(); {
	case from == "/dev/null":
		s.Path, s.op = to, add
	case to == "/dev/null":
		s.Path, s.op = from, remove
	case s.MoveTo == "":
		s.Path = to
	}
}

func (d *diffReader) hunkLine(raw string) bool {
	if !d.inHunk || raw == "" && d.due <= 0 || raw == "-- " && d.due <= 0 {
		return false
	}
	if raw == "" {
		raw = " "
	}
	h, mark := d.last().lastHunk(), raw[0]
	switch {
	case mark == '\\':
		h.unended = h.unended || len(h.lines) > 0 && h.lines[len(h.lines)-1].mark != '-'
		return true
	case mark == ' ':
		d.due--
	case mark != '+' && mark != '-':
		return false
	case d.reverse:
		mark = '+' + '-' - mark
	}
	d.due--
	h.lines = append(h.lines, line{mark, raw[1:]})
	return true
}

func (d *diffReader) otherLine(raw string) {
	d.inHunk = false
	if paths, ok := strings.CutPrefix(raw, "diff --git "); ok {
		from, to, _ := strings.Cut(paths, " b/")
		if to = "b/" + to; d.reverse {
			from, to = to, from
		}
		d.sections, d.fromGit, d.renamedTo = append(d.sections, Section{Path: from}), true, to
		return
	}
	switch {
	case len(d.sections) == 0:
	case strings.HasPrefix(raw, "@@"):
		d.hunkHeader(raw)
	case !d.fromGit:
	case strings.HasPrefix(raw, "rename to "):
		d.last().MoveTo = d.renamedTo
	case strings.HasPrefix(raw, "new file mode") || strings.HasPrefix(raw, "deleted file mode"):
		if d.last().op = remove; strings.HasPrefix(raw, "new") != d.reverse {
			d.last().op = add
		}
	case raw == "GIT binary patch" && d.last().op != remove:
		d.last().op = binary
	}
}

func (d *diffReader) hunkHeader(raw string) {
	h := hunk{placed: true, start: -1}
	d.inHunk, d.due = true, 0
	if fields := strings.SplitN(raw, " ", 4); len(fields) == 4 {
		start, count := lineRange(fields[1])
		otherStart, otherCount := lineRange(fields[2])
		if d.due = count + otherCount; d.reverse {
			start, count = otherStart, otherCount
		}
		if h.start = start; count > 0 {
			h.start--
		}
	}
	d.last().hunks = append(d.last().hunks, h)
}

// lineRange reads -12,3 or +12.
func lineRange(field string) (start, count int) {
	first, length, given := strings.Cut(strings.TrimLeft(field, "+-"), ",")
	start, _ = strconv.Atoi(first) // a bad number gives a place that does not match
	if count = 1; given {
		count, _ = strconv.Atoi(length)
	}
	return start, count
}
