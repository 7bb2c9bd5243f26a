package shell

import (
	"path"
	"strings"

	"worldmodel/internal/overlay"
)

// In a pattern, a backslash makes the next character plain.

func unescapePattern(pattern string) string { return unquote(pattern, allCharacters+`\`) }

func hasWildcard(pattern string) bool {
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			return strings.Contains(pattern[i:], "]") || strings.ContainsAny(pattern[i:], "*?")
		}
	}
	return false
}

// matches is the shell's matching of strings, in which * matches a slash too.
func (r *runner) matches(pattern, text string) bool {
	if !r.files.Spend(1 + (1+len(pattern))*(1+len(text))/16) {
		return false
	}
	hide := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	ok, _ := path.Match(hide(strings.ReplaceAll(pattern, "[!", "[^")), hide(text)) // a bad pattern matches nothing
	return ok
}

// glob returns the files that a pattern matches, or else the pattern's own text.
func (r *runner) glob(pattern string) []string {
	if !hasWildcard(pattern) || !overlay.Known(pattern) || len(pattern) > overlay.MaxPathLength {
		return []string{unescapePattern(pattern)}
	}
	found := []string{""}
	for rest, more := pattern, true; more && len(found) > 0; {
		var element string
		element, rest, more = strings.Cut(rest, "/")
		if element == "**" && r.globstar {
			if found = r.withSubfolders(found); more {
				continue
			}
		}
		found = r.globStep(found, element, more)
		if len(found) > maxFields {
			r.exceedFields()
			return []string{unknown}
		}
	}
	if len(found) == 0 {
		return []string{unescapePattern(pattern)}
	}
	return found
}

func (r *runner) globStep(prefixes []string, element string, folder bool) []string {
	var found []string
	wild := hasWildcard(element)
	for _, prefix := range prefixes {
		names := []string{unescapePattern(element)}
		if wild {
			names = r.files.List(r.path(prefix + "."))
		}
		for _, name := range names {
			if wild && (name[0] == '.' && element[0] != '.' || !r.matches(element, name)) || !r.files.Spend(len(prefix)+256) {
				continue
			}
			switch {
			case folder && (!wild || r.files.Kind(r.path(prefix+name)) == overlay.Folder):
				found = append(found, prefix+name+"/")
			case !folder && (wild || r.files.Kind(r.path(prefix+name)) != overlay.Missing):
				found = append(found, prefix+name)
			}
		}
	}
	return found
}

func (r *runner) withSubfolders(prefixes []string) []string {
	for i := 0; i < len(prefixes) && len(prefixes) <= maxFields; i++ {
		for _, folder := range r.globStep(prefixes[i:i+1], "*", true) {
			if !r.files.IsLink(r.path(folder)) {
				prefixes = append(prefixes, folder)
			}
		}
	}
	return prefixes
}
