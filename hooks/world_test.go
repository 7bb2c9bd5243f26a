package hooks_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/cli"
	"worldmodel/internal/project"
)

const asCLI = "TEST_AS_WORLD_MODEL"

// TestMain lets the test binary stand in for the world-model binary that hooks hand over to.
func TestMain(m *testing.M) {
	if os.Getenv(asCLI) != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr, os.Getenv))
	}
	os.Exit(m.Run())
}

const (
	rulesFile = project.RulesPath
	noLog     = "[[rule]]\nid = 'no-log'\nmessage = 'Use the logger.'\nforbid = 'console.log'\npaths = ['src/**']\n"
)

var everyHarness = []string{"claude", "codex", "cursor", "pi"}

type files map[string]string

// world is a git repository and a home folder.
type world struct {
	t          *testing.T
	root, home string
	core       string
	environ    []string
	skew       time.Duration // of the hook's clock
}

func newWorld(t *testing.T, content files) *world {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	// The clock runs ahead so that files count as settled, and compiled rules are used again as in real life.
	w := &world{t: t, root: filepath.Join(dir, "my app"), home: filepath.Join(dir, "home"), core: self, skew: time.Minute}
	w.environ = []string{"HOME=" + w.home, "PATH=" + os.Getenv("PATH"), asCLI + "=1"}
	w.write(files{"../home/.gitconfig": "[user]\nname = dev\nemail = dev@example.com\n", "README": ""})
	w.write(content)
	w.git("init", "-q")
	return w
}

func (w *world) at(root string) *world {
	moved := *w
	moved.root = root
	return &moved
}

func (w *world) with(variables ...string) *world {
	changed := *w
	changed.environ = slices.Concat(variables, w.environ)
	return &changed
}

func (w *world) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return w.root + "/" + name
}

func (w *world) store() project.Store { return project.Store(w.path(".git/world-model")) }

func (w *world) write(content files) {
	w.t.Helper()
	for name, text := range content {
		path := filepath.Clean(w.path(name))
		w.must(os.MkdirAll(filepath.Dir(path), 0o755))
		w.must(os.WriteFile(path, []byte(text), 0o644))
	}
}

func (w *world) read(name string) string {
	data, _ := os.ReadFile(w.path(name))
	return string(data)
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) git(args ...string) string {
	w.t.Helper()
	git := exec.Command("git", args...)
	git.Dir, git.Env = w.root, w.environ
	output, err := git.CombinedOutput()
	if err != nil {
		w.t.Fatalf("git %v: %v: %s", args, err, output)
	}
	return string(output)
}

func (w *world) commit() {
	w.git("add", "-A")
	w.git("commit", "-qm", "Start")
}

func (w *world) getenv(name string) string {
	for _, entry := range w.environ {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func (w *world) tryCLI(args ...string) (string, int) {
	var output bytes.Buffer
	status := cli.Run(append([]string{"-C", w.root}, args...), strings.NewReader(""), &output, &output, w.getenv)
	return output.String(), status
}

func (w *world) cli(args ...string) string {
	w.t.Helper()
	output, status := w.tryCLI(args...)
	if status != 0 {
		w.t.Fatalf("world-model %v: exit %d: %s", args, status, output)
	}
	return output
}

func (w *world) events() int64 { return gjson.Get(w.cli("status", "--json"), "events").Int() }

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func wantNoText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %q in:\n%s", part, text)
		}
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// inEachHarness runs a test once for each harness, side by side.
func inEachHarness(t *testing.T, test func(t *testing.T, harness string)) {
	t.Parallel()
	for _, harness := range everyHarness {
		t.Run(harness, func(t *testing.T) {
			t.Parallel()
			test(t, harness)
		})
	}
}
