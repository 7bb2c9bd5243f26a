package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"worldmodel/internal/backup"
	"worldmodel/internal/console"
	"worldmodel/internal/memory"
	"worldmodel/internal/oldstore"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
)

func newExportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Print every memory and learned rule, ended ones too, as JSON Lines",
		Example: "  world-model export > memories.jsonl",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("export prints to standard output; run `world-model export > %s`", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := a.project()
			if err != nil {
				return err
			}
			if !console.IsTerminal(a.stdout) {
				return store.Export(cmd.Context(), found.Store, a.stdout)
			}
			var lines strings.Builder
			err = store.Export(cmd.Context(), found.Store, &lines)
			fmt.Fprint(a.stdout, terminal.Escape(lines.String()))
			return err
		},
	}
	cmd.Flags().Bool("json", false, "print JSON Lines, as it does without this")
	return cmd
}

func newImportCommand(a *app) *cobra.Command {
	var asJSON bool
	var options oldstore.Options
	cmd := &cobra.Command{
		Use:   "import FILE|DIR",
		Short: "Add memories from JSON Lines, or a whole store of World Model MCP",
		Long: "Add the memories in FILE, or on standard input if it is -. Each line is a JSON object that needs only \"text\".\n" +
			"Nothing is imported unless every line is good, and importing a file again adds nothing.\n\n" +
			"DIR is a store of World Model MCP, or a project that has one in .claude/world-model. Its files are only read.\n" +
			"A second run takes only the rows that are new. If a database is damaged, the rest is imported and the exit status is 1.",
		Example: "  world-model import memories.jsonl\n  echo '{\"text\": \"Orders ship from Leeds\"}' | world-model import -\n  world-model import .claude/world-model",
		Args:    needs("one file or folder, or - for standard input", true),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := a.project()
			if err != nil {
				return err
			}
			if args[0] != "-" && sysfile.IsDir(a.fromDir(args[0])) {
				return a.importOldStore(cmd.Context(), found, a.fromDir(args[0]), options, asJSON)
			} else if options.DryRun || options.Again {
				return fmt.Errorf("--dry-run and --again are for a store of World Model MCP, and %s is not a folder", args[0])
			}
			input, name, err := a.openImport(args[0])
			if err != nil {
				return err
			}
			defer input.Close()
			endProgress := a.progressUnlessTyped("Importing", args[0] == "-")
			result, err := importLines(cmd.Context(), found.Store, bufio.NewReader(input), name)
			endProgress()
			if _, isBadLine := errors.AsType[*memory.LineError](err); isBadLine {
				return fmt.Errorf("%s, %w. Nothing was imported", name, err)
			} else if err != nil {
				return err
			}
			return a.print(result, asJSON)
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would become of DIR, and change nothing")
	cmd.Flags().BoolVar(&options.Again, "again", false, "also take those rows of DIR that were imported before, and then undone or purged")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func importLines(ctx context.Context, dir project.Store, lines *bufio.Reader, name string) (store.Imported, error) {
	if backup.IsBackup(lines) {
		return store.Imported{}, fmt.Errorf("%s is a backup or is encrypted, and no export; `world-model restore` reads a backup", name)
	}
	return store.Import(ctx, dir, lines, byCommand)
}

func (a *app) importOldStore(ctx context.Context, p project.Project, dir string, options oldstore.Options, asJSON bool) error {
	options.Env = a.env
	progress := a.progress("Importing")
	report, err := oldstore.Import(ctx, p, dir, options)
	progress.End()
	if err == nil {
		err = a.print(report, asJSON)
	}
	if err == nil && len(report.Damaged) > 0 {
		return errFindings
	}
	return err
}

func (a *app) openImport(path string) (input io.ReadCloser, name string, err error) {
	if path == "-" {
		return io.NopCloser(a.stdin), "standard input", nil
	}
	if dir := filepath.Dir(path); filepath.Ext(path) == ".db" && project.IsOldStore(a.fromDir(dir)) {
		return nil, "", fmt.Errorf("%s is one part of a store of World Model MCP; name its folder, %s", path, dir)
	}
	input, err = os.Open(a.fromDir(path))
	return input, path, err
}

// warnOfOldStore tells whoever reads a server's log, and returns the same for its model.
func (a *app) warnOfOldStore() (notice string) {
	found, _ := a.project() // without one there is no old store
	for _, dir := range found.OldStoresToImport(a.env) {
		fmt.Fprintln(a.stderr, "world-model:", project.ImportHint(dir))
		notice += " Tell the user that " + project.ImportHint(dir) + "."
	}
	return notice
}
