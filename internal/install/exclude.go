package install

import (
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

// excludeFile returns the entry in git's info/exclude that hides a personal file, in every worktree.
func excludeFile(site Site, file File) (File, bool) {
	top, _ := project.Find(site.Project.Root, site.Env) // a site may be in a subfolder
	inside, ok := within(top.Root, file.Path)
	path := filepath.Join(site.Project.CommonDir, "info", "exclude")
	list := File{Path: path, Holds: "keeps " + inside + " out of git", Content: exclusion("/" + filepath.ToSlash(inside))}
	if top.Root != site.Project.Root {
		list.Part = "#" + inside
	}
	return list, ok && file.Personal && site.Project.CommonDir != ""
}

func (p *Plan) exclude(site Site, file File) error {
	list, ok := excludeFile(site, file)
	if !ok {
		return nil
	}
	if site.ignored(file.Path) && p.record.Users[list.Path+list.Part] == nil {
		return nil
	}
	p.record.use(list.Path+list.Part, site.Folder)
	return p.refusal(list, p.add(site, list))
}

// include undoes exclude, unless another worktree needs it or a file that we made lives on with the user's settings.
func (p *Plan) include(site Site, file File, created bool) error {
	list, ok := excludeFile(site, file)
	if !ok {
		return nil
	}
	others, _ := p.record.release(list.Path+list.Part, site.Folder)
	if c, _, _, err := p.open(file); slices.ContainsFunc(others, sysfile.Exists) || created && err == nil && c.after.exists {
		delete(p.record.Files, targetOf(list.Path)+list.Part)
		return nil
	}
	return p.refusal(list, p.remove(site, list))
}

// exclusion is one pattern in git's info/exclude, below a comment that marks it as ours.
type exclusion string

func (e exclusion) lines() string { return "# world-model\n" + string(e) + "\n" }

func (e exclusion) Add(text string, _ bool) (string, error) {
	if strings.Contains(text, e.lines()) {
		return text, nil
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text + e.lines(), nil
}

func (e exclusion) Remove(text string) (string, bool, error) {
	rest := strings.Replace(text, e.lines(), "", 1)
	return rest, rest == "", nil
}
