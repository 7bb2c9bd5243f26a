// Package install puts our entries into a harness's configuration and takes them out again. An Installer lists files
// and what we want in them; a Plan works out every change before it makes any; Inspect reads the same list for doctor.
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"worldmodel/internal/harness"
	"worldmodel/internal/project"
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

	// Files lists what we want at a site.
	Files func(Site) []File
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
}

// At returns the site for a scope.
func (i *Installer) At(m *Machine, scope Scope) (Site, error) {
	site := Site{Machine: m, Installer: i, Scope: scope, UserFolder: i.userFolder(m.Env)}
	switch {
	case scope == Project && m.Project.Root == "":
		return site, fmt.Errorf("this folder is in no project; run this in a git repository, or pass --user for %s in every folder", i.Harness.Title)
	case scope == Project:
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
	if inProject, err := i.At(m, Project); err == nil && sameFile(inProject.Folder, site.Folder) {
		inProject.ConfigFile = path
		return inProject
	}
	return site
}

// Present reports whether the user has the harness at all.
func (i *Installer) Present(m *Machine) bool {
	for _, program := range i.Programs {
		if m.onPath(program) != "" {
			return true
		}
	}
	return sysfile.Exists(i.userFolder(m.Env))
}

func (i *Installer) userFolder(env project.Env) string {
	if moved := env(i.UserVariable); i.UserVariable != "" && moved != "" {
		if len(moved) > 1 && moved[:2] == "~/" {
			moved = filepath.Join(env.Home(), moved[2:])
		}
		if folder, err := filepath.Abs(moved); err == nil {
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
	case s.Scope != s.Installer.DefaultScope:
		return " --" + string(s.Scope)
	}
	return ""
}

// File is one file that we want something in.
type File struct {
	Path    string
	Holds   string // what we put there, in the user's words
	Content Content

	Guards   bool        // the hooks run only through this file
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
