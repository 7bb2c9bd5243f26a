//go:build linux || darwin

package badgerkv

import "syscall"

func freeSpace(dir string) (bytes uint64, known bool) {
	var stat syscall.Statfs_t
	err := syscall.Statfs(dir, &stat)
	return stat.Bavail * uint64(stat.Bsize), err == nil && stat.Blocks > 0
}

func fileSizeLimit() (bytes uint64, known bool) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit)
	return limit.Cur, err == nil
}
