package changeset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unsafe"

	"worldmodel/internal/sysfile"
	"worldmodel/internal/textfile"
)

const (
	maxFileSize = 4 << 20
	sniffed     = 8000 // the bytes in which git, too, looks for a zero
)

// Skip is a reason why a file's text was not looked at.
type Skip string

// The reasons.
const (
	Binary     Skip = "binary"
	Large      Skip = "large"
	Link       Skip = "link"
	Submodule  Skip = "submodule"
	Unreadable Skip = "unreadable"
)

func (r *Reader) text(v version, path string) (string, Skip, error) {
	switch {
	case !v.exists():
		return "", "", nil
	case v.mode == modeLink:
		return "", Link, nil
	case v.mode == modeSubmodule:
		return "", Submodule, nil
	case v.proposed != nil:
		return v.proposed.text, v.proposed.skip, nil
	case v.blob == "":
		text, skip := ReadOnDisk(r.absolute(path))
		return text, skip, nil
	}
	text, skip, err := r.blob(v.blob)
	if err != nil {
		return "", "", fmt.Errorf("cannot read %q from git: %w; a partial clone lacks old files, so clone without --filter", path, err)
	}
	return text, skip, nil
}

// ReadOnDisk returns what a file of the working tree holds, or else why that is not text.
func ReadOnDisk(path string) (string, Skip) {
	switch info, err := os.Lstat(path); {
	case err != nil:
		return "", Unreadable
	case info.Mode()&fs.ModeSymlink != 0:
		return "", Link
	case info.IsDir(): // git lists no other folder
		return "", Submodule
	}
	return regularText(path)
}

func regularText(path string) (string, Skip) {
	data, err := sysfile.Read(path, maxFileSize)
	switch {
	case errors.Is(err, sysfile.ErrTooLarge):
		return "", Large
	case err != nil:
		return "", Unreadable
	}
	return decode(data)
}

func (r *Reader) blob(id string) (text string, skip Skip, err error) {
	if r.objects == nil {
		if r.objects, err = start(r.ctx, r.root, "cat-file", "--batch"); err != nil {
			return "", "", err
		}
	}
	if text, skip, err = askForBlob(r.objects, id); err != nil {
		err, r.objects = r.objects.explain(err), nil
	}
	return text, skip, err
}

func askForBlob(objects *process, id string) (string, Skip, error) {
	if _, err := io.WriteString(objects.in, id+"\n"); err != nil {
		return "", "", err
	}
	header, err := objects.out.ReadString('\n')
	if err != nil {
		return "", "", err
	}
	size, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(header), id+" blob "), 10, 64)
	if err != nil {
		return "", "", errors.New("it is missing")
	}
	if size > maxFileSize {
		_, err = io.CopyN(io.Discard, objects.out, size+1)
		return "", Large, err
	}
	data := make([]byte, size+1) // a line end follows
	if _, err := io.ReadFull(objects.out, data); err != nil {
		return "", "", err
	}
	text, skip := decode(data[:size])
	return text, skip, nil
}

// decode takes over data.
func decode(data []byte) (string, Skip) {
	if saved := textfile.Marked(data); saved != textfile.Narrow {
		data = []byte(strings.TrimPrefix(saved.Decode(data), textfile.Mark))
	}
	if bytes.IndexByte(data[:min(len(data), sniffed)], 0) >= 0 {
		return "", Binary
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), "" // a copy would double the cost of reading a package
}

// TextOnDisk returns what a file of the working tree holds, or "" if that is not text.
func TextOnDisk(path string) string {
	text, _ := ReadOnDisk(path)
	return text
}
