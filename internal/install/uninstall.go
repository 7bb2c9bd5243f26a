package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Uninstall adds to the plan the removal of all that is ours at a site.
func (p *Plan) Uninstall(site Site) error {
	files := site.allFiles()
	for i := 1; i < len(files); i++ {
		if files[i].Path == files[i-1].Path && files[i-1].Part == "" { // parts of one file are undone last first
			files[i-1], files[i] = files[i], files[i-1]
		}
	}
	for _, skills := range []bool{false, true} { // whether a skill stays depends on what else does
		if err := p.removeAll(site, slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Skill != skills })); err != nil {
			return err
		}
	}
	p.unlink(site)
	return nil
}

func (p *Plan) removeAll(site Site, files []File) error {
	for _, file := range files {
		if file.Skill && p.isShared(site, file) {
			continue
		}
		created := p.record.Files[targetOf(file.Path)].Created
		err := p.remove(site, file)
		if errors.Is(err, errForeign) {
			p.warn(site.Show(file.Path)+" stays, since it has been edited", fmt.Sprintf("delete it, or run `%s --force`", site.UninstallCommand()))
		} else if err != nil {
			return p.refusal(file, err)
		}
		if err := p.include(site, file, created); err != nil {
			return err
		}
	}
	return nil
}

// isShared reports whether an installation that outlasts the plan wants the file too.
func (p *Plan) isShared(site Site, skill File) bool {
	wants := func(file File) bool { return file.Skill && targetOf(file.Path) == targetOf(skill.Path) }
	lasts := func(file File) bool {
		_, text, _, err := p.open(file)
		return err == nil && !file.Skill && holdsOurs(whole(file), text)
	}
	others := []Site{site}
	for _, peer := range site.Installer.Peers() {
		others = append(others, peer.Sites(site.Machine)...)
	}
	return slices.ContainsFunc(others, func(other Site) bool {
		files := other.Installer.Files(other)
		if !other.Installer.MCPOnly { // a server that was only moved came without a skill
			files = slices.DeleteFunc(files, func(f File) bool { return !f.Guards && !f.Skill })
		}
		return slices.ContainsFunc(files, wants) && slices.ContainsFunc(files, lasts)
	})
}

func (p *Plan) remove(site Site, file File) error {
	c, text, enc, err := p.open(file)
	if err != nil {
		if !file.Skill {
			p.warn(fmt.Sprintf("%s was skipped: %v", site.Show(file.Path), err), "if it holds our entries, fix that and run this again")
		}
		return nil
	}
	if rest, _, err := file.Content.Remove(text); err == nil && site.Installer.Pinned && holdsOurs(whole(file), rest) {
		p.rescue(site, file, origin{}, text, rest)
		return p.set(c, version{enc.encode(rest), true}) // other projects keep their entries
	}
	rest, keep, err := p.undo(c, file, text)
	if err != nil && mentionsUs(text) {
		return err
	}
	from, known := p.record.Files[c.target+file.Part]
	delete(p.record.Files, c.target+file.Part)
	if err != nil || rest == text {
		return nil // a broken file without our part is not our concern
	}
	p.rescue(site, file, from, text, rest)
	if shifted := shiftedBy(file, text, rest); shifted != "" {
		p.warnOfShift(site, file, shifted)
	}
	if keep {
		return p.set(c, version{enc.encode(rest), true})
	}
	if !known {
		p.claimFolders(site, c.target)
	}
	return p.set(c, version{})
}

// undo returns text as it was before we came, later edits kept, and whether the file should go on existing.
func (p *Plan) undo(c *change, file File, text string) (rest string, keep bool, err error) {
	rest, empty, err := file.Content.Remove(text)
	if errors.Is(err, errForeign) && p.force {
		err = nil
	}
	from, known := p.record.Files[c.target+file.Part]
	if _, onlyTakes := file.Content.(OldPackage); onlyTakes && known {
		return from.restore(text), true, nil
	}
	if err != nil || rest == text {
		return text, c.after.exists, err
	}
	if known {
		return from.restore(rest), !empty || !from.Created, nil
	}
	_, notLink := os.Readlink(c.path)
	return rest, !empty || notLink == nil, nil
}

// claimFolders takes the harness's folders above a file for ours, when no record says who made them.
func (p *Plan) claimFolders(site Site, file string) {
	above := resolved(filepath.Dir(site.Folder))
	if _, inside := within(above, file); !inside && site.Env.Home() != "" { // a skill that harnesses share
		above = resolved(site.Env.Home())
	}
	for folder := filepath.Dir(file); ; folder = filepath.Dir(folder) {
		if _, inside := within(above, folder); !inside || sameFile(folder, site.UserFolder) {
			return
		}
		p.record.Folders = append(p.record.Folders, folder)
	}
}
