package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"worldmodel/internal/terminal"
	"worldmodel/internal/toolkit"
	"worldmodel/internal/version"
)

type generateOptions struct {
	out            string
	dryRun, asJSON bool
}

type generatedPackage struct {
	Kind    string           `json:"kind"`
	Path    string           `json:"path"`
	Files   []toolkit.Change `json:"files"`
	Install []string         `json:"install"`
	Note    string           `json:"note,omitempty"`

	title string
}

func newGenerateCommand(a *app) *cobra.Command {
	var o generateOptions
	cmd := &cobra.Command{
		Use:   "generate [KIND...] --output DIR",
		Short: "Write a Claude Code plugin, a pi package, a Gemini CLI extension and an MCP bundle",
		Long: "Write packages that a harness installs with its own commands, in place of `world-model setup`.\n" +
			"The kinds are " + strings.Join(toolkit.Kinds(), ", ") + "; with none, all are written.\n" +
			"It installs nothing, and replaces only files that are as it left them.",
		Example:   "  world-model generate --output dist\n  world-model generate claude pi --output dist --dry-run",
		ValidArgs: toolkit.Kinds(),
		RunE:      func(cmd *cobra.Command, kinds []string) error { return a.generate(cmd, o, kinds) },
	}
	cmd.Flags().StringVarP(&o.out, "output", "o", "", "write into this `folder`, which is made if need be")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "list what would be written, and change nothing")
	_ = cmd.MarkFlagDirname("output") // the flag is there
	addJSONFlag(cmd, &o.asJSON)
	return cmd
}

func (a *app) generate(cmd *cobra.Command, o generateOptions, kinds []string) error {
	if o.out == "" {
		return errors.New("name a folder to write into, as in `world-model generate --output dist`")
	}
	dir, err := a.dir()
	if err != nil {
		return err
	}
	o.out = a.env.Path(dir, o.out)
	executable, _ := os.Executable() // only a bundle needs it, and that reports a failure to read it
	build := toolkit.Build{Version: version.Version, OS: runtime.GOOS, Arch: runtime.GOARCH, Executable: executable}
	packages, err := toolkit.Make(cmd.Context(), build, kinds)
	if err != nil {
		return err
	}
	output, err := toolkit.Plan(o.out, packages)
	if err == nil && !o.dryRun {
		err = output.Apply()
	}
	if err != nil {
		return err
	}

	var listed []generatedPackage
	for _, p := range packages {
		one := generatedPackage{p.Kind, filepath.Join(o.out, p.Path), output.Changes[p.Kind], []string{}, p.Advice, p.Title}
		if p.Install != nil {
			one.Install = p.Install(asShellWord(one.Path))
		}
		listed = append(listed, one)
	}
	if o.asJSON {
		return a.printJSON(map[string]any{"version": build.SemVer(), "dry_run": o.dryRun, "packages": listed})
	}
	a.printGenerated(listed, build.SemVer(), o.dryRun)
	return nil
}

func (a *app) printGenerated(packages []generatedPackage, number string, dryRun bool) {
	for _, p := range packages {
		var state string
		var lines []string
		for _, file := range p.Files {
			if file.Action == toolkit.Keep {
				continue
			}
			if state = "written to"; dryRun {
				state, lines = "would be written to", append(lines, fmt.Sprintf("%s %s", file.Action, file.Path))
			}
		}
		fmt.Fprintf(a.stdout, "%s %s %s\n", p.title, cmp.Or(state, "is up to date in"), terminal.Line(p.Path))
		for _, command := range p.Install {
			lines = append(lines, "$ "+command)
		}
		if p.Note != "" {
			lines = append(lines, p.Note)
		}
		for _, line := range lines {
			fmt.Fprintln(a.stdout, "  "+line)
		}
		fmt.Fprintln(a.stdout)
	}
	fmt.Fprintf(a.stdout, "Version %s. Only an MCP bundle holds a program; the others need world-model and world-model-hook on PATH.\n", number)
	if dryRun {
		fmt.Fprintln(a.stdout, "Nothing was changed.")
	}
}

// asShellWord quotes a path, where it needs that, for a POSIX shell or for PowerShell.
func asShellWord(path string) string {
	special, quote := `\`, `'\''`
	if runtime.GOOS == "windows" {
		special, quote = "", "''"
	}
	if !strings.ContainsAny(path, special+" \t\n'\"`$&|;<>()[]{}*?!#~,") {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", quote) + "'"
}
