//go:build !linux && !darwin

package badgerkv

func freeSpace(string) (bytes uint64, known bool) { return 0, false }

func fileSizeLimit() (bytes uint64, known bool) { return 0, false }
