// Package install puts our entries into a harness's configuration and takes them out again. An Installer lists files
// and what we want in them; a Plan works out every change before it makes any; Inspect reads the same list for doctor.
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"worldmodel/internal/harness"
	"worldmodel/internal/sysfile"
)

// Scope says whether an installation holds for one project or for all of a user's.
type Scope string

// The scopes, named as their flags are.
const (
	Project Scope = "project"
	User    Scope = "user"
)

// Installer describes how we get into one harness.
type Installer struct {
	Harness       *harness.Harness
	DefaultScope  Scope
	Programs      []string // the harness's own, to look for on PATH
	ProjectFolder string   // its configuration, from the root of a project
	UserFolder    string   // its configuration, from the home folder
	UserVariable  string   // the environment variable that moves UserFolder
	Reminder      string   // what the user must do after installing, where Check cannot see whether it is done

	MCPOnly bool // it gets the server and no hooks
	Pinned  bool // it has one list of servers and no current project, so each project gets an entry that names its folder
	OldOnly bool // it is offered because World Model MCP did, under that tool's server name and with its tools

	Plugin Plugin // zero if we have no package for the harness

	// FindUserFolder, if set, takes the place of UserFolder and UserVariable.
	FindUserFolder func(*Machine) string
	// Peers lists every installer, since two can want one file.
	Peers func() []*Installer
	// Files lists what we want at a site.
	Files func(Site) []File
	// Former, if set, lists more files in which World Model MCP may have entries. We go there only to replace those.
	Former func(Site) []File
	// Check says what, beyond our files, keeps the harness from calling us at a site where we are installed.
	Check func(Site) []Finding
}

// Site is one harness at one scope.
type Site struct {
	*Machine
	Installer  *Installer
	Scope      Scope
	Folder     string // the harness's configuration at this scope
	UserFolder string // its configuration for the user; "" without a home folder
	ConfigFile string // the main configuration file, if the user named one
	IsCustom   bool   // the user named a folder in which the harness does not look by itself
}

// At returns the site for a scope.
func (i *Installer) At(m *Machine, scope Scope) (Site, error) {
	site := Site{Machine: m, Installer: i, Scope: scope, UserFolder: i.userFolder(m)}
	switch {
	case scope == Project && m.Project.Root == "" && i.Pinned:
		return site, fmt.Errorf("this folder is in no project; run this in the git repository that %s is to work on", i.Harness.Title)
	case scope == Project && m.Project.Root == "":
		return site, fmt.Errorf("this folder is in no project; run this in a git repository, or pass --user for %s in every folder", i.Harness.Title)
	case scope == Project && !i.Pinned:
		site.Folder = filepath.Join(m.Project.Root, i.ProjectFolder)
	case site.UserFolder == "":
		return site, errors.New("there is no home folder; set HOME, or pass --project")
	default:
		site.Folder = site.UserFolder
	}
	return site, nil
}

// AtFile returns the site whose main configuration file is at path, which is absolute.
func (i *Installer) AtFile(m *Machine, path string) Site {
	site := Site{Machine: m, Installer: i, Scope: User, Folder: filepath.Dir(path), UserFolder: filepath.Dir(path), ConfigFile: path}
	if inProject, err := i.At(m, Project); err == nil && !i.Pinned && sameFile(inProject.Folder, site.Folder) {
		inProject.ConfigFile = path
		return inProject
	}
	if i.Pinned && m.Project.Root != "" {
		site.Scope = Project
	}
	_, isUsual := within(i.userFolder(m), path)
	site.IsCustom = !isUsual && !sameFile(i.userFolder(m), site.Folder)
	return site
}

// AtFolder returns a site that is all in one folder of the user's choice.
func (i *Installer) AtFolder(m *Machine, folder string) Site {
	return Site{Machine: m, Installer: i, Scope: User, Folder: folder, UserFolder: i.userFolder(m), IsCustom: true}
}

// Sites lists the places from which the harness may call us in this project, the user's first.
func (i *Installer) Sites(m *Machine) (sites []Site) {
	for _, scope := range []Scope{User, Project} {
		site, err := i.At(m, scope)
		if err == nil && (scope == Project || !i.Pinned) && (len(sites) == 0 || !sameFile(sites[0].Folder, site.Folder)) {
			sites = append(sites, site)
		}
	}
	return sites
}

// InSubfolder returns the site in the folder below the project's root in which the command was started.
// World Model MCP took any folder for a project, and harnesses that start there read its entries.
func (i *Installer) InSubfolder(m *Machine) (Site, bool) {
	if _, inside := within(m.Project.Root, m.Dir); !inside || i.Pinned {
		return Site{}, false
	}
	inner := *m
	inner.HadOldTool = true
	inner.Project.Root = m.Dir
	site, err := i.At(&inner, Project)
	return site, err == nil
}

// Present reports whether the user has the harness at all.
func (i *Installer) Present(m *Machine) bool {
	for _, program := range i.Programs {
		if m.onPath(program) != "" {
			return true
		}
	}
	return sysfile.Exists(i.userFolder(m))
}

func (i *Installer) userFolder(m *Machine) string {
	env := m.Env
	if i.FindUserFolder != nil && env.Home() != "" {
		return i.FindUserFolder(m)
	}
	if moved := env(i.UserVariable); i.UserVariable != "" && moved != "" {
		if folder, err := filepath.Abs(env.Path(".", moved)); err == nil {
			return folder
		}
	}
	if env.Home() == "" {
		return ""
	}
	return filepath.Join(env.Home(), i.UserFolder)
}

// InstallCommand is what the user runs to install at the site.
func (s Site) InstallCommand() string {
	return "world-model install-" + s.Installer.Harness.Name + s.scopeFlag()
}

// UninstallCommand is what the user runs to uninstall from the site.
func (s Site) UninstallCommand() string {
	return "world-model uninstall " + s.Installer.Harness.Name + s.scopeFlag()
}

func (s Site) scopeFlag() string {
	switch {
	case s.ConfigFile != "":
		return " --config-path " + quoteForShell(s.ConfigFile)
	case s.IsCustom:
		return " --target-dir " + quoteForShell(s.Folder)
	case s.Scope != s.Installer.DefaultScope:
		return " --" + string(s.Scope)
	}
	return ""
}

// needs reports whether an installation is of no use without the file.
func (s Site) needs(file File) bool { return file.Guards || s.Installer.MCPOnly && !file.Skill }

func (s Site) former() []File {
	if s.Installer.Former == nil {
		return nil
	}
	return s.Installer.Former(s)
}

func (s Site) allFiles() []File { return append(s.Installer.Files(s), s.former()...) }

// File is one file that we want something in.
type File struct {
	Path    string
	Holds   string // what we put there, in the user's words
	Content Content

	Guards   bool        // the hooks run only through this file
	Skill    bool        // it is advice: an installation does without it, and other installations may share it
	Unless   string      // the path of another copy that, if it exists, makes this one needless
	Part     string      // tells this content from another site's, or from that listed just before it, in the same file
	Mode     fs.FileMode // of a new file; 0 for the usual one
	Personal bool        // it lies in the project and must stay out of git
	Reads    []Encoding  // those besides plain UTF-8 in which the harness reads it
}

// Content is our part of a file. Texts are UTF-8 without a byte-order mark, and "" for a file that is missing.
type Content interface {
	// Add returns text with our part present and current. It returns errForeign if someone else's is in the way.
	Add(text string, force bool) (string, error)
	// Remove returns text without our part, and whether that leaves nothing worth a file.
	Remove(text string) (rest string, empty bool, err error)
}

var errForeign = errors.New("something that world-model did not write is in its place")

// Severity says whether a finding needs the user.
type Severity string

// The severities.
const (
	Fault Severity = "fault"
	Note  Severity = "note"
)

// Finding is something that the user should know about an installation.
type Finding struct {
	Severity Severity `json:"severity"`
	Problem  string   `json:"problem"`
	Fix      string   `json:"fix"`
}
