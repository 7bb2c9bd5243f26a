package team

import (
	"context"
	"errors"
	"fmt"
	"os"

	"worldmodel/internal/config"
	"worldmodel/internal/project"
	"worldmodel/internal/rulefile"
)

// Left is what the last exchange did.
type Left struct {
	Exchanged
	Error string `json:"error,omitempty"` // why it failed, if leaving was forced
}

// Leave exchanges once more, so that the store has all of the team's memory, and deletes nothing here or there.
// With force it leaves even if that fails.
func Leave(ctx context.Context, p project.Project, env project.Env, force bool) (left Left, err error) {
	if !p.Store.IsInTeam() {
		return left, ErrNoTeam
	}
	release, err := takeTurn(ctx, p.Store)
	if err == nil {
		defer release()
		left.Exchanged, err = run(ctx, p, env)
	}
	if err != nil && !force {
		return left, fmt.Errorf("%w. This clone is still in the team; with --force it leaves with what it has now", err)
	} else if err != nil {
		left.Error = err.Error()
	}
	clone, isShared := cloneOf(p.Store), isCopy(p.Store)
	if err := os.Remove(p.Store.Membership()); err != nil {
		return left, err
	}
	_ = errors.Join(os.Remove(attemptFile(p.Store)), os.Remove(p.Store.SlowTeam())) // nothing reads them now
	if clone == "" || isShared {
		return left, nil
	}
	if err := rulefile.SetTeam(env, clone, config.Team{}, false); err != nil {
		return left, fmt.Errorf("this clone has left the team, but its table [team.%s] is still there: %w", clone, err)
	}
	return left, nil
}

// String has no line end after the last line.
func (l Left) String() string {
	if l.Error != "" {
		return "Left the team, though " + l.Error + ".\nThis clone keeps what it had. The team lacks what it had not sent, until it joins again."
	}
	return "Left the team. This clone keeps a whole copy of its memory, and nothing was deleted in its database.\n" + l.Exchanged.String()
}
