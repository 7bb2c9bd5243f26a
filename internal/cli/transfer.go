package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"worldmodel/internal/memory"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
)

func newExportCommand(a *app) *cobra.Command {
	return &cobra.Command{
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
			return store.Export(cmd.Context(), found.Store, a.stdout)
		},
	}
}

func newImportCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Add memories from JSON Lines",
		Long: "Add the memories in FILE, or on standard input if it is -. Each line is a JSON object that needs only \"text\".\n" +
			"Nothing is imported unless every line is good, and importing a file again adds nothing.",
		Example: "  world-model import memories.jsonl\n  echo '{\"text\": \"Orders ship from Leeds\"}' | world-model import -",
		Args:    needs("one file, or - for standard input", true),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := a.project()
			if err != nil {
				return err
			}
			input, name, err := a.openImport(args[0])
			if err != nil {
				return err
			}
			defer input.Close()
			result, err := store.Import(cmd.Context(), found.Store, input, byCommand)
			if _, isBadLine := errors.AsType[*memory.LineError](err); isBadLine {
				return fmt.Errorf("%s, %w. Nothing was imported", name, err)
			} else if err != nil {
				return err
			}
			return a.print(result, asJSON)
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (a *app) openImport(path string) (input io.ReadCloser, name string, err error) {
	if path == "-" {
		return io.NopCloser(a.stdin), "standard input", nil
	}
	if sysfile.IsDir(a.fromDir(path)) {
		return nil, "", fmt.Errorf("%s is a folder; name a JSON Lines file, such as `world-model export` prints", path)
	}
	input, err = os.Open(a.fromDir(path))
	return input, path, err
}

// fromDir is the file that a path names for a command started in --project-dir.
func (a *app) fromDir(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.projectDir, path)
}
