package lookup

import (
	"fmt"
	"strings"

	"worldmodel/internal/moment"
	"worldmodel/internal/plural"
	"worldmodel/internal/terminal"
)

func (a Answer) String() string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, terminal.Line(fmt.Sprintf(format, args...))) }
	switch {
	case len(a.Symbols) == 0:
		add("No symbol has such a name.")
	case a.Symbols[0].Match == Misspelt || a.Symbols[0].Match == Sibling:
		add("No symbol has that name. The nearest:")
	}
	for _, s := range a.Symbols {
		add("%s:%d  %s %s%s", place(s.Project, s.Path), s.Line, s.Kind, s.Qualified(), s.fate())
		if s.Signature != "" && s.Signature != s.Name {
			add("    %s", s.Signature)
		}
	}
	if a.Omitted > 0 {
		add("%d more; raise --limit or narrow with --kind.", a.Omitted)
	}
	if a.References != nil {
		add("")
		add("Used in %s.", plural.Count(len(a.References)+a.ReferencesOmitted, "file"))
	}
	for _, r := range a.References {
		add("%s:%s", place(r.Project, r.Path), strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Lines), "[]"), " ", ", "))
	}
	if a.ReferencesOmitted > 0 {
		add("%d more; raise --limit.", a.ReferencesOmitted)
	}
	for _, note := range a.Notes {
		add("Note: %s.", note)
	}
	return strings.Join(lines, "\n")
}

func place(project, file string) string {
	if project == "" {
		return file
	}
	return "[" + project + "] " + file
}

func (s Symbol) fate() string {
	switch {
	case s.Gone == nil:
		return ""
	case s.Branch == "HEAD":
		return "  (not here; left behind on a detached HEAD)"
	case s.Branch != "":
		return "  (not here; last seen on branch " + s.Branch + ")"
	case s.Gone.Commit != "":
		return fmt.Sprintf("  (gone since %s, at commit %.7s)", moment.Minute(s.Gone.At), s.Gone.Commit)
	}
	return "  (gone since " + moment.Minute(s.Gone.At) + ")"
}
