// Package crypt makes a backup a plain age file, and opens one, with keys in the forms that the age command takes.
package crypt

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"filippo.io/age"
	"filippo.io/age/armor"
)

// Encryption is a backup.Cipher for one backup.
type Encryption struct {
	Asker
	recipients []age.Recipient
	fileKey    []byte
}

// AddPassphrase must be the only key, which is age's rule.
func (e *Encryption) AddPassphrase(passphrase string) error {
	recipient, err := age.NewScryptRecipient(passphrase)
	if err == nil {
		e.recipients = append(e.recipients, recipient)
	}
	return err
}

// Encrypt needs at least one key.
func (e *Encryption) Encrypt(out io.Writer) (io.WriteCloser, error) {
	recipients := slices.Clone(e.recipients)
	for i, recipient := range recipients {
		recipients[i] = witness{recipient, &e.fileKey}
	}
	encrypted, err := age.Encrypt(out, recipients...)
	if err != nil {
		return nil, fmt.Errorf("cannot encrypt: %w", err)
	}
	return encrypted, nil
}

// Decrypt opens only what Encrypt last wrote, and needs no secret key for that.
func (e *Encryption) Decrypt(in io.Reader) (io.Reader, error) {
	return age.Decrypt(in, age.NewInjectedFileKeyIdentity(e.fileKey))
}

// witness is a recipient that notes the key of the file.
type witness struct {
	age.Recipient
	fileKey *[]byte
}

func (w witness) WrapWithLabels(fileKey []byte) (stanzas []*age.Stanza, labels []string, err error) {
	*w.fileKey = slices.Clone(fileKey)
	if labelled, ok := w.Recipient.(age.RecipientWithLabels); ok {
		return labelled.WrapWithLabels(fileKey)
	}
	stanzas, err = w.Wrap(fileKey)
	return stanzas, nil, err
}

// Decryption opens one file, as often as need be, and asks for its passphrase once.
type Decryption struct {
	Asker
	prompt     string
	identities []age.Identity
	fileKey    []byte
	refusal    error
}

// Decrypt returns a file that is not age's as it is.
func (d *Decryption) Decrypt(in io.Reader) (io.Reader, error) {
	const mostBlanks = 1024
	buffered := bufio.NewReader(in)
	first, _ := buffered.Peek(mostBlanks + len(armor.Header)) // the next read fails likewise
	switch {
	case bytes.HasPrefix(first, []byte("age-encryption.org/")):
		in = buffered
	case bytes.HasPrefix(bytes.TrimSpace(first), []byte(armor.Header)):
		in = armor.NewReader(buffered)
	default:
		return buffered, nil
	}
	plain, err := age.Decrypt(in, d)
	if err != nil {
		return nil, cmp.Or(d.refusal, fmt.Errorf("it is cut short or altered (%w)", err))
	}
	return plain, nil
}

// Unwrap implements age.Identity.
func (d *Decryption) Unwrap(stanzas []*age.Stanza) ([]byte, error) {
	if d.fileKey == nil {
		d.fileKey, d.refusal = d.findKey(stanzas)
	}
	return d.fileKey, d.refusal
}

func (d *Decryption) findKey(stanzas []*age.Stanza) ([]byte, error) {
	identities, wrong := d.identities, errors.New("it is encrypted for none of those keys; name another file with --identity")
	switch {
	case slices.ContainsFunc(stanzas, func(s *age.Stanza) bool { return s.Type == "scrypt" }):
		passphrase, err := d.Passphrase(cmp.Or(d.prompt, "Passphrase: "))
		if err != nil {
			return nil, err
		}
		identity, err := age.NewScryptIdentity(passphrase)
		if err != nil {
			return nil, err
		}
		identities, wrong = []age.Identity{identity}, errors.New("that is not its passphrase")
	case len(identities) == 0:
		return nil, errors.New("it is encrypted; name the file with its secret key in --identity")
	}
	for _, identity := range identities {
		if key, err := identity.Unwrap(stanzas); !errors.Is(err, age.ErrIncorrectIdentity) {
			return key, err
		}
	}
	return nil, wrong
}
