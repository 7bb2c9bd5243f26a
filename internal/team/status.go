package team

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

const fetchesOnly = "The database lets this clone read but not write, so its own changes stay here"

// Status is where a clone stands with its team.
type Status struct {
	Joined      bool      `json:"joined"`
	Address     string    `json:"address,omitempty"` // without its password
	Project     string    `json:"project_id,omitempty"`
	Exchanged   time.Time `json:"last_exchange,omitzero"` // that succeeded
	Error       string    `json:"error,omitempty"`        // of the last one
	FetchesOnly bool      `json:"fetches_only,omitempty"`
	store.TeamCounts

	// NeedsUser is set if waiting will not mend the error, or has not.
	NeedsUser bool `json:"-"`
}

// Examine reads only what is on this machine.
func Examine(ctx context.Context, p project.Project, env project.Env) (Status, error) {
	m, err := findMember(p, env)
	if errors.Is(err, ErrNoTeam) {
		return Status{}, nil
	}
	last := lastAttempt(p.Store)
	status := Status{Joined: true, Project: m.Project, Exchanged: last.Succeeded.UTC(), Error: last.Error, FetchesOnly: last.FetchesOnly}
	if err != nil {
		status.Error, status.NeedsUser = err.Error(), true
	} else {
		status.Address, status.NeedsUser = shownAddress(m.URL), last.Error != "" && time.Since(last.FailingSince) > quietOutage
	}
	err = store.Peek(ctx, p.Store, func(r *store.Reader) (err error) {
		status.TeamCounts, err = r.TeamCounts(m.clone)
		return err
	})
	return status, err
}

// Summary is one line about a clone that has joined.
func (s Status) Summary() string {
	if s.Error != "" {
		return fmt.Sprintf("%s (waiting to be sent: %d)", s.Error, s.Unsent)
	}
	return fmt.Sprintf("%s, project %s (waiting to be sent: %d)", s.Address, s.Project, s.Unsent)
}

// String has no line end after the last line.
func (s Status) String() string {
	if !s.Joined {
		return "This project is in no team. `world-model team join URL` joins one."
	}
	var lines []string
	add := func(isSo bool, label string, value any) {
		if isSo {
			lines = append(lines, fmt.Sprintf("%-15s%s", label, terminal.Line(fmt.Sprint(value))))
		}
	}
	add(s.Address != "", "Database:", s.Address)
	add(s.Project != "", "Project id:", s.Project)
	add(!s.Exchanged.IsZero(), "Last exchange:", s.Exchanged.Local().Format(time.DateTime))
	add(true, "Unsent:", s.Unsent)
	add(s.FetchesOnly, "", fetchesOnly)
	add(s.Refused > 0, "Refused:", fmt.Sprint(s.Refused, " of the team's entries, as unsound or past the limit of learned rules"))
	add(s.Error != "", "Trouble:", s.Error)
	return strings.Join(lines, "\n")
}
