package hooks

import (
	"path/filepath"
	"time"

	"worldmodel/internal/conversation"
	"worldmodel/internal/project"
	"worldmodel/internal/rulebook"
	"worldmodel/internal/sysfile"
)

// place is a project that an event touches. Outside any project it has no Root and no Store, but the user's rules hold.
type place struct {
	project.Project
	dir string // the root, or the folder that stands in for one

	books   map[string]*rulebook.Book // by folder
	working *project.Store
	twin    *place // the same worktree under the name by which it was found first
	steps   *conversation.Marks
}

// places remembers the project of each folder that was looked up; nil stands for none.
type places map[string]*place

func (r *run) placeOf(dir string) *place {
	if known, ok := r.places[dir]; ok || !filepath.IsAbs(dir) {
		return known
	}
	if r.places == nil {
		r.places = places{}
	}
	found, ok := project.Find(dir, r.Env)
	if !ok {
		r.places[dir] = nil
		return nil
	}
	if r.places[found.Root] == nil {
		r.places[found.Root] = &place{Project: found, dir: found.Root, twin: r.twinOf(found)}
	}
	r.places[dir] = r.places[found.Root]
	return r.places[dir]
}

// twinOf keeps two names of one worktree from replacing each other's compiled rules at every call.
func (r *run) twinOf(found project.Project) *place {
	for _, known := range r.places {
		if known != nil && known.twin == nil && sysfile.SameFile(known.Root, found.Root) {
			return known
		}
	}
	return nil
}

// findHome returns the project that the conversation is about. It follows the agent into another worktree of that
// project, but not into another project.
func (r *run) findHome() *place {
	if !filepath.IsAbs(r.Event.Dir) {
		r.Event.Dir = r.Event.Launch
	}
	here, launched := r.placeOf(r.Event.Dir), r.placeOf(r.Event.Launch)
	switch {
	case launched != nil && (here == nil || here.Store != launched.Store):
		return launched
	case here != nil:
		return here
	}
	// Codex names no project when a command runs outside it, but starts its hooks there.
	started, _ := r.WorkDir() // "" is in no project
	if !filepath.IsAbs(r.Event.Dir) {
		r.Event.Dir = started
	}
	if found := r.placeOf(started); found != nil {
		return found
	}
	if target, err := filepath.EvalSymlinks(r.Event.Dir); err == nil && r.placeOf(target) != nil {
		r.Event.Dir = target
		return r.placeOf(target)
	}
	return &place{dir: r.Event.Dir}
}

// workingStore is where compiled rules, conversations and faults go. It is "" if there is nowhere.
func (r *run) workingStore(at *place) project.Store {
	if at.working == nil {
		at.working = new(at.WorkingStore(r.Env))
	}
	return *at.working
}

// conversation returns the file of the main thread, or of a subagent.
func (r *run) conversation(agent string) conversation.File {
	return conversation.In(r.workingStore(r.home), r.session(), agent)
}

func (r *run) session() string {
	if r.Event.Session == "" { // so that a harness whose payloads we cannot read is mentioned once a day
		return r.Now.UTC().Format(time.DateOnly)
	}
	return r.Event.Session
}
