package learn

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

const maxPendingSize = 16 << 20

// keepPending leaves a teaching for the next writer, under a name that sorts by time.
func keepPending(dir project.Store, t Teaching) error {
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

func hasPending(dir project.Store) bool { return sysfile.Exists(dir.Pending()) }

// takePending needs the store's lock. A teaching that is stored twice, after a crash, counts once.
func takePending(dir project.Store, use func(Teaching) ([]Outcome, error)) (outcomes []Outcome, err error) {
	entries, _ := os.ReadDir(dir.Pending()) // mostly there is no folder
	for _, entry := range entries {
		path := filepath.Join(dir.Pending(), entry.Name())
		if filepath.Ext(path) != ".json" {
			continue
		}
		var t Teaching
		if data, err := sysfile.Read(path, maxPendingSize); err == nil && json.Unmarshal(data, &t) == nil {
			stored, err := use(t)
			if outcomes = append(outcomes, stored...); err != nil {
				return outcomes, err
			}
		}
		_ = os.Remove(path) // if it stays, it is known next time
	}
	_ = os.Remove(dir.Pending()) // unless another has come meanwhile
	return outcomes, nil
}
