package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"worldmodel/internal/install"
	"worldmodel/internal/oldstore"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
)

// move is what an installation takes over from World Model MCP.
type move struct {
	*install.Move
	machine *install.Machine
	stores  []string
	foreign []string // other projects' stores, to which a cloned repository's files can point too
}

// machineToInstallOn takes a folder outside git for a project if World Model MCP did.
func (a *app) machineToInstallOn() (*install.Machine, error) {
	m, err := a.machine()
	if err == nil && m.Project.Root == "" && sysfile.Resolved(m.Dir) != sysfile.Resolved(a.env.Home()) && project.IsOldStore(filepath.Join(m.Dir, project.OldStorePath)) {
		m.Project = project.Project{Root: m.Dir, Store: project.Store(filepath.Join(m.Dir, ".world-model", "store"))}
	}
	return m, err
}

func findMove(m *install.Machine, asked []install.Site, searched []*install.Installer, options installOptions) move {
	var only install.Scope
	if options.project {
		only = install.Project
	} else if options.user {
		only = install.User
	}
	found := move{Move: install.FindMove(m, asked, searched, only), machine: m}
	if m.Project.Root == "" {
		return found
	}
	folders := slices.Concat(m.Project.OldStores(m.Env), []string{filepath.Join(m.Dir, project.OldStorePath)}, found.Stores())
	var chosen []string // by the user, and not by a file
	for _, named := range []string{m.Env("WORLD_MODEL_DB_PATH"), options.oldStore} {
		if named != "" {
			chosen = append(chosen, asked[0].OldStoresAt(named)...)
		}
	}
	for _, folder := range slices.Concat(chosen, folders) {
		resolved := sysfile.Resolved(folder)
		switch {
		case !project.IsOldStore(resolved) || slices.Contains(found.stores, resolved) || slices.Contains(found.foreign, resolved):
		case m.OwnerOf(resolved) != "" && !slices.Contains(chosen, folder):
			found.foreign = append(found.foreign, resolved)
		default:
			found.stores = append(found.stores, resolved)
		}
	}
	m.HadOldTool = len(found.stores) > 0 || found.ConcernsProject()
	return found
}

// importOldStores comes before any entry is replaced, so that a failure leaves the old tool at work.
func (a *app) importOldStores(ctx context.Context, found move, dryRun bool) error {
	for _, folder := range found.foreign {
		fmt.Fprintf(a.stderr, "warning: %s holds the records of another project, and was not imported; if you want them here, give that folder to `world-model import`\n", terminal.Line(folder))
	}
	for _, folder := range found.stores {
		progress := a.progress("Importing World Model MCP's store")
		report, err := oldstore.Import(ctx, found.machine.Project, folder, oldstore.Options{DryRun: dryRun, Env: a.env})
		progress.End()
		if err == nil && len(report.Damaged) > 0 && !slices.ContainsFunc(report.Tables, func(t *oldstore.Table) bool { return t.Rows > 0 }) {
			err = errors.New(report.Damaged[0].String())
		}
		if err != nil {
			return fmt.Errorf("cannot import World Model MCP's store %s: %w; no configuration was changed, so mend that or move the folder away, and run this again",
				terminal.Line(found.machine.Show(folder)), err)
		}
		if !report.IsEmpty() || len(report.Damaged) > 0 {
			fmt.Fprintf(a.stdout, "%s\n\n", report)
		}
	}
	return nil
}

func (a *app) reportMove(found move, dryRun bool) {
	var left []install.Finding
	for _, old := range found.Left {
		if finding := old.Finding(false); !slices.Contains(left, finding) {
			left = append(left, finding)
			fmt.Fprintf(a.stderr, "warning: %s; %s\n", finding.Problem, finding.Fix)
		}
	}
	if len(found.Replaced) == 0 {
		return
	}
	verb := "Replaced"
	if dryRun {
		verb = "Would replace"
	}
	fmt.Fprintf(a.stdout, "\n%s World Model MCP's entries in these files. Its store and scripts stay where they are.\n", verb)
	var files []string
	for _, old := range found.Replaced {
		if file := found.machine.Show(old.File.Path); !slices.Contains(files, file) {
			files = append(files, file)
			fmt.Fprintln(a.stdout, " ", file)
		}
	}
	if roots, served := found.Neighbours(); served {
		fmt.Fprintln(a.stdout, "Some of them served your other projects too. Run `world-model setup` in each, since only that imports its store.")
		for _, root := range roots {
			fmt.Fprintln(a.stdout, " ", terminal.Line(root))
		}
	}
}
