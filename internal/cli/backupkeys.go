package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/term"

	"worldmodel/internal/backup"
	"worldmodel/internal/backup/crypt"
	"worldmodel/internal/console"
)

const passphraseVariable = "WORLD_MODEL_PASSPHRASE"

// keyOptions never holds a passphrase, since other users can see a command's arguments.
type keyOptions struct {
	recipients, recipientFiles, identityFiles []string
	byPassphrase                              bool
	passphraseFile                            string
}

func (o keyOptions) hasKeys() bool {
	return len(o.recipients)+len(o.recipientFiles)+len(o.identityFiles) > 0
}

func (o keyOptions) encrypts() bool { return o.hasKeys() || o.byPassphrase || o.passphraseFile != "" }

// checkInput refuses to read two things from standard input.
func (o keyOptions) checkInput(others ...string) error {
	paths := slices.Concat(o.recipientFiles, o.identityFiles, others, []string{o.passphraseFile})
	if first := slices.Index(paths, "-"); first >= 0 && slices.Contains(paths[first+1:], "-") {
		return errors.New("only one file can be - for standard input; name the others")
	}
	return nil
}

func (a *app) asker(o keyOptions) crypt.Asker {
	return crypt.Asker{
		Passphrase: func(prompt string) (string, error) { return a.passphrase(o, prompt) },
		Say:        func(format string, args ...any) { fmt.Fprintf(a.stderr, "world-model: "+format+"\n", args...) },
	}
}

func (a *app) encryption(o keyOptions) (backup.Cipher, error) {
	if !o.encrypts() {
		return backup.Plain{}, nil
	}
	e := &crypt.Encryption{Asker: a.asker(o)}
	// With an identity file, a file of a passphrase can only be meant to open that.
	if o.hasKeys() && (o.byPassphrase || o.passphraseFile != "" && len(o.identityFiles) == 0) {
		return nil, errors.New("age takes a passphrase or keys, and not both; leave one out")
	} else if !o.hasKeys() {
		passphrase, err := a.newPassphrase(o)
		if err != nil {
			return nil, err
		}
		return e, e.AddPassphrase(passphrase)
	}
	if err := o.checkInput(); err != nil {
		return nil, err
	}
	for _, key := range o.recipients {
		if err := e.AddRecipient(key); err != nil {
			return nil, fmt.Errorf("--recipient: %w", err)
		}
	}
	if err := a.readEach(o.recipientFiles, e.AddRecipients); err != nil {
		return nil, err
	}
	return e, a.readEach(o.identityFiles, e.AddOwners)
}

func (a *app) readEach(paths []string, read func(io.Reader) error) error {
	for _, path := range paths {
		file, name := io.NopCloser(a.stdin), "standard input"
		if path != "-" {
			opened, err := os.Open(a.fromDir(path))
			if err != nil {
				return err
			}
			file, name = opened, path
		}
		if err := errors.Join(read(file), file.Close()); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (a *app) newPassphrase(o keyOptions) (string, error) {
	passphrase, err := a.passphrase(o, "Passphrase: ")
	if err != nil || o.passphraseFile != "" || a.env(passphraseVariable) != "" {
		return passphrase, err
	}
	again, err := a.passphrase(o, "The same again: ")
	if err == nil && again != passphrase {
		err = errors.New("the two passphrases differ, so no backup was written")
	}
	return passphrase, err
}

func (a *app) passphrase(o keyOptions, prompt string) (passphrase string, err error) {
	switch terminal, _ := a.stdin.(*os.File); {
	case o.passphraseFile != "":
		err = a.readEach([]string{o.passphraseFile}, func(file io.Reader) error {
			lines := bufio.NewScanner(file)
			lines.Scan()
			passphrase = lines.Text()
			return lines.Err()
		})
	case a.env(passphraseVariable) != "":
		passphrase = a.env(passphraseVariable)
	case console.IsTerminal(a.stdin):
		fmt.Fprint(a.stderr, prompt)
		var typed []byte
		typed, err = term.ReadPassword(int(terminal.Fd()))
		passphrase = string(typed)
		fmt.Fprintln(a.stderr)
	default:
		err = errors.New("there is no terminal to ask for the passphrase; give --passphrase-file, or set " + passphraseVariable)
	}
	if err == nil && passphrase == "" {
		err = errors.New("the passphrase is empty")
	}
	return passphrase, err
}
