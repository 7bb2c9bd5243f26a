package install

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"worldmodel/internal/sysfile"
	"worldmodel/internal/textfile"
)

// maxFile bounds a configuration file. Claude Code's ~/.claude.json can reach tens of megabytes.
const maxFile = 64 << 20

// Encoding is the byte-order mark that a file starts with.
type Encoding string

// The encodings that editors save configuration in.
const (
	plainUTF8  Encoding = ""
	MarkedUTF8 Encoding = "\xef\xbb\xbf"
	UTF16LE    Encoding = "\xff\xfe"
	utf16BE    Encoding = "\xfe\xff"
)

// ReadText returns the text of a configuration file, or "" if it cannot be read.
func ReadText(path string) string {
	data, _, _ := readFile(path)
	text, _, _ := decode(data)
	return text
}

func readFile(path string) (data string, found bool, err error) {
	bytes, err := sysfile.Read(path, maxFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", false, nil
	case errors.Is(err, syscall.ENOTDIR):
		return "", false, errors.New("a file stands where its folder should be")
	case errors.Is(err, sysfile.ErrTooLarge):
		return "", false, errors.New("the file is larger than 64 MiB")
	}
	return string(bytes), err == nil, cause(err)
}

func decode(data string) (string, Encoding, error) {
	for _, e := range []Encoding{UTF16LE, utf16BE, MarkedUTF8} {
		if rest, ok := strings.CutPrefix(data, string(e)); ok {
			if text := textfile.Marked([]byte(e)).Decode([]byte(rest)); e.encode(text) == data {
				return text, e, nil
			}
			return "", e, errors.New("the file is damaged UTF-16 and must be saved as UTF-8")
		}
	}
	return data, plainUTF8, nil
}

func (e Encoding) encode(text string) string {
	return string(e) + string(textfile.Marked([]byte(e)).Encode(text))
}
