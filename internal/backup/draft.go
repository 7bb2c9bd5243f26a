package backup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/sysfile"
)

// Cipher encrypts a backup. It can decrypt what it has just encrypted, whoever that is for.
type Cipher interface {
	Encrypt(io.Writer) (io.WriteCloser, error)
	Decrypt(io.Reader) (io.Reader, error)
}

// Plain is the Cipher that changes nothing.
type Plain struct{}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// Encrypt implements Cipher.
func (Plain) Encrypt(out io.Writer) (io.WriteCloser, error) { return unclosed{out}, nil }

// Decrypt implements Cipher.
func (Plain) Decrypt(in io.Reader) (io.Reader, error) { return in, nil }

// ReadBack verifies a backup that has just been written.
func ReadBack(in io.Reader, cipher Cipher) error {
	plain, err := cipher.Decrypt(in)
	if err == nil {
		_, err = Verify(plain)
	}
	if err != nil {
		return fmt.Errorf("the backup does not read back: %w; check the disk", err)
	}
	return nil
}

// Draft is a private file that gets its name only once it has been read back. Discard it in any case.
type Draft struct {
	*os.File
	Path string // that it will have
}

// NewDraft makes the file in the folder of path.
func NewDraft(path string) (*Draft, error) {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), failure.Err)
	}
	return &Draft{file, path}, err
}

// Commit syncs and verifies the file, and names it. Unless it may replace one, the error can match fs.ErrExist.
func (d *Draft) Commit(cipher Cipher, replace bool) error {
	_, err := d.Seek(0, io.SeekStart)
	if err = errors.Join(err, d.Sync()); err == nil {
		err = ReadBack(d, cipher)
	}
	if err := errors.Join(err, d.Close()); err != nil {
		return err
	}
	defer atomicfile.SyncFolder(filepath.Dir(d.Path)) //nolint:errcheck // the file is in place by then
	if !replace {
		// A link fails if the name is taken, but not every file system has links.
		if os.Link(d.Name(), d.Path) == nil {
			return nil
		} else if sysfile.Exists(d.Path) {
			return &fs.PathError{Op: "write", Path: d.Path, Err: fs.ErrExist}
		}
	}
	return sysfile.Rename(d.Name(), d.Path)
}

// Discard leaves a file that has been committed.
func (d *Draft) Discard() {
	_ = d.Close()
	_ = os.Remove(d.Name())
}
