package hooks

import (
	"os"
	"path/filepath"
	"slices"

	"worldmodel/internal/action"
	"worldmodel/internal/atomicfile"
	commandline "worldmodel/internal/command"
	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
)

// share is the part of an action that answers to one project's rules.
type share struct {
	at *place
	action.Action
	sets []*rules.Set
}

// split gives each file to its own project, wherever the agent's shell stands, and each command to the project it runs in.
func (r *run) split(whole action.Action) []*share {
	var shares []*share
	give := func(owners []*place, add func(*share)) {
		for _, at := range owners {
			i := slices.IndexFunc(shares, func(s *share) bool { return s.at == at })
			if i < 0 {
				i, shares = len(shares), append(shares, &share{at: at})
			}
			add(shares[i])
		}
	}
	for _, change := range whole.Changes {
		for _, change.Path = range namesOf(change.Path, change.Deleted || change.Unlinked) {
			give(r.ownersOfFile(change.Path), func(s *share) { s.Changes = append(s.Changes, change) })
		}
	}
	for _, read := range whole.Reads {
		for _, path := range namesOf(read, false) {
			give(r.ownersOfFile(path), func(s *share) { s.Reads = append(s.Reads, path) })
		}
	}
	for _, command := range whole.Commands {
		give(r.ownersOfCommand(command), func(s *share) { s.Commands = append(s.Commands, command) })
	}
	return shares
}

// owners returns the project of a folder, and those that hold it as a submodule. A folder in none is the conversation's.
func (r *run) owners(dir string) []*place {
	var owners []*place
	for at := r.placeOf(dir); at != nil && !slices.Contains(owners, at); at = r.placeOf(filepath.Dir(at.Root)) {
		owners = append(owners, at)
		if !at.Submodule {
			break
		}
	}
	if len(owners) == 0 {
		return []*place{r.home}
	}
	return owners
}

// ownersOfCommand follows -C into another worktree of the same project.
func (r *run) ownersOfCommand(c action.Command) []*place {
	owners := r.owners(c.Dir)
	if slices.Contains(c.Args, "-C") {
		if there := r.owners(commandline.NewCall(c, r.Env.Home()).Folder()); there[0].CommonDir == owners[0].CommonDir {
			return there
		}
	}
	return owners
}

// ownersOfFile adds the conversation's project for a file outside it, where only its rules about ~/ can match.
func (r *run) ownersOfFile(path string) []*place {
	owners := r.owners(filepath.Dir(path))
	if slices.Contains(owners, r.home) {
		return owners
	}
	if _, inside := sysfile.Below(r.home.dir, path); inside {
		return owners
	}
	return append(owners, r.home)
}

// namesOf returns a path and, if links lead elsewhere, where they lead. Deleting a link leaves its target alone.
func namesOf(path string, deleted bool) []string {
	target := withoutLinkedFolders(path)
	if !deleted && isLink(target) {
		if end, err := atomicfile.Target(target); err == nil {
			target = withoutLinkedFolders(end)
		}
	}
	if target == path {
		return []string{path}
	}
	return []string{path, target}
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// withoutLinkedFolders resolves the folders above path, as far as they exist.
func withoutLinkedFolders(path string) string {
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	return filepath.Join(sysfile.Resolved(dir), filepath.Base(path))
}
