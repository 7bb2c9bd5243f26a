package thread

import (
	"os"
	"strconv"
	"strings"

	"worldmodel/internal/source"
)

// Host is the harness's process, by which a conversation that was killed is told from one that waits for its user.
// It is known only where there is a /proc.
type Host struct {
	ID      int    `json:"id"`
	Started string `json:"started"` // in ticks since the boot, since ids are used again
	Space   string `json:"space"`   // the namespace in which the id counts
}

// FindHost returns the nearest process above this one that is no shell.
func FindHost() Host {
	for id, depth := os.Getppid(), 0; id > 0 && depth < 4; depth++ {
		name, parent, started := process(id)
		if started == "" {
			break
		}
		if !source.Listed("sh bash dash zsh fish ash ksh busybox env timeout", name) {
			return Host{id, started, space()}
		}
		id = parent
	}
	return Host{}
}

func space() string {
	name, _ := os.Readlink("/proc/self/ns/pid")
	return name
}

// process returns no start for one that has ended.
func process(id int) (name string, parent int, started string) {
	const state, parentID, startTime = 0, 1, 19 // among the fields after the name
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(id) + "/stat")
	_, text, _ := strings.Cut(string(data), "(")
	end := strings.LastIndexByte(text, ')')
	fields := strings.Fields(text[end+1:])
	if end < 0 || len(fields) <= startTime || fields[state] == "Z" {
		return "", 0, ""
	}
	parent, _ = strconv.Atoi(fields[parentID])
	return text[:end], parent, fields[startTime]
}

func (h Host) isVisible() bool { return h.ID != 0 && h.Space == space() }

func (h Host) isGone() bool {
	if !h.isVisible() {
		return false
	}
	_, _, started := process(h.ID)
	return started != h.Started
}
