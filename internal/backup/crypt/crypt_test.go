package crypt

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"filippo.io/age"
	"filippo.io/age/armor"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, out io.WriteCloser, text string) {
	if _, err := io.WriteString(out, text); errors.Join(err, out.Close()) != nil {
		t.Fatal("cannot write")
	}
}

func TestAgeItselfOpensWhatIsEncryptedAndTheWriterNeedsNoSecretKey(t *testing.T) {
	first, second := must(age.GenerateHybridIdentity()), must(age.GenerateHybridIdentity())
	var e Encryption
	var file bytes.Buffer
	if err := errors.Join(e.AddRecipients(strings.NewReader("# ann\r\n\r\n"+first.Recipient().String()+"\r\n")), e.AddOwners(strings.NewReader(second.String()))); err != nil {
		t.Fatal(err)
	}
	write(t, must(e.Encrypt(&file)), "plain")
	again := func() io.Reader { return bytes.NewReader(file.Bytes()) }
	for _, plain := range []io.Reader{must(age.Decrypt(again(), first)), must(age.Decrypt(again(), second)), must(e.Decrypt(again()))} {
		if got := must(io.ReadAll(plain)); string(got) != "plain" {
			t.Errorf("got %q", got)
		}
	}
}

func TestAnArmoredIdentityFileIsOpenedWithItsPassphrase(t *testing.T) {
	key, lock := must(age.GenerateX25519Identity()), must(age.NewScryptRecipient("open sesame")) //nolint:staticcheck // most keys are still of this kind
	lock.SetWorkFactor(2)
	var keyFile, file bytes.Buffer
	armored := armor.NewWriter(&keyFile)
	write(t, must(age.Encrypt(armored, lock)), key.String())
	write(t, armored, "")
	write(t, must(age.Encrypt(&file, key.Recipient())), "plain")
	typed := "open barley"
	d := Decryption{Asker: Asker{Passphrase: func(string) (string, error) { return typed, nil }}}
	if err := d.AddIdentities(bytes.NewReader(keyFile.Bytes())); err == nil || !strings.Contains(err.Error(), "not its passphrase") {
		t.Errorf("got %v", err)
	}
	typed = "open sesame"
	if err := d.AddIdentities(&keyFile); err != nil || string(must(io.ReadAll(must(d.Decrypt(&file))))) != "plain" {
		t.Errorf("got %v", err)
	}
}

// The text may be a secret that was given by mistake.
func FuzzKeyFilesAreNeverQuoted(f *testing.F) {
	for _, start := range []string{"", "age1", "age1pq1", "age1x1", "ssh-ed25519 ", "AGE-SECRET-KEY-1", "AGE-PLUGIN-X-1", "-----BEGIN", "# comment\n"} {
		f.Add(start)
	}
	f.Fuzz(func(t *testing.T, start string) {
		const secret = "QPZRY9X8GF2TVDW0"
		e := Encryption{Asker: Asker{Passphrase: func(string) (string, error) { return "", io.EOF }}}
		for _, add := range []func(io.Reader) error{e.AddRecipients, e.AddOwners} {
			if err := add(strings.NewReader(start + secret)); err == nil && len(e.recipients) == 0 || err != nil && strings.Contains(err.Error(), secret) && !strings.Contains(start, "age-encryption") {
				t.Errorf("got %v", err)
			}
		}
	})
}
