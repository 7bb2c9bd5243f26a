package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"worldmodel/internal/action"
)

// Scope says where globs are matched from.
type Scope struct {
	Root string // the project's root, or "" outside a project
	Home string // the user's home folder, for globs that start with ~/
}

// Check returns the rules that the action breaks, strongest first.
func (s *Set) Check(a action.Action, scope Scope) []Violation {
	var found []Violation
	for i := range s.Len() {
		r := s.Rule(i)
		for _, c := range a.Changes {
			rel, _ := filepath.Rel(scope.Root, c.Path)
			if covers(r.ForbidWrite, rel) {
				found = append(found, Violation{Rule: r, Path: rel, What: "changes this file"})
			}
			for _, text := range r.Forbid {
				if (len(r.Paths) == 0 || covers(r.Paths, rel)) && !covers(r.Except, rel) && strings.Count(c.After, text) > strings.Count(c.Before, text) {
					found = append(found, Violation{Rule: r, Path: rel, What: "adds `" + text + "`"})
				}
			}
		}
		for _, path := range a.Reads {
			if rel, _ := filepath.Rel(scope.Root, path); covers(r.ForbidRead, rel) {
				found = append(found, Violation{Rule: r, Path: rel, What: "reads this file"})
			}
		}
		for _, c := range a.Commands {
			for _, text := range r.ForbidCommand {
				words := strings.Fields(text)
				if len(c.Args) > 0 && c.Args[0] == words[0] && !slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(c.Args, w) }) {
					found = append(found, Violation{Rule: r, What: "runs `" + text + "`"})
				}
			}
		}
	}
	return found
}

func covers(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated("**/"+glob, path) })
}
