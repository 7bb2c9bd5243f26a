package projects

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
)

const maxName = 100

// Join lists a project, or follows it to where it now is. One that was removed stays off.
// Mostly it reads two small files. What it cannot do now, the next call does.
func Join(env project.Env, p project.Project) {
	if p.Store == "" || env.Home() != "" && !sysfile.IsDir(env.Home()) {
		return
	}
	l, err := load(env)
	id := idOf(p.Store)
	if r := l.find(func(r *record) bool { return r.ID == id }); err != nil || r != nil && r.Is(p) && !r.IsMissing() {
		return
	}
	_, _ = change(env, func(l *list) (*record, error) { return l.place(p) })
}

// Follow is Join for a project that has been listed before, and otherwise does nothing.
func Follow(env project.Env, p project.Project) {
	if p.Store != "" && idOf(p.Store) != "" {
		Join(env, p)
	}
}

// Add lists a project, even one that was removed.
func Add(env project.Env, p project.Project) (Entry, error) {
	return change(env, func(l *list) (*record, error) {
		r, err := l.place(p)
		if err == nil {
			r.Name, r.Removed = l.freeName(r, r.Name), false
		}
		return r, err
	})
}

// place returns the record of a project, made or brought up to date.
func (l *list) place(p project.Project) (*record, error) {
	id := idOf(p.Store)
	r := l.find(func(r *record) bool { return id != "" && r.ID == id })
	if r != nil && !r.Is(p) && idOf(r.Store) == id { // the first is still there, so this is a copy
		r, id = nil, ""
	}
	if id == "" {
		id = rand.Text()
		if err := cmp.Or(p.Store.Create(), atomicfile.WriteCache(p.Store.ID(), []byte(id))); err != nil {
			return nil, fmt.Errorf("the project's store cannot be written (%w); check the owner and mode of %s", err, p.Store)
		}
	}
	if before := l.find(func(other *record) bool { return other != r && other.Is(p) }); r == nil {
		r = before // as after a fresh clone
	} else if before != nil {
		before.Store = "" // another project has moved into its place
	}
	if r == nil {
		r = &record{}
		l.Projects = append(l.Projects, r)
	}
	if !r.Is(p) || !sysfile.IsDir(r.Path) {
		root := mainRoot(p)
		if r.Name == "" || r.Name == folderName(r.Path) {
			r.Name = l.freeName(r, folderName(root))
		}
		r.Path = root
	}
	r.ID, r.Store = id, project.Store(sysfile.Resolved(string(p.Store)))
	return r, nil
}

func idOf(store project.Store) string {
	if store == "" {
		return ""
	}
	id, _ := sysfile.Read(store.ID(), maxName)
	return string(id)
}

func mainRoot(p project.Project) string { return sysfile.Resolved(p.MainRoot()) }

func folderName(root string) string { return fitName(filepath.Base(root)) }

func fitName(text string) string {
	text = terminal.Line(text)
	return cmp.Or(strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), maxName)], "")), "project")
}

// freeName numbers a name that a project other than own has.
func (l list) freeName(own *record, wanted string) string {
	for n, name := 2, wanted; ; n, name = n+1, fmt.Sprintf("%s-%d", wanted, n) {
		if l.find(func(r *record) bool { return r != own && !r.Removed && strings.EqualFold(r.Name, name) }) == nil {
			return name
		}
	}
}
