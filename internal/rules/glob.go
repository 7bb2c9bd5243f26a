package rules

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	maxAlternatives = 256 // that the braces of one glob may stand for
	wildcards       = `*?[\`
)

// glob is one line of a .gitignore file, with its braces expanded.
type glob struct {
	pattern    string // for doublestar; "**" covers everything
	negated    bool
	fromHome   bool
	floating   bool // pattern is for one name, at any depth
	onlyFolder bool
}

// globs is a list in which the last glob that covers a path decides.
type globs []glob

// parseGlobs reads globs that are known to be valid.
func parseGlobs(texts []string, anyCase bool) globs {
	var all globs
	for _, text := range texts {
		if anyCase {
			text = strings.ToLower(text)
		}
		parsed, _ := parseGlob(text)
		all = append(all, parsed...)
	}
	return all
}

func parseGlob(text string) (globs, error) {
	text, negated := strings.CutPrefix(strings.TrimSpace(text), "!")
	if text == "" || !doublestar.ValidatePattern(text) {
		return nil, errors.New(`it is not a glob; close each [ and {, or put \ before one that is part of a name`)
	}
	alternatives := expandBraces(nil, text)
	if len(alternatives) > maxAlternatives {
		return nil, fmt.Errorf("its braces stand for more than %d globs; use a wildcard", maxAlternatives)
	}
	var parsed globs
	for _, alternative := range alternatives {
		parsed = append(parsed, newGlob(alternative, negated))
		if strings.Contains(alternative, "[") && !strings.Contains(alternative, `\`) { // app/[id]/page.tsx means itself too
			parsed = append(parsed, newGlob(strings.ReplaceAll(alternative, "[", `\[`), negated))
		}
	}
	return parsed, nil
}

func newGlob(text string, negated bool) glob {
	g := glob{negated: negated, fromHome: strings.HasPrefix(text, "~/"), onlyFolder: strings.HasSuffix(text, "/")}
	g.floating = !g.fromHome && !strings.Contains(strings.TrimRight(text, "/"), "/")
	if g.fromHome {
		text = text[1:]
	}
	text = path.Clean("/" + text)
	if g.onlyFolder && strings.HasSuffix(text, "/**") { // a/**/ is the folders in a, and not its files
		text += "/*"
	}
	if strings.HasSuffix(text, "/*") && !negated && !g.onlyFolder { // whatever it matches covers all below
		text, g.onlyFolder = strings.TrimSuffix(text, "/*"), true
	}
	for strings.HasSuffix(text, "/**") {
		text, g.onlyFolder = strings.TrimSuffix(text, "/**"), true
	}
	g.pattern = strings.TrimPrefix(text, "/")
	if name, ok := strings.CutPrefix(g.pattern, "**/"); ok && !strings.Contains(name, "/") {
		g.pattern, g.floating = name, true
	}
	if g.pattern == "" {
		g.pattern = "**"
	}
	return g
}

// Alternatives returns the globs that the braces of a valid one stand for.
func Alternatives(glob string) []string { return expandBraces(nil, glob) }

// expandBraces stops soon after maxAlternatives.
func expandBraces(out []string, text string) []string {
	var cuts []int // the first opening brace and the commas directly inside it
	for i, depth := 0, 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '{':
			if depth++; depth == 1 {
				cuts = append(cuts, i)
			}
		case c == ',' && depth == 1:
			cuts = append(cuts, i)
		case c == '}' && depth > 1:
			depth--
		case c == '}' && depth == 1:
			cuts = append(cuts, i)
			for n := 1; n < len(cuts) && len(out) <= maxAlternatives; n++ {
				out = expandBraces(out, text[:cuts[0]]+text[cuts[n-1]+1:cuts[n]]+text[i+1:])
			}
			return out
		}
	}
	return append(out, text)
}

// covers reports whether the glob matches the place or a folder above it.
func (g glob) covers(p place) bool {
	name := p.from(g)
	if name == "" || g.pattern == "**" {
		return name != ""
	}
	for isFolder := p.isFolder; name != "."; isFolder = true {
		slash := strings.LastIndexByte(name, '/')
		part := name
		if g.floating {
			part = name[slash+1:]
		}
		if (isFolder || !g.onlyFolder) && doublestar.MatchUnvalidated(g.pattern, part) {
			return true
		}
		if slash < 0 {
			break
		}
		name = name[:slash]
	}
	return false
}

// cover takes a list that starts with a negation to start from everything.
func (list globs) cover(p place) bool {
	for _, g := range slices.Backward(list) {
		if g.covers(p) {
			return !g.negated
		}
	}
	return len(list) > 0 && p.fromRoot != "" && !slices.ContainsFunc(list, func(g glob) bool { return !g.negated })
}

// nameKindOf reports whether a glob picks the file out by its own name or ending, as *.md does and docs/** does not.
func (list globs) nameKindOf(p place) bool {
	return slices.ContainsFunc(list, func(g glob) bool {
		last := path.Base(g.pattern)
		return !g.negated && !g.onlyFolder && strings.Trim(last, "*.?") != "" && g.covers(p) &&
			doublestar.MatchUnvalidated(last, path.Base(p.from(g)))
	})
}

// base returns the leading part of the glob that holds no wildcard, or ".".
func (g glob) base() string {
	if g.floating {
		return "."
	}
	if wild := strings.IndexAny(g.pattern, wildcards); wild >= 0 {
		return path.Dir(g.pattern[:wild] + "x")
	}
	return g.pattern
}

// literal returns, in lower case, the longest text that is in every path which the glob covers.
func (g glob) literal() string {
	longest, text := "", g.pattern
	if set := strings.IndexAny(text, `[\`); set >= 0 {
		text = text[:set]
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '*' || r == '?' || r == '/' }) {
		if len(part) >= len(longest) {
			longest = part
		}
	}
	return strings.ToLower(longest)
}
