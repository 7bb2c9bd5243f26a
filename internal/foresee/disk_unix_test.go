//go:build unix

package foresee_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"worldmodel/internal/action"
	"worldmodel/internal/foresee"
	"worldmodel/internal/overlay"
)

func link(t *testing.T, dir, name, target string) {
	t.Helper()
	if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
		t.Fatal(err)
	}
}

func TestLinksAreFollowedOrReplacedAsTheSystemDoes(t *testing.T) {
	dir, err := filepath.EvalSymlinks(workspace(t))
	if err != nil {
		t.Fatal(err)
	}
	link(t, dir, "file", "a.txt")
	link(t, dir, "folder", "src/deep")
	for script, want := range map[string]string{
		"echo > file":                        "file",
		"cp b.txt file":                      "file",
		"ln -sf b.txt file":                  "file unlinked",
		"ln -sfn src folder":                 "folder unlinked",
		"rm file; echo > file":               "file unlinked",
		"mv b.txt file":                      "file unlinked; b.txt",
		"rm -r folder":                       "folder unlinked",
		"echo > folder/../n":                 "src/n",
		"cd folder; echo > ../n":             "src/n",
		"cd folder/..; echo > n":             "n",
		"ln -s src d; echo > d/n":            "d; src/n",
		"ln -s ../a.txt src/l; : > src/l":    "src/l; a.txt",
		"find . -type l -name 'fi*' -delete": "file unlinked",
	} {
		var paths []string
		for _, c := range mustForesee(t, action.Call{Tool: action.Shell, Dir: dir, Text: script}).Changes {
			if c.Unlinked {
				c.Path += " unlinked"
			}
			paths = append(paths, c.Path)
		}
		if got := brief(dir, paths); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

// Opening the pipe would wait for ever, and the device and the loop of links have no end.
func TestPipesDevicesAndLoopsAreNotRead(t *testing.T) {
	dir := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	link(t, dir, "zero", "/dev/zero")
	link(t, dir, "loop", ".")
	for _, name := range []string{"pipe", "zero"} {
		calls := []action.Call{{Tool: action.Write}, {Tool: action.ReadFile}, {Tool: action.Edit, Edits: edits{{Old: "a"}}}}
		for _, script := range []string{
			"cat $f | sh", "echo x >> $f", "sed -i s/a/b/ $f", "source $f", "git apply $f", "git commit -F $f", "sed -f $f $f | a",
			"while read x; do :; done < $f", "grep -rl x . | xargs rm", "shopt -s globstar; rm **/none", "echo $f/*",
			`python -c "open('$f').read()"`,
		} {
			calls = append(calls, action.Call{Tool: action.Shell, Text: "f=" + name + "; " + script})
		}
		for _, call := range calls {
			call.Dir, call.Path = dir, name
			if act := mustForesee(t, call); len(act.Changes)+len(act.Reads) > 0 && reads(dir, act) != "." {
				t.Errorf("%+v: changes %q, reads %q", call, changes(dir, act), reads(dir, act))
			}
		}
	}
}

func TestAFolderPastTheLimitIsNotTakenForEmpty(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "full/kept", "")
	script := fmt.Sprintf("for i in {1..%d}; do : full/* full/* full/*; done; rmdir full; find full -type d -delete", overlay.MaxListed/5)
	act, err := see(action.Call{Tool: action.Shell, Dir: dir, Text: script})
	if !errors.Is(err, foresee.ErrLimit) || len(act.Changes) > 0 {
		t.Errorf("got %q, %v", changes(dir, act), err)
	}
}
