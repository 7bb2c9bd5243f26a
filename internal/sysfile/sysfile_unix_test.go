//go:build unix

package sysfile_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"syscall"
	"testing"
	"time"

	"worldmodel/internal/sysfile"
)

func TestReadRefusesWhatCouldHangOrFillMemory(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("five", []byte("12345"), 0o600), os.WriteFile("six", []byte("123456"), 0o600), syscall.Mkfifo("pipe", 0o600)); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]error{
		"five": nil, "six": sysfile.ErrTooLarge, "missing": fs.ErrNotExist, "pipe": sysfile.ErrNotRegular, "/dev/zero": sysfile.ErrNotRegular, ".": sysfile.ErrNotRegular,
	} {
		if data, err := sysfile.Read(name, 5); !errors.Is(err, want) || err == nil && string(data) != "12345" {
			t.Errorf("%s: %q, %v", name, data, err)
		}
	}
}

func TestAStampIsNotTrustedRightAfterAWrite(t *testing.T) {
	t.Chdir(t.TempDir())
	stamp := func(age time.Duration) (stamp sysfile.Stamp) {
		info, _ := os.Stat("rules")
		stamp.Add("rules", info.ModTime().Add(age))
		return stamp
	}
	if err := os.WriteFile("rules", []byte("a"), 0o600); err != nil {
		t.Fatal(err)
	}
	fresh, settled := stamp(time.Millisecond), stamp(time.Minute)
	if !fresh.Unsettled || settled.Unsettled || !bytes.Equal(fresh.Bytes, settled.Bytes) {
		t.Errorf("fresh %+v, settled %+v", fresh, settled)
	}

	info, _ := os.Stat("rules")
	if err := errors.Join(os.WriteFile("new", []byte("b"), 0o600), os.Chtimes("new", info.ModTime(), info.ModTime()), os.Rename("new", "rules")); err != nil {
		t.Fatal(err)
	}
	if bytes.Equal(stamp(time.Minute).Bytes, settled.Bytes) {
		t.Error("another file of the same size and time has the same stamp")
	}
}
