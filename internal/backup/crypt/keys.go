package crypt

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"filippo.io/age"
	"filippo.io/age/plugin"
)

const maxKeyFile = 16 << 20

// errSSH stands for age's support of SSH keys, whose package would slow the start of every prompt.
var errSSH = errors.New("SSH keys are not taken here; pipe through age itself: `world-model backup - | age -R KEY.pub`, " +
	"and `age -d -i KEY FILE | world-model restore -`")

// Asker gets what only the user knows.
type Asker struct {
	Passphrase func(prompt string) (string, error)
	Say        func(format string, args ...any) // for plugins
}

func (a Asker) ui() *plugin.ClientUI { return plugin.NewTerminalUI(a.Say, a.Say) }

// AddRecipient takes a public key. No error repeats it, since it may be a secret one by mistake.
func (e *Encryption) AddRecipient(key string) (err error) {
	var recipient age.Recipient
	switch {
	case strings.HasPrefix(key, "age1pq1"):
		recipient, err = age.ParseHybridRecipient(key)
	case strings.HasPrefix(key, "age1") && strings.Count(key, "1") > 1:
		recipient, err = plugin.NewRecipient(key, e.ui())
	case strings.HasPrefix(key, "age1"):
		recipient, err = age.ParseX25519Recipient(key) //nolint:staticcheck // most keys are still of this kind
	case strings.HasPrefix(key, "ssh-"):
		return errSSH
	case strings.HasPrefix(key, "AGE-"):
		return errors.New("that is a secret key; give its public key, or its file to --identity")
	default:
		return errors.New("that is no public key of age; one begins with age1, and `age-keygen` makes one")
	}
	if err != nil {
		return errors.New("that public key is mistyped or cut short; copy it again")
	}
	e.recipients = append(e.recipients, recipient)
	return nil
}

// AddRecipients takes a file with a public key on each line.
func (e *Encryption) AddRecipients(file io.Reader) error {
	text, err := readKeyFile(file)
	if err != nil {
		return err
	}
	return eachKey(text, e.AddRecipient)
}

// AddOwners takes the public halves of the keys in an identity file.
func (e *Encryption) AddOwners(file io.Reader) error {
	identities, err := e.readIdentities(file)
	for _, identity := range identities {
		switch own := identity.(type) {
		case *age.X25519Identity:
			e.recipients = append(e.recipients, own.Recipient())
		case *age.HybridIdentity:
			e.recipients = append(e.recipients, own.Recipient())
		case *plugin.Identity:
			e.recipients = append(e.recipients, own.Recipient())
		}
	}
	return err
}

// AddIdentities takes a file of secret keys, which may itself be encrypted with a passphrase.
func (d *Decryption) AddIdentities(file io.Reader) error {
	identities, err := d.readIdentities(file)
	d.identities = append(d.identities, identities...)
	return err
}

func (a Asker) readIdentities(file io.Reader) (identities []age.Identity, err error) {
	plain, err := (&Decryption{Asker: a, prompt: "Passphrase of the identity file: "}).Decrypt(file)
	if err != nil {
		return nil, err
	}
	text, err := readKeyFile(plain)
	if err != nil {
		return nil, err
	}
	err = eachKey(text, func(key string) error {
		var identity age.Identity
		switch {
		case strings.HasPrefix(key, "AGE-PLUGIN-"):
			identity, err = plugin.NewIdentity(key, a.ui())
		case strings.HasPrefix(key, "AGE-SECRET-KEY-PQ-1"):
			identity, err = age.ParseHybridIdentity(key)
		case strings.HasPrefix(key, "-----BEGIN"):
			return errSSH
		default:
			identity, err = age.ParseX25519Identity(key)
		}
		if err != nil {
			return errors.New("that is no secret key of age; name the file that `age-keygen` wrote")
		}
		identities = append(identities, identity)
		return nil
	})
	return identities, err
}

func readKeyFile(file io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(file, maxKeyFile+1))
	if len(text) > maxKeyFile {
		return nil, errors.New("it is too large to be a file of keys")
	}
	return text, err
}

// eachKey passes over empty lines and comments.
func eachKey(text []byte, take func(string) error) error {
	number, found := 0, false
	for line := range bytes.Lines(text) {
		key := strings.TrimSpace(string(line))
		if number++; key == "" || strings.HasPrefix(key, "#") {
			continue
		}
		if err := take(key); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		found = true
	}
	if !found {
		return errors.New("it holds no key")
	}
	return nil
}
