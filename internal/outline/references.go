package outline

import (
	"slices"
	"strings"

	"worldmodel/internal/source"
	"worldmodel/internal/syntax"
)

// local is a name that means something of its own within one function.
type local struct {
	body int
	name string
}

func (f *findings) referencesIn(bodies []syntax.Capture) (references []Reference) {
	bodyAt := func(offset int) int {
		i, _ := slices.BinarySearchFunc(bodies, offset+1, func(body syntax.Capture, end int) int { return body.End - end })
		if i < len(bodies) && bodies[i].Start <= offset {
			return i
		}
		return -1
	}
	locals := map[local]bool{}
	for _, c := range f.locals {
		if body := bodyAt(c.Start); body >= 0 {
			locals[local{body, f.of(c)}] = true
		} else {
			f.named[c.Start] = true
		}
	}
	places := map[[2]string]int{}
	for _, c := range f.references {
		name, from, body := f.of(c), f.qualifier(c.Start), bodyAt(c.Start)
		if f.named[c.Start] || name == "" || name == "_" || len(name) > maxName || from == "" && locals[local{body, name}] {
			continue
		}
		if locals[local{body, from}] {
			from = Unknown
		}
		at, known := places[[2]string{name, from}]
		if !known {
			at, places[[2]string{name, from}] = len(references), len(references)
			references = append(references, Reference{Name: compact(name), From: from})
		}
		if r := &references[at]; len(r.Lines) < maxLines && !slices.Contains(r.Lines, c.Line) {
			r.Lines = append(r.Lines, c.Line)
		}
	}
	return references
}

// qualifier returns what stands before the dot of the name at an offset.
func (f *findings) qualifier(offset int) string {
	before := f.text[:offset]
	for _, dot := range [...]string{".", "::", "->"} {
		if rest, found := strings.CutSuffix(before, dot); found && !strings.HasSuffix(rest, ".") {
			start := source.WordStart(rest, len(rest))
			if start == len(rest) || len(rest)-start > maxName || dot != "::" && strings.HasSuffix(rest[:start], ".") && !strings.HasSuffix(rest[:start], "..") {
				return Unknown
			}
			return rest[start:]
		}
	}
	// Go breaks a chain of calls after the dot.
	if rest := strings.TrimRight(before, "\t"); strings.HasSuffix(rest, ").\n") {
		return Unknown
	}
	return ""
}
