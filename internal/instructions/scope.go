package instructions

import (
	"path/filepath"
	"strings"

	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
)

// scope is what an instruction file governs.
type scope struct {
	root   string
	folder string   // from the root, with slashes; "" for the root
	globs  []string // from the folder; none for all of it
}

// confine returns a rule, whose globs are from the folder, with globs from the root that keep it in the scope.
// Its commands become a rule of their own if the globs for files would not confine them.
func (s scope) confine(r rules.Rule) []rules.Rule {
	namesFiles := len(r.ForbidWrite)+len(r.ForbidRead) > 0
	matchesText := len(r.Forbid)+len(r.ForbidRegex)+len(r.ForbidImport)+len(r.Require) > 0
	matchesCommands := len(r.ForbidCommand)+len(r.Before) > 0
	if s.folder != "" && matchesCommands && (namesFiles || matchesText) {
		commands := r
		commands.Forbid, commands.ForbidRegex, commands.ForbidImport, commands.Require = nil, nil, nil, nil
		commands.ForbidWrite, commands.ForbidRead, commands.Only = nil, nil, ""
		r.ForbidCommand, r.Containing, r.UnlessVia, r.Before, r.RunFirst = nil, nil, nil, nil, nil
		return append(s.confine(r), s.confine(commands)...)
	}
	// A sentence that names a file means that file, whichever files made the harness load the sentence.
	if len(r.Paths) == 0 && (!namesFiles || matchesText) {
		if r.Paths = s.globs; len(r.Paths) == 0 && s.folder != "" {
			r.Paths = []string{"/"}
		}
	}
	for _, globs := range []*[]string{&r.Paths, &r.Except, &r.ForbidWrite, &r.ForbidRead} {
		*globs = s.fromRoot(*globs)
	}
	return []rules.Rule{r}
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, "}", `\}`, "!", `\!`)

func (s scope) fromRoot(globs []string) []string {
	if s.folder == "" {
		return globs
	}
	var rooted []string
	for _, glob := range globs {
		name, negated := strings.CutPrefix(glob, "!")
		name = s.below(name)
		switch {
		case strings.HasPrefix(name, "~/"):
			continue
		case name == "/":
			name = "/" + globEscaper.Replace(s.folder) + "/"
		case strings.Contains(strings.TrimSuffix(name, "/"), "/"):
			name = globEscaper.Replace(s.folder) + "/" + strings.TrimPrefix(strings.TrimPrefix(name, "./"), "/")
		default:
			name = globEscaper.Replace(s.folder) + "/**/" + name
		}
		if negated {
			name = "!" + name
		}
		rooted = append(rooted, name)
	}
	if len(rooted) == 0 {
		return globs
	}
	return rooted
}

// below returns a path from the folder. Nested files often write theirs from the root.
func (s scope) below(path string) string {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(path, "/"), s.folder+"/")
	if !ok || s.folder == "" || sysfile.Exists(filepath.Join(s.root, s.folder, s.folder)) {
		return path
	}
	return "/" + rest
}

func (s scope) exists(path string) (isDir, ok bool) {
	if path = strings.TrimPrefix(s.below(path), "/"); !filepath.IsLocal(path) {
		return false, false
	}
	path = filepath.Join(s.root, s.folder, path)
	return sysfile.IsDir(path), sysfile.Exists(path)
}
