package handover

import (
	"os"
	"time"

	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
)

const (
	// TeamWait is the longest that anyone waits for a team's database.
	TeamWait = time.Second
	// slowTeamWait is for one that was too slow last time, and may be well again.
	slowTeamWait = 250 * time.Millisecond
)

// AtRest is the argument of Exchange when no prompt waits, so that the store may be tidied afterwards.
const AtRest = "at-rest"

// Exchange has a project that is in a team send and fetch rules and memories, and reports whether that was over in time.
// A child that takes longer goes on by itself, and nothing here touches the network.
func (p Program) Exchange(at project.Project, args ...string) (isOver bool) {
	if !at.Store.IsInTeam() {
		return false
	}
	wait := TeamWait
	if sysfile.Exists(at.Store.SlowTeam()) {
		wait = slowTeamWait
	}
	ended, err := p.detach(at.Root, append([]string{Service, Exchange}, args...))
	if err != nil {
		return false
	}
	select {
	case <-ended:
		return true
	case <-time.After(wait):
		_ = os.WriteFile(at.Store.SlowTeam(), nil, 0o600) // without it, the next wait is as long
		return false
	}
}
