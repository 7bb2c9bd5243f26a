package doctor

import (
	"context"

	"worldmodel/internal/project"
	"worldmodel/internal/team"
)

// checkTeam takes a short outage for no fault, since agents work on and nothing is lost.
func checkTeam(ctx context.Context, p project.Project, env project.Env) []Check {
	status, err := team.Examine(ctx, p, env)
	if err != nil || !status.Joined { // the store's own check reports that
		return nil
	}
	check := Check{"team", OK, status.Summary(), ""}
	if status.Error != "" {
		check.Status, check.Fix = Note, "Once the cause is mended, the next prompt or `world-model team sync` sends what waits."
	}
	if status.NeedsUser {
		check.Status = Fault
	}
	return []Check{check}
}
