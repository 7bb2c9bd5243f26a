package pgtest

import (
	"os"
	"syscall"
)

const (
	quit = syscall.SIGQUIT
	// nobody runs the server in root's place, since it refuses to run as root.
	nobody = 65534
)

// asServer also ends the server with a test that is killed.
func asServer() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Pdeathsig: quit}
	if os.Geteuid() == 0 {
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return attributes
}

func giveToServer(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}
