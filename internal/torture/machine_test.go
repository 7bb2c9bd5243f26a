//go:build linux

package torture

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"worldmodel/internal/store"
)

// throughTrouble stores something, has the machine refuse writes, and then lets it recover.
func throughTrouble(w world, advice string, begin func() (troubled world, end func())) {
	w.cli("remember", "Releases are signed with the walnut key", "--pin")
	w.wantGuarded()
	stored := w.cli("export")

	troubled, end := begin()
	troubled = troubled.as("second")
	wantText(w, troubled.start(), "walnut", "Never force")
	troubled.wantGuarded()
	wantText(w, troubled.cli("recall", "walnut"), "signed")
	for _, args := range [][]string{{"remember", "The port is 8080"}, {"gc"}, {"undo"}} {
		if refusal := troubled.try(args...); refusal.status != 2 || !strings.Contains(refusal.stderr, advice) || strings.Contains(refusal.stderr, "damaged") {
			w.Errorf("%v: want a refusal with %q, got %+v", args, advice, refusal)
		}
	}
	wantSame(w, "the export meanwhile", troubled.cli("export"), stored)
	// A correction is either kept for later, or the user is told that it was not.
	heard := troubled.hook("UserPromptSubmit", object{"prompt": "No, never run `wipe --all` in this project."})
	troubled.end()
	end()

	w = w.as("third")
	w.start()
	w.wantReload()
	w.cli("remember", "The port is 8080")
	wantText(w, w.cli("export"), stored, "8080")
	if w.Log(heard); !strings.Contains(heard, "could not learn") {
		w.wantDecision("deny", shell("wipe --all"))
	}
	must(w, store.Verify(w.Context(), w.store))
}

// withoutPrivilege makes modes count for root too, whose process starts without the right to override them.
func withoutPrivilege(t *testing.T) func(*exec.Cmd) int {
	return func(cmd *exec.Cmd) int {
		var status int
		done := make(chan error)
		go func() {
			runtime.LockOSThread() // for good, so the thread ends with this goroutine
			var err error
			if os.Geteuid() == 0 {
				err = unix.Prctl(unix.PR_CAPBSET_DROP, unix.CAP_DAC_OVERRIDE, 0, 0, 0)
			}
			if err == nil {
				status = plainly(cmd)
			}
			done <- err
		}()
		if err := <-done; err != nil {
			t.Skip("root cannot give up its rights here:", err)
		}
		return status
	}
}

func TestAReadOnlyStoreGuardsAndAnswers(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chmod := func(folders, files fs.FileMode) {
		must(t, filepath.WalkDir(string(w.store), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return errors.Join(err, os.Chmod(path, folders))
			}
			return os.Chmod(path, files)
		}))
	}
	t.Cleanup(func() { chmod(0o700, 0o600) })
	throughTrouble(w, "cannot be written", func() (world, func()) {
		chmod(0o500, 0o400)
		troubled := w.under(withoutPrivilege(t))
		troubled.wantReload()
		return troubled, func() { chmod(0o700, 0o600) }
	})
}

func TestALimitOnFileSizeLosesNothing(t *testing.T) {
	t.Parallel()
	for _, blocks := range []int{4, 40_000, 2000}[:sized(2, 3)] { // of 512 bytes
		t.Run(fmt.Sprint(blocks), func(t *testing.T) {
			w := newWorld(t)
			throughTrouble(w, "file too large", func() (world, func()) {
				troubled := w.under(func(cmd *exec.Cmd) int {
					cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, blocks), "sh"}, cmd.Args...)
					return plainly(cmd)
				})
				troubled.wantReload()
				return troubled, func() {}
			})
		})
	}
}

// TestAFullDiskLosesNothing runs itself again in a namespace, where it may mount a small file system.
func TestAFullDiskLosesNothing(t *testing.T) {
	const inNamespace = "TORTURE_IN_NAMESPACE"
	t.Parallel()
	if os.Getenv(inNamespace) == "" {
		self, err := os.Executable()
		must(t, err)
		again := exec.Command(self, "-test.run=^"+t.Name()+"$", "-test.v", "-bin="+*bin)
		again.Env, again.SysProcAttr = append(os.Environ(), inNamespace+"=1"), &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
		switch output, err := again.CombinedOutput(); {
		case again.Process == nil || strings.Contains(string(output), "--- SKIP"):
			t.Skipf("no file system can be mounted here: %v\n%s", err, output)
		case err != nil:
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	disk := t.TempDir()
	if err := unix.Mount("tmpfs", disk, "tmpfs", 0, "size=48m"); err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { must(t, unix.Unmount(disk, unix.MNT_DETACH)) })
	w := newWorldIn(t, disk)
	throughTrouble(w, "make room", func() (world, func()) {
		filler := filepath.Join(disk, "filler")
		if err := os.WriteFile(filler, make([]byte, 48<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("the disk is not full: %v", err)
		}
		return w, func() { must(t, os.Remove(filler)) }
	})
}
