package patch

import (
	"fmt"
	"strings"

	"worldmodel/internal/action"
)

// MaxSize bounds the text of a patch, in bytes.
const MaxSize = 4 << 20

func tooLarge() error { return fmt.Errorf("%w of %d bytes in one patch", action.ErrLimit, MaxSize) }

// ParseCodex reads the format of Codex's apply_patch. Codex applies nothing of a patch that does not parse.
func ParseCodex(text string) ([]Section, error) {
	if len(text) > MaxSize {
		return codexPaths(text), tooLarge()
	}
	var sections []Section
	begun := false
	for raw := range strings.Lines(text) {
		raw = exact(raw)
		marker := strings.TrimSpace(raw)
		if !begun { // what comes first may open a here-document
			begun = marker == "*** Begin Patch"
			continue
		}
		if quotesMarker(sections, raw, marker) {
			marker = ""
		}
		if marker == "*** End Patch" {
			return sections, nil
		}
		if section, ok := codexHeader(marker); ok {
			sections = append(sections, section)
		} else if len(sections) > 0 && !sections[len(sections)-1].takeCodexLine(raw) {
			return nil, fmt.Errorf("the patch %w at %.40q", action.ErrSyntax, raw)
		}
	}
	if len(sections) > 0 && strings.HasSuffix(strings.TrimSpace(text), "*** End Patch") {
		return sections, nil
	}
	return nil, fmt.Errorf("the patch %w: it lacks its first or last line", action.ErrSyntax)
}

// quotesMarker reports whether a line that looks like a marker is a hunk's context, as in a file about patches.
func quotesMarker(sections []Section, raw, marker string) bool {
	return len(sections) > 0 && sections[len(sections)-1].op == update && len(sections[len(sections)-1].hunks) > 0 &&
		strings.HasPrefix(raw, " ") && strings.HasPrefix(marker, "*** ")
}

// codexPaths reads only which files a patch changes.
func codexPaths(text string) []Section {
	var sections []Section
	for raw := range strings.Lines(text) {
		if section, ok := codexHeader(trimRight(raw)); ok && len(sections) < 1000 {
			if section.op != remove {
				section.op = binary
			}
			sections = append(sections, section)
		}
	}
	return sections
}

func codexHeader(marker string) (Section, bool) {
	for op, prefix := range [...]string{update: "*** Update File: ", add: "*** Add File: ", remove: "*** Delete File: "} {
		if path, ok := strings.CutPrefix(marker, prefix); ok {
			return Section{Path: strings.TrimSpace(path), op: operation(op)}, true
		}
	}
	return Section{}, false
}

func (s *Section) takeCodexLine(raw string) bool {
	marker := strings.TrimSpace(raw)
	if s.op != update {
		if s.op == add && strings.HasPrefix(raw, "+") {
			s.addLine('+', raw[1:])
			return true
		}
		return marker == "" || marker == "*** End of File"
	}
	target, moves := strings.CutPrefix(marker, "*** Move to: ")
	switch {
	case moves && len(s.hunks) == 0:
		s.MoveTo = strings.TrimSpace(target)
	case marker == "*** End of File":
		s.lastHunk().atEnd = true
	case strings.HasPrefix(raw, "@@"):
		if len(s.lastHunk().lines) > 0 {
			s.hunks = append(s.hunks, hunk{})
		}
		if anchor := strings.TrimSpace(raw[2:]); anchor != "" {
			s.lastHunk().anchors = append(s.lastHunk().anchors, anchor)
		}
	case raw == "":
		if len(s.hunks) > 0 {
			s.addLine(' ', "")
		}
	case raw[0] == ' ' || raw[0] == '+' || raw[0] == '-':
		s.addLine(raw[0], raw[1:])
	default:
		return false
	}
	return true
}

func (s *Section) lastHunk() *hunk {
	if len(s.hunks) == 0 {
		s.hunks = append(s.hunks, hunk{})
	}
	return &s.hunks[len(s.hunks)-1]
}

func (s *Section) addLine(mark byte, text string) {
	h := s.lastHunk()
	h.lines = append(h.lines, line{mark, text})
}
