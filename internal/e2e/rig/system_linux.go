//go:build e2e

package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// insideVariable tells the test binary that it is the copy in the new namespace.
const insideVariable = "E2E_INSIDE_NAMESPACE"

func runIsolated(m *testing.M) (int, error) {
	if os.Getenv(insideVariable) == "" {
		return rerun()
	}
	if err := checkIsolated(); err != nil {
		return 0, err
	}
	if err := raiseLoopback(); err != nil {
		return 0, fmt.Errorf("bring up loopback: %w; run as root, or allow unprivileged user namespaces", err)
	}
	return m.Run(), nil
}

func rerun() (int, error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	asRoot := &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET}
	asUser := &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWNET | unix.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	for _, attributes := range []*syscall.SysProcAttr{asRoot, asUser} {
		cmd := exec.Command(self, os.Args[1:]...)
		cmd.Env = append(os.Environ(), insideVariable+"=1")
		cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdout, os.Stderr, attributes
		if err = cmd.Run(); cmd.ProcessState != nil {
			return cmd.ProcessState.ExitCode(), nil
		}
	}
	return 0, fmt.Errorf("%w; run as root, or allow unprivileged user namespaces", err)
}

func raiseLoopback() error {
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request), unix.Close(socket))
}

func startGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}

func killGroup(cmd *exec.Cmd) { _ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL) }
