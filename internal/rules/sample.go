package rules

import (
	"path"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/source"
)

// Reaches returns a test of whether the rule's paths and except take in a file, given by its absolute path.
func (r Rule) Reaches(scope Scope) func(file string) bool {
	c := newChecker(action.Action{}, scope)
	within := c.reachOf(&r)
	return func(file string) bool { return within.holds(c.place(file, false)) }
}

// SamplePaths makes up files that fit the rule's paths, from the root or from ~. Where a glob leaves the kind of file
// open, there is one for each of the endings.
func (r Rule) SamplePaths(endings []string) (samples []string) {
	all := parseGlobs(r.Paths, false)
	if len(all) == 0 || onlyNegations(r.Paths) {
		all = globs{{pattern: "**", onlyFolder: true}}
	}
	for _, g := range all {
		name := g.sample()
		switch {
		case g.negated:
		case !g.onlyFolder && (path.Ext(name) != "" || source.NewFile(name, "").Language.IsProgram()):
			samples = append(samples, name)
		default:
			for _, ending := range endings {
				samples = append(samples, path.Join(name, "example"+ending))
			}
		}
	}
	return samples
}

func (g glob) sample() string {
	var name strings.Builder
	if g.fromHome {
		name.WriteString("~/")
	}
	pattern := strings.TrimSuffix(strings.ReplaceAll(g.pattern+"/", "**/", ""), "/")
	for i := 0; i < len(pattern); i++ {
		switch c, size := pattern[i], strings.IndexByte(pattern[i:], ']'); {
		case c == '*':
			name.WriteString("example")
		case c == '?':
			name.WriteByte('x')
		case c == '\\' && i+1 < len(pattern):
			i++
			name.WriteByte(pattern[i])
		case c == '[' && size > 1:
			name.WriteByte(pattern[i+1]) // for a negated class this is ! or ^, which fits it too
			i += size
		default:
			name.WriteByte(c)
		}
	}
	return name.String()
}
