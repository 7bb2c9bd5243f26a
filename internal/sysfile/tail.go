package sysfile

import "os"

// Tail returns the last bytes of a regular file, at most size of them, or none if it cannot be read.
func Tail(path string, size int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	tail := make([]byte, min(size, info.Size()))
	n, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
	return tail[:n]
}
