package hookrun

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/iotest"
)

func FuzzReadPayload(f *testing.F) {
	for _, seed := range []string{`{"a":"}\""}`, byteOrderMark + byteOrderMark + "{}\r\n", `{"a":[1,{}]}{"b":2}`, `{"a":`, "\xef", " ", "7"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		whole, err := readPayload(strings.NewReader(input))
		dripped, drippedErr := readPayload(iotest.OneByteReader(strings.NewReader(input)))
		switch {
		case (err == nil) != (drippedErr == nil) || err == nil && whole != dripped:
			t.Errorf("at once %q, %v; byte by byte %q, %v", whole, err, dripped, drippedErr)
		case err == nil && !json.Valid([]byte(whole)):
			t.Errorf("took %q", whole)
		case err != nil && json.Valid([]byte(input)):
			t.Errorf("refused %q: %v", input, err)
		}
	})
}
