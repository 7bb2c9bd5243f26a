//go:build unix

package main

import (
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAShortYearIsLivedAndMeasured(t *testing.T) {
	program, programErr := exec.LookPath("world-model")
	empty, emptyErr := exec.LookPath("true")
	if err := errors.Join(programErr, emptyErr); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := benchYear(&out, options{bin: filepath.Dir(program), empty: empty, rounds: 1, year: yearSize{days: 1, conversations: 4, calls: 400}})
	if err != nil || !strings.Contains(out.String(), "in 4 conversations") {
		t.Errorf("got %v after %s", err, out.String())
	}
}

func TestAYearThatSlowsOrSwellsMissesItsTarget(t *testing.T) {
	on := func(day int, took time.Duration, used room) *stage {
		return &stage{
			day: day, parts: map[string]room{"db": used},
			floor: result{times: []time.Duration{10}}, results: []result{{times: []time.Duration{took}}},
		}
	}
	for name, c := range map[string]struct {
		last *stage
		want error
	}{
		"flat":           {on(365, 22, room{storeLimit, fileLimit}), nil},
		"slower":         {on(365, 30, room{}), errMissed},
		"too large":      {on(365, 20, room{bytes: storeLimit + 1}), errMissed},
		"too many files": {on(365, 20, room{files: fileLimit + 1}), errMissed},
	} {
		if got := reportYear(io.Discard, "", []*stage{on(1, 10, room{}), on(settledDay, 20, room{}), c.last}); !errors.Is(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
