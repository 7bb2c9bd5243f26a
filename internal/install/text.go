package install

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"unicode/utf16"

	"worldmodel/internal/sysfile"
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
	for _, e := range []Encoding{UTF16LE, utf16BE} {
		if rest, ok := strings.CutPrefix(data, string(e)); ok {
			units := make([]uint16, len(rest)/2)
			_, _ = binary.Decode([]byte(rest), e.order(), units) // the sizes agree
			if text := string(utf16.Decode(units)); e.encode(text) == data {
				return text, e, nil
			}
			return "", e, errors.New("the file is damaged UTF-16 and must be saved as UTF-8")
		}
	}
	if text, ok := strings.CutPrefix(data, string(MarkedUTF8)); ok {
		return text, MarkedUTF8, nil
	}
	return data, plainUTF8, nil
}

func (e Encoding) encode(text string) string {
	if e != UTF16LE && e != utf16BE {
		return string(e) + text
	}
	data, _ := binary.Append([]byte(e), e.order(), utf16.Encode([]rune(text))) // a slice of integers cannot fail
	return string(data)
}

func (e Encoding) order() binary.ByteOrder {
	if e == utf16BE {
		return binary.BigEndian
	}
	return binary.LittleEndian
}
