package compare

import (
	"path"
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

// Two names stand in for a wildcard, so that a narrower glob does not match both by chance.
const (
	filler      = "any"
	otherFiller = "Z9"
	// maxPlaces bounds the paths for one pattern.
	maxPlaces = 5000
	// maxStarts bounds the paths from which the exceptions of the same rules are looked for.
	maxStarts = 4
)

// places is the paths at which to try a pattern: those that its rule's globs stand for, and then those among them that
// a new rule may leave out. They are from the root, or start with ~/.
type places struct {
	scope   rules.Scope
	own     []string // of the old rule's globs
	current string
	queue   []string
	seen    map[string]bool
	crossed map[string]bool // globs
	started map[string]bool // paths
	starts  map[string]int  // by the exceptions of the rules that stopped a call
}

func newPlaces(r rules.Rule, k key, scope rules.Scope) *places {
	p := &places{scope: scope, seen: map[string]bool{}, crossed: map[string]bool{}, started: map[string]bool{}, starts: map[string]int{}}
	globs := r.Paths
	if k.isGlobs {
		globs = *k.of(&r)
	}
	if !slices.ContainsFunc(globs, func(glob string) bool { return !isNegated(glob) }) || k.isCommand {
		globs = append(slices.Clone(globs), "/")
	}
	for _, glob := range slices.Concat(globs, negated(r.Except)) {
		p.own = append(p.own, samples(glob)...)
	}
	if k.isCommand {
		p.add(".")
	}
	p.add(p.own...)
	for _, name := range p.own {
		if k.isCommand {
			p.add(path.Dir(name))
		}
	}
	if k.isGlobs {
		p.cross(r.Paths)
	}
	p.cross(negated(r.Except))
	return p
}

func isNegated(glob string) bool { return strings.HasPrefix(strings.TrimSpace(glob), "!") }

func negated(globs []string) []string {
	return slices.DeleteFunc(slices.Clone(globs), func(glob string) bool { return !isNegated(glob) })
}

func (p *places) add(names ...string) {
	for _, name := range names {
		if !p.seen[name] && len(p.seen) < maxPlaces {
			p.seen[name], p.queue = true, append(p.queue, name)
		}
	}
}

func (p *places) next() (string, bool) {
	if len(p.queue) == 0 {
		return "", false
	}
	p.current, p.queue = p.queue[0], p.queue[1:]
	return p.scope.Absolute(p.current), true
}

// tryExceptionsOf looks for a way past the new rules that stop a call at the current path. It also starts from that
// path, which may be past another rule already.
func (p *places) tryExceptionsOf(found []rules.Violation) {
	var globs []string
	for _, violation := range found {
		r := &violation.Rule
		globs = slices.Concat(globs, r.Except, negated(r.Paths), negated(r.ForbidWrite), negated(r.ForbidRead))
	}
	p.cross(globs)
	if key := strings.Join(globs, "\n"); p.starts[key] < maxStarts && !p.started[p.current] {
		p.starts[key]++
		p.started[p.current] = true
		for _, glob := range globs {
			for _, other := range samples(glob) {
				p.add(blends(p.current, other)...)
			}
		}
	}
}

// cross adds paths that may match both one of the rule's own globs and one of these.
func (p *places) cross(globs []string) {
	for _, glob := range globs {
		if p.crossed[glob] {
			continue
		}
		p.crossed[glob] = true
		others := samples(glob)
		p.add(others...)
		for _, own := range p.own {
			for _, other := range others {
				if len(p.seen) < maxPlaces {
					p.add(blends(own, other)...)
				}
			}
		}
	}
}

// blends puts the folders of each path above the other, and above the names that the two can make together.
func blends(a, b string) []string {
	dirA, nameA, dirB, nameB := path.Dir(a), path.Base(a), path.Dir(b), path.Base(b)
	names := []string{
		nameA, nameB,
		strings.Replace(nameA, filler, strings.TrimSuffix(nameB, path.Ext(nameB)), 1),
		strings.Replace(nameB, filler, strings.TrimSuffix(nameA, path.Ext(nameA)), 1),
	}
	var all []string
	for _, dir := range []string{dirA, dirB, path.Join(dirA, dirB), path.Join(dirB, dirA)} {
		for _, name := range names {
			all = append(all, path.Join(dir, name))
		}
	}
	return all
}

// samples returns paths that a glob covers: what it names as a file and as a folder, at the top and deeper down.
func samples(glob string) (all []string) {
	for _, text := range rules.Alternatives(strings.TrimPrefix(strings.TrimSpace(glob), "!")) {
		isFolder := strings.HasSuffix(text, "/") || strings.HasSuffix(text, "**")
		if !strings.Contains(strings.TrimRight(text, "/"), "/") && strings.Trim(text, "/") != "" {
			text = "**/" + text
		}
		for _, name := range []string{filled(text, "", filler), filled(text, filler+"/"+otherFiller, otherFiller)} {
			if !isFolder {
				all = append(all, name)
			}
			if isFolder || path.Ext(name) == "" || path.Ext(name) == path.Base(name) {
				all = append(all, path.Join(name, filler+".js"), path.Join(name, otherFiller, filler+".zig"), path.Join(name, filler+".md"))
			}
		}
	}
	return all
}

// filled puts folders in place of each **, and a name in place of each *.
func filled(glob, folders, name string) string {
	parts := strings.Split(glob, "/")
	for i, part := range parts {
		if parts[i] = folders; part != "**" {
			parts[i] = filledName(part, name)
		}
	}
	return path.Join(append([]string{"."}, parts...)...)
}

func filledName(pattern, name string) string {
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch end := i + strings.IndexByte(pattern[i:], ']'); {
		case pattern[i] == '\\' && i+1 < len(pattern):
			i++
			out.WriteByte(pattern[i])
		case pattern[i] == '*':
			out.WriteString(name)
		case pattern[i] == '?':
			out.WriteByte(name[0])
		case pattern[i] == '[' && end > i+1:
			out.WriteByte(memberOf(pattern[i+1:end], name))
			i = end
		default:
			out.WriteByte(pattern[i])
		}
	}
	return out.String()
}

func memberOf(class, name string) byte {
	switch {
	case class[0] == '!' || class[0] == '^':
		return name[0]
	case name == filler:
		return class[0]
	}
	return class[len(class)-1]
}
