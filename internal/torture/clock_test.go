//go:build linux && amd64

package torture

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/store"
)

const year = 365 * 24 * time.Hour

// skewed runs every process with another time of day, and gives the files that it writes that time too.
func (w world) skewed(by time.Duration) world {
	if by == 0 {
		return w
	}
	launch := tracer{skew: by}.launcher(w)
	return w.under(func(cmd *exec.Cmd) int {
		began := time.Now().Add(-10 * time.Millisecond) // a file's time is coarser
		status := launch(cmd)
		_ = filepath.WalkDir(string(w.store), func(path string, _ fs.DirEntry, _ error) error {
			if info, err := os.Lstat(path); err == nil && info.ModTime().After(began) && info.ModTime().Before(time.Now()) {
				must(w, os.Chtimes(path, time.Time{}, info.ModTime().Add(by)))
			}
			return nil
		})
		return status
	})
}

// acrossJumps runs a test for each way in which the clock can be wrong before a moment or after it.
func acrossJumps(t *testing.T, test func(t *testing.T, before, after world)) {
	t.Parallel()
	jumps := map[string][2]time.Duration{"a year on": {0, year}, "back from next year": {year, 0}}
	if *long {
		jumps["two hours on"], jumps["two hours back"] = [2]time.Duration{0, 2 * time.Hour}, [2]time.Duration{0, -2 * time.Hour}
		jumps["twenty years back"], jumps["on from twenty years ago"] = [2]time.Duration{0, -20 * year}, [2]time.Duration{-20 * year, 0}
	}
	for name, skews := range jumps {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			test(t, w.skewed(skews[0]), w.skewed(skews[1]))
		})
	}
}

func TestAJumpOfTheClockLosesNothingAndRulesStillGuard(t *testing.T) {
	acrossJumps(t, func(t *testing.T, before, after world) {
		before.cli("remember", "The port is 8080", "--key", "port")
		before.cli("remember", "Releases are signed with the walnut key", "--pin")
		before.correct("No, never run `wipe --all` in this project.")
		before.wantDecision("deny", shell("git push --force"))
		before.end()
		stored := before.cli("export")

		after = after.as("second")
		wantText(t, after.start(), "walnut")
		after.wantDecision("deny", shell("wipe --all"))
		after.wantReload()
		after.end()
		after.cli("gc")
		wantSame(t, "the export", after.cli("export"), stored)
		wantSame(t, "denials", gjson.Get(after.cli("stats", "--json"), `rules.#(id=="no-force").calls.denied`).Int(), 1)
		wantText(t, after.cli("recall", "walnut"), "signed")

		after.cli("remember", "The port is 9090", "--key", "port")
		if found := after.cli("recall", "port"); !strings.Contains(found, "9090") || strings.Contains(found, "8080") {
			t.Errorf("the newer value is not the current one: %s", found)
		}
		times := gjson.Get(after.cli("export"), "..#.recorded_at").Array()
		if jump := times[2].Time().Sub(times[0].Time()); jump.Abs() < time.Hour {
			t.Errorf("the clock has moved by only %v", jump)
		}
		after.cli("undo")
		wantSame(t, "the export after an undo", after.cli("export"), stored)
		must(t, store.Verify(t.Context(), after.store))
	})
}
