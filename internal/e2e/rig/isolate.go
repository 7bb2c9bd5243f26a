//go:build e2e

package rig

import (
	"fmt"
	"net"
	"os"
	"testing"
)

// Isolate runs the tests in a new network namespace that has only loopback, and returns their exit status.
// Where no such namespace can be had, it runs none.
func Isolate(m *testing.M) int {
	status, err := runIsolated(m)
	if err != nil {
		fmt.Fprintf(os.Stderr, "e2e: harnesses run only in a loopback-only network namespace, and there is none: %v\n", err)
		return 1
	}
	return status
}

func checkIsolated() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, found := range interfaces {
		// Some kernels put idle tunnel devices into every namespace.
		if found.Flags&net.FlagUp != 0 && found.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network interface %s is up", found.Name)
		}
	}
	return nil
}
