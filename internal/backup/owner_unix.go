//go:build unix

package backup

import (
	"os"
	"syscall"
)

// isOwnedLike keeps a store in a shared folder from trusting what another user has put beside it.
func isOwnedLike(path, store string) bool {
	var own, other syscall.Stat_t
	return syscall.Stat(path, &own) == nil && (int(own.Uid) == os.Geteuid() || syscall.Stat(store, &other) == nil && own.Uid == other.Uid)
}

func isOnOneVolume(parent, store string) bool {
	var outer, inner syscall.Stat_t
	return syscall.Stat(parent, &outer) == nil && (syscall.Stat(store, &inner) != nil || outer.Dev == inner.Dev)
}
