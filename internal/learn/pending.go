package learn

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
)

const maxPendingSize = 16 << 20

// keepPending leaves a teaching for the next writer, under a name that sorts by time.
func keepPending(dir project.Store, t Teaching) error {
	if dir == "" {
		return os.ErrNotExist
	}
	data, err := json.Marshal(t)
	if err == nil {
		err = os.MkdirAll(dir.Pending(), 0o700)
	}
	if err != nil {
		return err
	}
	name := strconv.FormatInt(time.Now().UnixNano(), 10) + "-" + strconv.Itoa(os.Getpid()) + ".json"
	return atomicfile.Write(filepath.Join(dir.Pending(), name), data, 0o600)
}

// takePending stores what waits, oldest first. A teaching that is stored twice, after a crash, counts once.
func takePending(folders []string, w *store.Writer) (outcomes []Outcome, err error) {
	var paths []string
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // mostly there is none
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".json" {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return strings.Compare(filepath.Base(a), filepath.Base(b)) })
	for _, path := range paths {
		data, err := sysfile.Read(path, maxPendingSize)
		if err != nil && !errors.Is(err, sysfile.ErrTooLarge) {
			continue // the next writer may be able to read it
		}
		var t Teaching
		if json.Unmarshal(data, &t) == nil {
			stored, err := t.store(w)
			if outcomes = append(outcomes, stored...); err != nil {
				return outcomes, err
			}
		}
		_ = os.Remove(path) // if it stays, it is known next time
	}
	for _, folder := range folders {
		_ = os.Remove(folder) // unless another has come meanwhile
	}
	return outcomes, nil
}
