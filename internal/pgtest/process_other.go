//go:build !linux

package pgtest

import "syscall"

const quit = syscall.SIGQUIT

func asServer() *syscall.SysProcAttr { return nil }

func giveToServer(string) error { return nil }
