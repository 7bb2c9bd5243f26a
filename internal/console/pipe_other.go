//go:build !unix

package console

// HasLostReader is false where only a write can tell.
func HasLostReader(any) bool { return false }
