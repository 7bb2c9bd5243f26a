package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/moment"
	"worldmodel/internal/redact"
	"worldmodel/internal/terminal"
)

// Limits of an excerpt.
const (
	maxPassages = 500
	maxText     = 4 << 10 // bytes in one passage
)

// skipped stands for the speaker of a row that is not shown.
const skipped Speaker = "skipped"

// Excerpt is some lines of a transcript, fit to be shown: redacted, and without the harness's bookkeeping.
type Excerpt struct {
	Session  string    `json:"session"`
	Harness  string    `json:"harness"`
	Path     string    `json:"path"`
	Passages []Passage `json:"entries"`
	Next     int       `json:"next,omitempty"` // the line to go on from, if these gave too much or nothing
}

// Passage is one entry of a row.
type Passage struct {
	Line   int       `json:"line"`
	At     time.Time `json:"at,omitzero"`
	Who    Speaker   `json:"who"`
	Tool   string    `json:"tool,omitempty"`
	Failed bool      `json:"failed,omitempty"`
	Text   string    `json:"text"`
}

// Session returns the transcript whose id is, or alone begins with, prefix. Of several copies it returns the newest.
func (l *Library) Session(prefix string) (File, error) {
	var found []File
	for _, f := range slices.Backward(l.Files) {
		if strings.EqualFold(f.Session, prefix) {
			return f, nil
		}
		isCopy := slices.ContainsFunc(found, func(other File) bool { return other.Session == f.Session })
		if strings.HasPrefix(strings.ToLower(f.Session), strings.ToLower(prefix)) && !isCopy {
			found = append(found, f)
		}
	}
	switch len(found) {
	case 0:
		return File{}, fmt.Errorf("none of this project's %d transcripts has the id %.80q; its harness may have deleted it, "+
			"or it belongs to another project, which --project-dir names", len(l.Files), prefix)
	case 1:
		return found[0], nil
	}
	return File{}, fmt.Errorf("%d transcripts have an id that begins with %.80q, such as %.80q and %.80q; give more of it",
		len(found), prefix, found[0].Session, found[1].Session)
}

// Excerpt returns the lines from first to last, counted from 1.
func (l *Library) Excerpt(f File, first, last int) (Excerpt, error) {
	excerpt := Excerpt{Session: f.Session, Harness: f.Harness, Path: f.Path, Passages: []Passage{}}
	lines := 0
	for row, err := range f.Rows(Position{}) {
		if err != nil {
			return excerpt, err
		}
		// A hook knows only where the transcript stood, and bookkeeping can come before the prompt.
		isEmpty := len(excerpt.Passages) == 0
		if lines = row.Line(); lines < first || lines > last && isEmpty && len(row.Entries) == 0 {
			continue
		}
		if lines > last && !isEmpty {
			break
		} else if lines > last || len(excerpt.Passages) >= maxPassages {
			excerpt.Next = lines
			break
		}
		excerpt.Passages = append(excerpt.Passages, l.passages(row)...)
	}
	if lines < first {
		return excerpt, fmt.Errorf("the transcript ends at line %d; ask for an earlier line than %d", lines, first)
	}
	return excerpt, nil
}

func (l *Library) passages(row Row) (all []Passage) {
	if row.Fault != "" {
		why := map[Fault]string{Huge: "this row is too large", Cut: "this row is cut or damaged", Unknown: "this row is of an unknown type"}
		return []Passage{{Line: row.Line(), Who: skipped, Text: why[row.Fault]}}
	}
	if _, isOurs := l.Worktree(row.Dir); !isOurs && len(row.Entries) > 0 {
		return []Passage{{Line: row.Line(), Who: skipped, Text: "this row is from outside the project"}}
	}
	for _, entry := range row.Entries[:min(len(row.Entries), maxPassages)] {
		all = append(all, Passage{
			Line: row.Line(), At: row.At, Who: entry.Who, Tool: terminal.Flat(shown(entry.Tool), 80), Failed: entry.Failed,
			Text: shown(cmp.Or(described(entry.Call), entry.Text)),
		})
	}
	return all
}

func described(call action.Call) string {
	parts := []string{call.Path, call.Text}
	for _, edit := range call.Edits {
		parts = append(parts, "- "+strings.ReplaceAll(edit.Old, "\n", "\n- "), "+ "+strings.ReplaceAll(edit.New, "\n", "\n+ "))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// shown redacts before it cuts, so that no secret is cut in half and missed.
func shown(text string) string {
	if text = strings.TrimSpace(redact.Text(text)); len(text) > maxText {
		text = fmt.Sprintf("%s\n(%d more bytes)", text[:maxText], len(text)-maxText)
	}
	return strings.Clone(strings.ToValidUTF8(text, ""))
}

// String indents each text, so that none can pass for the next speaker's.
func (e Excerpt) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s conversation %s\n%s\n", e.Harness, terminal.Line(e.Session), terminal.Line(e.Path))
	for _, passage := range e.Passages {
		who := strings.TrimSpace(string(passage.Who) + " " + passage.Tool)
		if passage.Failed {
			who += " (failed)"
		}
		if passage.Who == User && !passage.At.IsZero() {
			who += ", " + moment.Minute(passage.At)
		}
		fmt.Fprintf(&out, "\n%d  %s", passage.Line, who)
		for line := range strings.Lines(passage.Text) {
			out.WriteString("\n    " + strings.TrimRight(line, "\r\n"))
		}
	}
	if len(e.Passages) == 0 {
		out.WriteString("\nThese lines hold only the harness's bookkeeping.")
	}
	if e.Next > 0 {
		fmt.Fprintf(&out, "\n\nThere is more: go on with --lines %d:", e.Next)
	}
	return out.String()
}
