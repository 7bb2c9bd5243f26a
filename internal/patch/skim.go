package patch

import (
	"iter"
	"strings"
)

// Skimmed is one file that a patch of Codex's names. A file that is moved comes twice, with its lines under the new name.
type Skimmed struct {
	Path           string
	IsNew, Deleted bool
	body           string
}

// SkimCodex reads a patch that has already run. It takes one that was cut short, which ParseCodex would refuse.
func SkimCodex(text string) iter.Seq[Skimmed] {
	return func(yield func(Skimmed) bool) {
		for section := range strings.SplitSeq(strings.TrimPrefix(text, "*** "), "\n*** ") {
			header, body, _ := strings.Cut(section, "\n")
			switch verb, path, _ := strings.Cut(header, ": "); verb {
			case "Add File", "Update File", "Delete File", "Move to":
				if !yield(Skimmed{strings.TrimSpace(path), verb == "Add File", verb == "Delete File", body}) {
					return
				}
			}
		}
	}
}

// Lines returns those that are taken away and those that are put in, without their context.
func (s Skimmed) Lines() (removed, added string) {
	var minus, plus strings.Builder
	for line := range strings.Lines(s.body) {
		switch line[0] {
		case '-':
			minus.WriteString(line[1:])
		case '+':
			plus.WriteString(line[1:])
		}
	}
	return minus.String(), plus.String()
}
