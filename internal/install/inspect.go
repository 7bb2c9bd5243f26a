package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Report is what doctor needs to know of one harness.
type Report struct {
	Present   bool           `json:"present"` // the user has the harness
	Installed []Installation `json:"installed"`
	Findings  []Finding      `json:"findings"`
}

// Installation lists the files that hold something of ours at one scope.
type Installation struct {
	Scope Scope    `json:"scope"`
	Files []string `json:"files"`
}

// Inspect looks at both scopes and changes nothing. A harness that the user lacks, or that we are not in, has no faults.
func (i *Installer) Inspect(m *Machine) Report {
	report := Report{Present: i.Present(m), Installed: []Installation{}, Findings: []Finding{}}
	var sites []Site
	for _, scope := range []Scope{User, Project} {
		site, err := i.At(m, scope)
		if err != nil || len(sites) > 0 && sameFile(sites[0].Folder, site.Folder) {
			continue
		}
		if files := site.Installed(); len(files) > 0 {
			sites = append(sites, site)
			report.Installed = append(report.Installed, Installation{scope, files})
		}
	}
	for _, site := range sites {
		for _, finding := range site.Findings() {
			if !report.Present { // a teammate committed it
				finding.Severity = Note
			}
			if !slices.Contains(report.Findings, finding) {
				report.Findings = append(report.Findings, finding)
			}
		}
	}
	if len(sites) == 2 {
		report.Findings = append(report.Findings, Finding{Note, "installed both for you and for this project; each call still counts once",
			fmt.Sprintf("if one is enough, run `%s`", sites[1].UninstallCommand())})
	}
	return report
}

// Installed lists the files at the site that hold something of ours.
func (s Site) Installed() (paths []string) {
	for _, file := range s.Installer.Files(s) {
		if holdsOurs(file, ReadText(file.Path)) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func holdsOurs(file File, text string) bool {
	rest, _, err := file.Content.Remove(text)
	if err != nil {
		return mentionsUs(text)
	}
	return rest != text
}

// Findings says what stands between the site and a harness that calls us.
func (s Site) Findings() (findings []Finding) {
	for _, file := range s.Installer.Files(s) {
		findings = append(findings, s.checkFile(file)...)
	}
	return append(findings, s.Installer.Check(s)...)
}

func (s Site) checkFile(file File) []Finding {
	name, severity, reinstall := s.Show(file.Path), Note, "run `"+s.InstallCommand()+"`"
	if file.Guards {
		severity = Fault
	}
	_, text, enc, err := (&Plan{}).open(file)
	wanted := text
	if err == nil {
		wanted, err = file.Content.Add(text, false)
	}
	var findings []Finding
	switch {
	case errors.Is(err, errForeign):
		findings = append(findings, Finding{Note, fmt.Sprintf("%s lacks our %s: %v", name, file.Holds, err),
			"run `" + s.InstallCommand() + " --force` to replace it"})
	case err != nil:
		return []Finding{{Fault, fmt.Sprintf("%s: %v", name, err), "fix the file; until then " + s.Installer.Harness.Title + " ignores it"}}
	case !holdsOurs(file, text):
		return []Finding{{severity, fmt.Sprintf("%s lacks our %s", name, file.Holds), reinstall}}
	case wanted != text:
		findings = append(findings, Finding{severity, fmt.Sprintf("%s has an incomplete or outdated copy of our %s", name, file.Holds), reinstall})
	}
	if enc != plainUTF8 && !slices.Contains(file.Reads, enc) {
		findings = append(findings, Finding{severity, fmt.Sprintf("%s cannot read %s, which is UTF-16 or has a byte-order mark", s.Installer.Harness.Title, name),
			"save it as UTF-8 without the mark"})
	}
	if file.Guards {
		findings = append(findings, s.checkProgram(file, text)...)
	}
	return findings
}

// checkProgram looks for the hook program where the file's entries will.
func (s Site) checkProgram(file File, text string) []Finding {
	program := HookProgram
	if hooks, ok := file.Content.(Hooks); ok {
		for _, entry := range hooks.Entries(text) {
			if filepath.IsAbs(entry.Program) {
				program = entry.Program
			}
		}
	} else if s.Windows && s.Scope == User && s.Locate(HookProgram) != "" {
		return nil // the file names its folder
	}
	if program == HookProgram && s.reachable(program) || program != HookProgram && s.runnable(program) {
		return nil
	}
	fix := []string{"run `" + s.InstallCommand() + "`"}
	if s.Locate(HookProgram) == "" {
		fix = append([]string{"put it beside " + MainProgram}, fix...)
	} else if s.links() == "" && program == HookProgram {
		fix = []string{"add " + filepath.Dir(s.Locate(HookProgram)) + " to PATH"}
	}
	return []Finding{{Fault, s.Installer.Harness.Title + " will not find " + program, strings.Join(fix, ", then ")}}
}
