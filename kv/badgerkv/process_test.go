//go:build unix

package badgerkv

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"worldmodel/kv"
)

const roleVariable = "BADGERKV_TEST_ROLE"

// TestMain lets the test binary play another process, in the folder that is its working directory.
func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		os.Exit(m.Run())
	}
	if err := play(role); err != nil {
		fmt.Println(err)
	}
}

func play(role string) error {
	switch role {
	case "stranger":
		if os.Getuid() == 0 { // root may write anywhere
			if err := syscall.Setuid(65534); err != nil {
				return err
			}
		}
		all, readErr := load(OpenReadOnly, "db", "lock")
		_, writeErr := load(Open, "db", "lock")
		fmt.Println(len(all), readErr, errors.Is(writeErr, kv.ErrReadOnly))
		return nil
	case "limited":
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: 1 << 20}); err != nil {
			return err
		}
		_, err := load(Open, "db", "lock")
		return err
	}
	for n := 0; ; n++ {
		db, err := Open(context.Background(), "db", "lock")
		if err != nil {
			return err
		}
		key := role + "-" + strconv.Itoa(n)
		if err := db.Update(context.Background(), func(tx kv.Writer) error {
			return errors.Join(tx.Set("first "+key, nil), tx.Set("second "+key, nil))
		}); err != nil {
			return err
		}
		if fmt.Println(key); role == "holder" {
			time.Sleep(time.Hour)
		}
		if err := errors.Join(db.Maintain(), db.Close()); err != nil {
			return err
		}
	}
}

func (f folder) command(role string) *exec.Cmd {
	self, err := os.Executable()
	f.must(err)
	cmd := exec.CommandContext(f.Context(), self)
	cmd.Dir, cmd.Env, cmd.Stderr = f.root, append(os.Environ(), roleVariable+"="+role, "TMPDIR=/tmp"), os.Stderr
	return cmd
}

// kill ends a writer some time after its first write, and returns the keys that it acknowledged.
func (f folder) kill(role string, after time.Duration) []string {
	cmd := f.command(role)
	pipe, err := cmd.StdoutPipe()
	f.must(errors.Join(err, cmd.Start()))
	out := bufio.NewReader(pipe)
	_, _ = out.Peek(1)
	time.Sleep(after)
	_ = cmd.Process.Kill()
	printed, _ := io.ReadAll(out)
	_ = cmd.Wait()
	if !strings.HasPrefix(string(printed), role) {
		f.Fatalf("the writer said %q", printed)
	}
	return strings.Fields(string(printed))
}

func TestKillsLoseNoAcknowledgedWriteAndSplitNone(t *testing.T) {
	f, dice := newFolder(t), rand.New(rand.NewPCG(1, 2))
	var acknowledged []string
	for round := range 30 {
		acknowledged = append(acknowledged, f.kill("writer"+strconv.Itoa(round), time.Duration(dice.IntN(40_000))*time.Microsecond)...)
		if round%3 > 0 {
			continue // the next writer must cope by itself
		}
		all, err := load(OpenReadOnly, f.dir, f.lock)
		f.must(err)
		for _, key := range acknowledged {
			if _, ok := all["second "+key]; !ok {
				t.Fatalf("%s is lost", key)
			}
		}
		if len(all)%2 != 0 {
			t.Fatal("a transaction was split")
		}
	}
}

func (f folder) chmodAll(dirs, files os.FileMode) {
	f.must(filepath.Walk(f.root, func(path string, info os.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return errors.Join(err, os.Chmod(path, dirs))
		}
		return os.Chmod(path, files)
	}))
}

func TestAReadOnlyFolderAnswersAndRefusesWrites(t *testing.T) {
	for name, prepare := range map[string]func(folder){
		"closed":            func(f folder) { f.fill(2) },
		"after a kill":      func(f folder) { f.kill("holder", 0) },
		"with no lock file": func(f folder) { f.fill(2); f.must(os.Remove(f.lock)) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			prepare(f)
			f.chmodAll(0o555, 0o444)
			defer f.chmodAll(0o700, 0o600)
			if out, err := f.command("stranger").Output(); string(out) != "2 <nil> true\n" {
				t.Errorf("got %q and %v", out, err)
			}
		})
	}
}

func TestALimitOnFileSizeIsNoDamageAndLosesNothing(t *testing.T) {
	f := newFolder(t)
	f.fill(2)
	if out, err := f.command("limited").Output(); !strings.Contains(string(out), "would not let the database open: file too large") {
		t.Errorf("got %q and %v", out, err)
	}
	f.expectKeys(OpenReadOnly, 2)
}
