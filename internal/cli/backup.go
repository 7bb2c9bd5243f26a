package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/backup"
	"worldmodel/internal/console"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/upkeep"
)

type backupOptions struct {
	keyOptions
	asJSON, force, list bool
	dueStore            string
}

func newBackupCommand(a *app) *cobra.Command {
	var o backupOptions
	cmd := &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Write a verified backup of the store, encrypted if you wish",
		Long: "Write all that the store holds to FILE, or to standard output if it is -, and read it back to verify it.\n" +
			"If FILE is a folder, the backup gets a name in it. Without FILE it joins the automatic backups, which --list shows.\n" +
			"With a key or a passphrase it is an age file. `world-model restore` brings it back.",
		Example: "  world-model backup ~/shop.wmbackup\n  world-model backup --passphrase ~/shop.wmbackup.age\n" +
			"  world-model backup -R team-keys.txt - > shop.wmbackup.age\n  world-model backup --list",
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.dueStore != "" {
				return store.RollIfDue(cmd.Context(), project.Store(o.dueStore))
			}
			found, err := a.project()
			switch {
			case err != nil:
				return err
			case o.list && (len(args) > 0 || o.encrypts()):
				return errors.New("--list takes no file and no key; `world-model restore --dry-run FILE` says what a backup holds")
			case o.list:
				return a.print(upkeep.ListBackups(found.Store), o.asJSON)
			case len(args) > 0:
				return a.backUp(cmd.Context(), found, args[0], o)
			case o.encrypts():
				return errors.New("an encrypted backup needs a FILE, or - for standard output; the automatic ones are not encrypted")
			}
			progress := a.progress("Backing up")
			point, err := store.Roll(cmd.Context(), found.Store)
			if progress.End(); err != nil {
				return err
			}
			return a.print(upkeep.Backup{State: point.State, Path: point.Path, Bytes: point.Bytes, Automatic: true}, o.asJSON)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.list, "list", false, "list the automatic backups, and what restores have replaced")
	flags.BoolVarP(&o.force, "force", "f", false, "replace FILE if it exists")
	flags.StringArrayVarP(&o.recipients, "recipient", "r", nil, "encrypt for this public `key` of age; may be repeated")
	flags.StringArrayVarP(&o.recipientFiles, "recipients-file", "R", nil, "encrypt for each public key in this `file`; may be repeated")
	flags.StringArrayVarP(&o.identityFiles, "identity", "i", nil, "encrypt for each secret key in this `file`; may be repeated")
	flags.BoolVarP(&o.byPassphrase, "passphrase", "p", false, "encrypt with a passphrase that you type, or that is in "+passphraseVariable)
	flags.StringVar(&o.passphraseFile, "passphrase-file", "", "encrypt with the passphrase on the first line of this `file`")
	flags.StringVar(&o.dueStore, store.DueBackupFlag, "", "take the automatic backup of this store if one is due")
	flags.Lookup(store.DueBackupFlag).Hidden = true
	addJSONFlag(cmd, &o.asJSON)
	return cmd
}

func (a *app) backUp(ctx context.Context, p project.Project, target string, o backupOptions) (err error) {
	result := upkeep.Backup{Path: target, Encrypted: o.encrypts()}
	switch {
	case target != "-":
		result.Path, err = a.backupPath(p, target, o)
	case o.asJSON:
		err = errors.New("standard output cannot take both the backup and --json; name a FILE")
	case console.IsTerminal(a.stdout):
		err = errors.New("a backup is not text; name a FILE, or send standard output to one")
	}
	if err != nil {
		return err
	}
	cipher, err := a.encryption(o.keyOptions)
	if err != nil {
		return err
	}
	progress := a.progress("Backing up")
	defer progress.End()
	if target == "-" {
		_, err = store.BackUpTo(ctx, p.Store, a.stdout, cipher)
		return err
	}
	if result.State, err = store.BackUp(ctx, p.Store, result.Path, cipher, o.force); errors.Is(err, fs.ErrExist) {
		return errTaken(result.Path)
	} else if err != nil {
		return fmt.Errorf("no backup was written: %w", err)
	}
	info, err := os.Stat(result.Path)
	if progress.End(); err != nil {
		return err
	}
	result.Bytes = info.Size()
	return a.print(result, o.asJSON)
}

// backupPath refuses what it can before a passphrase is typed.
func (a *app) backupPath(p project.Project, target string, o backupOptions) (string, error) {
	path, err := filepath.Abs(a.fromDir(target))
	if err != nil {
		return "", err
	}
	if sysfile.IsDir(path) {
		path = filepath.Join(path, filepath.Base(p.Root)+time.Now().Format("-20060102-150405")+backup.Suffix)
		if o.encrypts() {
			path += ".age"
		}
	} else if target == "" || os.IsPathSeparator(target[len(target)-1]) {
		return "", fmt.Errorf("there is no folder %q; make it first", target)
	}
	info, statErr := os.Stat(path)
	if statErr == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file; give - and send standard output there", target)
	}
	if path, err = atomicfile.Target(path); err != nil {
		return "", err
	}
	switch {
	case statErr == nil && !o.force:
		return "", errTaken(path)
	case strings.HasSuffix(path, ".age") && !o.encrypts():
		return "", fmt.Errorf("%s would not be encrypted; add --recipient or --passphrase, or give it another name", target)
	case sysfile.SameFile(filepath.Dir(path), p.Store.Database()), sysfile.SameFile(filepath.Dir(path), string(backup.ShelfOf(p.Store))):
		return "", fmt.Errorf("world-model replaces the files in %s; put the backup somewhere else", filepath.Dir(path))
	}
	return path, nil
}

func errTaken(path string) error {
	return fmt.Errorf("%s exists; give another name, or add --force to replace it", path)
}
