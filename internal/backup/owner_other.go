//go:build !unix

package backup

func isOwnedLike(string, string) bool { return true }

func isOnOneVolume(parent, store string) bool { return parent != store }
