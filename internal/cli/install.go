package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"worldmodel/installers"
	"worldmodel/internal/install"
	"worldmodel/internal/projects"
	"worldmodel/internal/ruleset"
	"worldmodel/internal/ruleview"
	"worldmodel/internal/sysfile"
)

type installOptions struct {
	project, user, dryRun, force    bool
	configPath                      string
	targetDir, hermesHome, oldStore string // World Model MCP's
}

func (o *installOptions) bind(cmd *cobra.Command, force string, configPath bool) {
	flags := cmd.Flags()
	flags.BoolVar(&o.project, "project", false, "for this project (the default, but for Codex and pi)")
	flags.BoolVar(&o.user, "user", false, "for all your projects (the default for Codex and pi)")
	flags.BoolVar(&o.dryRun, "dry-run", false, "show the changes as a diff and make none")
	flags.BoolVar(&o.force, "force", false, force)
	cmd.MarkFlagsMutuallyExclusive("project", "user")
	if configPath {
		flags.StringVar(&o.configPath, "config-path", "", "use this `file`: an app's list of servers, or Codex's config.toml with the hooks.json beside it")
	}
}

const forceInstall = "replace a file or MCP server of our name that we did not write, and change read-only files"

func (o *installOptions) site(m *install.Machine, installer *install.Installer) (install.Site, error) {
	switch {
	case o.configPath != "":
		path, err := typedPath(m, o.configPath)
		if sysfile.IsDir(path) {
			return install.Site{}, fmt.Errorf("--config-path takes a file, and %s is a folder", path)
		}
		return installer.AtFile(m, path), err
	case o.hermesHome != "":
		folder, err := typedPath(m, o.hermesHome)
		return installer.AtFile(m, filepath.Join(folder, "config.yaml")), err
	case o.targetDir != "":
		// Where the old package lies, its manifest would hide our files, so the usual installation takes its place.
		if folder, err := typedPath(m, o.targetDir); !install.HoldsOldPackage(folder) {
			return installer.AtFolder(m, folder), err
		}
	}
	switch {
	case o.project:
		return installer.At(m, install.Project)
	case o.user:
		return installer.At(m, install.User)
	}
	return installer.At(m, installer.DefaultScope)
}

func typedPath(m *install.Machine, path string) (string, error) {
	return filepath.Abs(m.Env.Path(m.Dir, path))
}

func (a *app) machine() (*install.Machine, error) {
	dir, err := a.dir()
	return install.ThisMachine(dir, a.env), err
}

func newSetupCommand(a *app) *cobra.Command {
	var options installOptions
	cmd := &cobra.Command{
		Use:     "setup",
		Short:   "Install into every harness that you have: Claude Code, Codex and others",
		Example: "  world-model setup --dry-run\n  world-model setup",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && slices.Contains(namesOf(cmd.Parent().Commands()), "install-"+args[0]) {
				return fmt.Errorf("setup takes no arguments; did you mean `%s install-%s`?", cmd.Parent().Name(), args[0])
			}
			return cobra.NoArgs(cmd, args)
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := a.machineToInstallOn()
			if err != nil {
				return err
			}
			if err := a.install(cmd.Context(), m, a.harnessesInUse(m), installers.WithApps(), options); err != nil || options.dryRun {
				return err
			}
			a.mentionApps(m)
			a.seedInSetup(cmd.Context(), m.Project)
			a.refreshBacktest(cmd.Context(), m.Project)
			fmt.Fprint(a.stdout, "\n", ruleview.Account(ruleset.Load(cmd.Context(), m.Project, m.Env).Loaded))
			return nil
		},
	}
	options.bind(cmd, forceInstall, false)
	acceptNoPrompt(cmd)
	return cmd
}

// harnessesInUse falls back on the harnesses that the project is configured for, and then on the first we know.
func (a *app) harnessesInUse(m *install.Machine) []*install.Installer {
	found := slices.DeleteFunc(installers.All(), func(i *install.Installer) bool { return !i.Present(m) })
	if len(found) > 0 {
		return found
	}
	found = slices.DeleteFunc(installers.All(), func(i *install.Installer) bool {
		return m.Project.Root == "" || !sysfile.IsDir(filepath.Join(m.Project.Root, i.ProjectFolder))
	})
	if len(found) == 0 {
		found = installers.All()[:1]
	}
	fmt.Fprintf(a.stderr, "Found no coding agent on PATH or in your home folder. For another than the one below, run `world-model install-NAME` (%s).\n",
		strings.Join(installerNames(installers.WithApps()), ", "))
	return found
}

// mentionApps leaves the choice to the user, since an app that has no current project would offer this one's tools in every chat.
func (a *app) mentionApps(m *install.Machine) {
	for _, installer := range installers.WithApps() {
		if installer.MCPOnly && !installer.OldOnly && installer.Present(m) && len(installer.Inspect(m).Installed) == 0 {
			fmt.Fprintf(a.stdout, "\n%s: left as it is; `world-model install-%s` gives it the MCP server.\n", installer.Harness.Title, installer.Harness.Name)
		}
	}
}

// newInstallCommands returns install-NAME for each harness and app, and uninstall.
func newInstallCommands(a *app) (commands []*cobra.Command) {
	for _, installer := range installers.WithApps() {
		commands = append(commands, newInstallCommand(a, installer, installer.Harness.Name))
		if name := oldInstallName(installer); name != "" {
			commands = append(commands, newInstallCommand(a, installer, name))
		}
	}
	return append(commands, newUninstallCommand(a))
}

func newInstallCommand(a *app, installer *install.Installer, name string) *cobra.Command {
	var options installOptions
	cmd := &cobra.Command{
		Use:     "install-" + name,
		Short:   "Install into " + installer.Harness.Title,
		Hidden:  installer.OldOnly || name != installer.Harness.Name,
		Example: "  world-model install-" + name + " --dry-run\n  world-model install-" + name,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := a.machineToInstallOn()
			if err != nil {
				return err
			}
			if name == hermesProvider {
				fmt.Fprintln(a.stdout, "There is no memory provider for Hermes Agent; it gets the same memory through the MCP server.")
			}
			chosen := []*install.Installer{installer}
			return a.install(cmd.Context(), m, chosen, chosen, options)
		},
	}
	if installer.MCPOnly {
		cmd.Short = "Give " + installer.Harness.Title + " the MCP server"
	}
	options.bind(cmd, forceInstall, takesConfigPath(installer))
	options.bindOld(cmd, installer)
	return cmd
}

func takesConfigPath(installer *install.Installer) bool {
	return installer.MCPOnly || installer.Harness.Name == "codex"
}

// install installs into those chosen, and replaces World Model MCP's entries in those searched.
func (a *app) install(ctx context.Context, m *install.Machine, chosen, searched []*install.Installer, options installOptions) error {
	var sites []install.Site
	for _, installer := range chosen {
		site, err := options.site(m, installer)
		if err != nil {
			return err
		}
		sites = append(sites, site)
	}
	move, plan := findMove(m, sites, searched, options), install.NewPlan(m, options.force)
	file := sites[0].Installer.Files(sites[0])[0]
	if byHand, ok := file.Content.(install.ByHand); ok {
		if err := a.importOldStores(ctx, move, options.dryRun); err != nil {
			return err
		}
		return a.printEntry(sites[0], file, byHand.Entry)
	}
	moved, err := plan.Move(move.Move) // first, so that a plain uninstall undoes the last change to a file
	for i := 0; err == nil && i < len(sites); i++ {
		err = plan.Install(sites[i])
	}
	if err == nil {
		err = a.importOldStores(ctx, move, options.dryRun)
	}
	if err == nil {
		err = a.carryOut(plan, options.dryRun, "Nothing to change.")
	}
	if err != nil {
		return err
	}
	a.reportMove(move, options.dryRun)
	if !options.dryRun {
		projects.Join(a.env, m.Project)
		for _, site := range append(sites, moved...) {
			a.reportSite(site)
		}
	}
	return nil
}

func (a *app) reportSite(site install.Site) {
	installer := site.Installer
	if site.IsCustom && site.ConfigFile == "" {
		fmt.Fprintf(a.stdout, "\n%s: wrote a package.\n  To do: run `pi install` with the folder %s.\n", installer.Harness.Title, site.Folder)
		return
	}
	fmt.Fprintf(a.stdout, "\n%s: installed for %s.\n", installer.Harness.Title, audience(site.Scope))
	for _, finding := range site.Findings() {
		fmt.Fprintf(a.stdout, "  %s.\n    To do: %s.\n", finding.Problem, finding.Fix)
	}
	if installer.Reminder != "" {
		fmt.Fprintf(a.stdout, "  To do: %s.\n", installer.Reminder)
	}
	if !installer.MCPOnly {
		fmt.Fprintf(a.stdout, "  In a new conversation, `%s status` shows that it works.\n", installer.Harness.Command)
		return
	}
	fmt.Fprintln(a.stdout, "  It gets the MCP server but no hooks, so no call is stopped there.")
	if installer.Pinned {
		fmt.Fprintln(a.stdout, "  For another project, run the same command in that one.")
	}
}

func (a *app) carryOut(plan *install.Plan, dryRun bool, nothing string) error {
	if dryRun {
		fmt.Fprint(a.stdout, cmp.Or(plan.Diff(), nothing+"\n"))
	} else {
		if err := plan.Apply(); err != nil {
			return err
		}
		fmt.Fprintln(a.stdout, cmp.Or(strings.Join(plan.Summary(), "\n"), nothing))
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintf(a.stderr, "warning: %s; %s\n", warning.Problem, warning.Fix)
	}
	return nil
}

func audience(scope install.Scope) string {
	if scope == install.User {
		return "all your projects"
	}
	return "this project"
}

// installerNames leaves out those that help does.
func installerNames(list []*install.Installer) (names []string) {
	for _, installer := range list {
		if !installer.OldOnly {
			names = append(names, installer.Harness.Name)
		}
	}
	return names
}
