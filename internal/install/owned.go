package install

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// Owned is a file that is ours as a whole. Its text holds the words "world-model checksum " and twelve zeros, which
// become a checksum. That tells a file of any release from one that the user wrote or edited.
type Owned string

const (
	checksumLabel = "world-model checksum "
	blankChecksum = checksumLabel + "000000000000"
)

var checksumMark = regexp.MustCompile(checksumLabel + "[0-9a-f]{12}")

// Add implements Content.
func (o Owned) Add(text string, force bool) (string, error) {
	switch wanted := signed(string(o)); {
	case withLF(text) == wanted:
		return text, nil
	case text == "" || force || isUntouched(text):
		return wanted, nil
	}
	return "", errForeign
}

// Remove implements Content.
func (Owned) Remove(text string) (string, bool, error) {
	switch {
	case isUntouched(text):
		return "", true, nil
	case checksumMark.MatchString(text):
		return "", true, errForeign
	}
	return text, false, nil
}

func isUntouched(text string) bool {
	return checksumMark.MatchString(text) && signed(text) == withLF(text)
}

func signed(text string) string {
	text = checksumMark.ReplaceAllLiteralString(withLF(text), blankChecksum)
	sum := sha256.Sum256([]byte(text))
	return strings.Replace(text, blankChecksum, fmt.Sprintf("%s%x", checksumLabel, sum[:6]), 1)
}

// withLF undoes what git does to a committed file on Windows.
func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
