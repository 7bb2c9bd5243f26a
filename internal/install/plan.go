package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/sysfile"
)

// Plan is every change that installing or uninstalling would make. Building one changes nothing.
type Plan struct {
	Warnings []Finding

	machine *Machine
	force   bool
	record  record
	changes []*change
	links   []link
}

// change is what becomes of one file.
type change struct {
	path, target  string // as the harness names it, and at the end of its links
	holds         string
	mode          fs.FileMode
	optional      bool // the others are made even if this one fails
	private       bool // it may hold secrets
	before, after version
}

type version struct {
	data   string
	exists bool
}

const worksWithoutSkill = "all else works without it"

// NewPlan starts an empty plan. With force it replaces what others put in the place of our part.
func NewPlan(m *Machine, force bool) *Plan {
	return &Plan{machine: m, force: force, record: loadRecord(m.recordFile())}
}

// Install adds to the plan whatever is missing or outdated at a site.
func (p *Plan) Install(site Site) error {
	for _, file := range site.Installer.Files(site) {
		if file.Unless != "" && file.Unless != file.Path && p.leaves(file.Unless) {
			continue
		}
		switch err := p.add(site, file); {
		case errors.Is(err, errForeign):
			fix := fmt.Sprintf("run `%s --force` to replace it", site.InstallCommand())
			if site.needs(file) {
				return fmt.Errorf("%s: %w; move it away, or %s", site.Show(file.Path), err, fix)
			}
			p.warn(fmt.Sprintf("%s did not get our %s: %v", site.Show(file.Path), file.Holds, err), fix)
		case err != nil && file.Skill:
			p.warn(fmt.Sprintf("%s did not get our %s: %v", site.Show(file.Path), file.Holds, err), worksWithoutSkill)
		case err != nil:
			return p.refusal(file, err)
		}
		if err := p.exclude(site, file); err != nil {
			return err
		}
	}
	return p.replaceOld(site)
}

// leaves reports whether a file will exist, as the plan stands.
func (p *Plan) leaves(path string) bool {
	c, _, _, err := p.open(File{Path: path, Holds: "skill", Skill: true})
	return err == nil && c.after.exists
}

// whole widens our part of a file to the entries of all projects, which share one note of what was there before.
func whole(file File) File {
	if servers, ok := file.Content.(JSONServer); ok && servers.Site.Installer.Pinned {
		servers.Site.Scope = User
		file.Content = servers
	}
	return file
}

func (p *Plan) add(site Site, file File) error {
	c, text, enc, err := p.open(file)
	if err != nil {
		return err
	}
	added, err := file.Content.Add(text, false)
	isForced := p.force && errors.Is(err, errForeign)
	if isForced {
		added, err = file.Content.Add(text, true)
	}
	if err != nil || added == text {
		return err
	}
	if shifted := shiftedBy(file, text, added); shifted != "" {
		p.warnOfShift(site, file, shifted)
	}
	file = whole(file)
	original, existed := text, c.after.exists
	if rest, keep, err := p.undo(c, file, text); err == nil && rest != text {
		original, existed = rest, keep
	}
	_, known := p.record.Files[c.target+file.Part]
	rest, _, err := file.Content.Remove(added)
	if err != nil {
		return err
	}
	if err := p.set(c, version{enc.encode(added), true}); err != nil {
		return err
	}
	// An update has nothing to add to the record, which may yet fit once the file's other part has gone.
	if isUpdate := known && original != text && existed && rest == original; !isUpdate {
		from := newOrigin(rest, original, !existed)
		from.Replaced = len(from.Edits) > 0 && (isForced || MentionsOld(from.lines()))
		p.record.Files[c.target+file.Part] = from
	}
	return nil
}

// open returns a file as the plan has left it so far: two paths can lead to one file.
func (p *Plan) open(file File) (*change, string, Encoding, error) {
	target := targetOf(file.Path)
	i := slices.IndexFunc(p.changes, func(c *change) bool { return c.target == target })
	if i < 0 {
		data, found, err := readFile(target)
		if err != nil {
			return nil, "", "", err
		}
		now := version{data, found}
		i, p.changes = len(p.changes), append(p.changes, &change{file.Path, target, file.Holds, cmp.Or(file.Mode, 0o644), file.Skill, false, now, now})
	}
	if c := p.changes[i]; !strings.Contains(c.holds, file.Holds) {
		c.holds += ", " + file.Holds
	}
	text, enc, err := decode(p.changes[i].after.data)
	return p.changes[i], text, enc, err
}

func (p *Plan) set(c *change, next version) error {
	if next == c.after {
		return nil
	}
	if info, err := os.Stat(c.target); err == nil {
		c.mode = info.Mode().Perm()
	}
	if c.mode&0o222 == 0 && !p.force {
		return errors.New("the file is read-only and must be made writable, unless you pass --force")
	}
	c.after = next
	return nil
}

func (p *Plan) warn(problem, fix string) {
	p.Warnings = append(p.Warnings, Finding{Note, problem, fix})
}

func (p *Plan) refusal(file File, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w; nothing was changed, so fix the file and run this again", p.machine.Show(file.Path), err)
}

func mentionsUs(text string) bool {
	namesServer := strings.Contains(text, serverName) && !MentionsOld(text)
	return strings.Contains(text, HookProgram) || strings.Contains(text, MainProgram+" mcp") || namesServer || checksumMark.MatchString(text)
}

// targetOf resolves the links in a path whose end need not exist, so that a file has one name before and after it is made.
func targetOf(path string) string {
	if folder := filepath.Dir(path); folder != path && !sysfile.Exists(path) {
		return filepath.Join(resolved(folder), filepath.Base(path))
	}
	if target, err := atomicfile.Target(path); err == nil {
		return target
	}
	return path // a loop of links, which reading reports
}

func resolved(folder string) string {
	if target, err := filepath.EvalSymlinks(folder); err == nil {
		return target
	}
	return targetOf(folder)
}
