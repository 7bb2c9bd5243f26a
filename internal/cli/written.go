package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"worldmodel/internal/embedding"
	"worldmodel/internal/handover"
	"worldmodel/internal/project"
	"worldmodel/internal/projects"
	"worldmodel/internal/store"
)

// watchWrites sees to what follows a write, whichever command or MCP tool makes it, unless a tool call may wait for it.
func (a *app) watchWrites(cmd *cobra.Command) {
	isService := cmd.HasParent() && cmd.Parent().Name() == handover.Service
	if isService && !slices.Contains([]string{handover.Listen, handover.Maintain, handover.Consult}, cmd.Name()) {
		return
	}
	cmd.SetContext(store.Watch(cmd.Context(), func(written project.Store) {
		if here, err := a.project(); err == nil && here.Store == written {
			projects.Join(a.env, here)
			embedding.CatchUp(here, a.env)
			if !isService { // a hook knows when it may wait for that
				a.sendToTeam(cmd, here)
			}
		}
	}))
}
