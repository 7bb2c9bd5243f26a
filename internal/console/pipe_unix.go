//go:build unix

package console

import (
	"os"

	"golang.org/x/sys/unix"
)

// HasLostReader reports, without writing to it, whether a stream is a pipe whose other end is closed.
func HasLostReader(stream any) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	polled := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLOUT}}
	_, err := unix.Poll(polled, 0)
	return err == nil && polled[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}
