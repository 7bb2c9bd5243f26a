package aftermath

import (
	"bufio"
	"reflect"
	"strings"
	"testing"
	"time"

	"worldmodel/internal/rules"
)

func sample() baseline {
	return baseline{"session", time.Unix(5, 6), time.Second, "position", taken, "web", map[string]survey{
		"a b\n.ts": {"stamp", "rules", "text", 1 << 31, []rules.Trace{{Pattern: 1, Line: 2, Call: 1<<32 - 1}, {}}},
		"unread":   {},
	}}
}

// A baseline that lost some files would have them pass for clean.
func TestABaselineIsReadWholeOrNotAtAll(t *testing.T) {
	data := sample().encode()
	if got := decodeBaseline(data); !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v", got)
	}
	for size := range len(data) {
		if got := decodeBaseline(data[:size]); got.state != "" {
			t.Errorf("%d bytes read as %+v", size, got)
		}
	}
}

func FuzzBaseline(f *testing.F) {
	f.Add(sample().encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if b := decodeBaseline(data); b.dirty != nil && !reflect.DeepEqual(decodeBaseline(b.encode()), b) {
			t.Errorf("%+v does not survive a second reading", b)
		}
	})
}

func FuzzBlobs(f *testing.F) {
	f.Add("HEAD:a 1 missing\n0f blob 3\nx\ny\n0f blob 0\n\n")
	f.Add("0f blob -1\n")
	f.Add("0f blob 9223372036854775807\n")
	f.Fuzz(func(t *testing.T, output string) {
		_ = readBlobs(bufio.NewReader(strings.NewReader(output)), []string{"a 1", "b", "c"}, func(_, text string) {
			if text != tooLarge && !strings.Contains(output, "\n"+text) {
				t.Errorf("%q is not in the output", text)
			}
		})
	})
}
