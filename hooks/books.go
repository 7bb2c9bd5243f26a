package hooks

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"worldmodel/internal/project"
	"worldmodel/internal/rulebook"
	"worldmodel/internal/rules"
)

// maxFolders bounds the folders in which one event looks for instruction files.
const maxFolders = 500

// rules returns the book of a place's root.
func (r *run) rules(at *place) *rulebook.Book { return r.book(at, "") }

// rulesFor returns the rules of the root, and of each folder with instruction files that holds something in the share.
func (r *run) rulesFor(s *share) []*rules.Set {
	dirs := r.orderedFolders(s)
	for _, change := range s.Changes {
		if change.Tree {
			dirs = append(dirs, change.Path)
		}
		dirs = append(dirs, filepath.Dir(change.Path))
	}
	for _, read := range s.Reads {
		dirs = append(dirs, filepath.Dir(read))
	}
	for _, command := range s.Commands {
		dirs = append(dirs, command.Dir)
	}
	return r.rulesIn(s.at, dirs)
}

func (r *run) rulesIn(at *place, dirs []string) []*rules.Set {
	sets := []*rules.Set{r.rules(at).Rules}
	seen := map[string]bool{}
	for _, dir := range dirs {
		way, inside := strings.CutPrefix(dir, at.Root+string(filepath.Separator))
		for ; inside && at.Root != "" && way != "." && !seen[way] && len(seen) < maxFolders; way = filepath.Dir(way) {
			seen[way] = true
			if set := r.book(at, filepath.ToSlash(way)).Rules; set.Len() > 0 {
				sets = append(sets, set)
			}
		}
	}
	return sets
}

func (r *run) book(at *place, folder string) *rulebook.Book {
	at = cmp.Or(at.twin, at)
	if book := at.books[folder]; book != nil {
		return book
	}
	book, err := rulebook.Shelf{
		Project: at.Project, Folder: folder, Env: r.Env,
		Store:   func() project.Store { return r.workingStore(at) },
		Compile: func() ([]byte, error) { return r.compile(at, folder) },
	}.Open(r.Now)
	switch {
	case errors.Is(err, rulebook.ErrRebuilt):
		r.storeTrouble(errors.New("it has damaged files"))
	case err != nil:
		r.fault(errors.New("changed rules could not be read: " + err.Error()))
	}
	r.ruleProblems(book.Problems)
	if at.books == nil {
		at.books = map[string]*rulebook.Book{}
	}
	at.books[folder] = &book
	return &book
}
