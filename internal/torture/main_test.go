package torture

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"worldmodel/internal/cli"
	"worldmodel/internal/hookrun"
)

var (
	long = flag.Bool("long", false, "take many more operations, and every step of every command")
	seed = flag.Uint64("seed", 1, "the seed of the operations, and of the steps that a short run picks")
	bin  = flag.String("bin", "", "the absolute `folder` of built binaries, to be run in place of this program")
)

// TestMain lets the test binary play both of ours.
func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case "world-model":
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr, os.Getenv))
	case "world-model-hook":
		hookrun.Run(hookrun.ThisProcess())
	default:
		m.Run()
	}
}

func sized(usual, whenLong int) int {
	if *long {
		return whenLong
	}
	return usual
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantSame(t testing.TB, what string, got, want any) {
	t.Helper()
	if got, want := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); got != want {
		t.Fatalf("%s:\n got %s\nwant %s", what, got, want)
	}
}
