package plural

import "testing"

func TestCount(t *testing.T) {
	for want, got := range map[string]string{
		"0 rules": Count(0, "rule"), "1 memory": Count(1, "memory"), "2 pinned memories": Count(2, "pinned memory"), "3 days": Count(3, "day"),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
