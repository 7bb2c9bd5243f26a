package install

import (
	"os"
	"path/filepath"
	"slices"

	"worldmodel/internal/sysfile"
)

// link is what becomes of a link to one of our programs. A target of "" is no link.
type link struct{ path, before, after string }

func (p *Plan) link(site Site) {
	folder := p.machine.links()
	if folder == "" || site.Installer.Pinned {
		return
	}
	p.record.use(folder, site.Folder)
	for _, program := range []string{MainProgram, HookProgram} {
		// Through a link of ours on PATH, the program's name would lead back to itself.
		if path := p.machine.Locate(program); path != "" && !sameFile(filepath.Dir(path), folder) {
			p.setLink(filepath.Join(folder, program), path)
		}
	}
}

// unlink removes the links with the last site that is known to use them.
func (p *Plan) unlink(site Site) {
	folder := p.machine.links()
	if others, known := p.record.release(folder, site.Folder); known && len(others) == 0 {
		p.setLink(filepath.Join(folder, MainProgram), "")
		p.setLink(filepath.Join(folder, HookProgram), "")
	}
}

func (p *Plan) setLink(path, target string) {
	current, notLink := os.Readlink(path)
	planned := slices.ContainsFunc(p.links, func(l link) bool { return l.path == path })
	if current != target && !planned && (notLink == nil || !sysfile.Exists(path)) {
		p.links = append(p.links, link{path, current, target})
	}
}
