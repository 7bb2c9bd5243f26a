package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"worldmodel/internal/backup"
	"worldmodel/internal/backup/crypt"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
	"worldmodel/internal/upkeep"
)

type restoreOptions struct {
	keyOptions
	asJSON, dryRun, yes, withJournal bool
}

func newRestoreCommand(a *app) *cobra.Command {
	var o restoreOptions
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup in the place of the store",
		Long: "Verify the backup in FILE, or on standard input if it is -, and make the store what it was then.\n" +
			"What that replaces is kept. It asks before it replaces anything; where it cannot ask, it needs --yes.\n" +
			"For a damaged store, `world-model doctor --fix` finds the newest automatic backup by itself.",
		Example: "  world-model restore --dry-run ~/shop.wmbackup\n  world-model restore -i ~/key.txt ~/shop.wmbackup.age",
		Args:    needs("one backup, such as `world-model backup --list` shows", true),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.restore(cmd.Context(), args[0], o) },
	}
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "verify the backup and say what would change, and change nothing")
	cmd.Flags().BoolVar(&o.withJournal, "with-journal", false, "also replay the changes that followed an automatic backup")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	cmd.Flags().StringArrayVarP(&o.identityFiles, "identity", "i", nil, "decrypt with the secret keys of age in this `file`; may be repeated")
	cmd.Flags().StringVar(&o.passphraseFile, "passphrase-file", "", "take the passphrase from the first line of this `file`, and not from "+passphraseVariable+" or the terminal")
	addJSONFlag(cmd, &o.asJSON)
	return cmd
}

func (a *app) restore(ctx context.Context, path string, o restoreOptions) error {
	found, err := a.project()
	if err != nil {
		return err
	}
	source, closeSource, err := a.openBackup(path, o.keyOptions)
	if err != nil {
		return err
	}
	defer closeSource()
	source.WithJournal = o.withJournal
	result := upkeep.Restoration{DryRun: true}
	progress := a.progress("Verifying")
	result.RestorePlan, err = store.PlanRestore(ctx, found.Store, source)
	if progress.End(); err != nil {
		return explainRefusal(path, err)
	} else if o.dryRun {
		return a.print(result, o.asJSON)
	}
	if (result.ReplacesData() || result.IsShared) && !o.yes {
		fmt.Fprintln(a.stderr, terminal.Escape(result.String()))
		if !a.agrees("Restore?") {
			return errors.New("nothing was restored; add --yes to restore without being asked")
		}
	}
	progress = a.progress("Restoring")
	result.Kept, err = store.Restore(ctx, found.Store, source)
	if progress.End(); err != nil {
		return explainRefusal(path, err)
	}
	result.DryRun = false
	return a.print(result, o.asJSON)
}

// openBackup asks for any passphrase at once, so that no lock is held while the user types.
func (a *app) openBackup(path string, o keyOptions) (source store.Source, closeSource func(), err error) {
	keys := &crypt.Decryption{Asker: a.asker(o)}
	if err := o.checkInput(path); err != nil {
		return source, nil, err
	} else if err := a.readEach(o.identityFiles, keys.AddIdentities); err != nil {
		return source, nil, err
	} else if source.Path = a.fromDir(path); path != "-" && sysfile.IsDir(source.Path) {
		return source, nil, fmt.Errorf("%s is a folder; `world-model backup --list` names the automatic backups, "+
			"and `world-model import` takes a store of World Model MCP", path)
	}
	file, closeSource, err := a.openRereadable(path)
	if err != nil {
		return source, nil, err
	}
	source.Open = func() (io.Reader, error) {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return nil, err
		}
		return keys.Decrypt(file)
	}
	if _, err := source.Open(); err != nil {
		closeSource()
		return source, nil, fmt.Errorf("cannot restore %s: %w. Nothing was changed", nameOfInput(path), err)
	}
	return source, closeSource, nil
}

// openRereadable copies a pipe to a private file.
func (a *app) openRereadable(path string) (*os.File, func(), error) {
	if info, err := os.Stat(a.fromDir(path)); path != "-" && (err != nil || info.Mode().IsRegular()) {
		file, err := os.Open(a.fromDir(path))
		return file, func() { _ = file.Close() }, err
	}
	file, err := os.CreateTemp("", "world-model-")
	if err != nil {
		return nil, nil, err
	}
	_ = os.Remove(file.Name()) // where that works on an open file, not even a kill leaves it behind
	discard := func() { _, _ = file.Close(), os.Remove(file.Name()) }
	if err := a.readEach([]string{path}, func(in io.Reader) error { _, err := io.Copy(file, in); return err }); err != nil {
		discard()
		return nil, nil, err
	}
	return file, discard, nil
}

func nameOfInput(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

func explainRefusal(path string, err error) error {
	fix := ""
	switch {
	case errors.Is(err, backup.ErrExport):
		fix = "; `world-model import " + path + "` adds what is in an export"
	case errors.Is(err, backup.ErrForeign):
		fix = "; `world-model backup` writes one, and `world-model import` takes an export or a store of World Model MCP"
	case errors.Is(err, backup.ErrDamaged):
		fix = "; try another copy, or one that `world-model backup --list` shows"
	case !errors.Is(err, backup.ErrNewer):
		return err
	}
	return fmt.Errorf("cannot restore %s: %w%s. Nothing was changed", nameOfInput(path), err, fix)
}
