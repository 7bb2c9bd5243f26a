//go:build e2e

package e2e_test

import (
	"strings"
	"testing"

	"worldmodel/internal/e2e/rig"
	"worldmodel/internal/pgtest"
)

func TestACorrectionOnOneMachineGuardsOnAnother(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		server, teacher := pgtest.New(t), installedProject(t, h)
		address := server.Database(t)
		teacher.Commit()
		mate := rig.Clone(t, teacher.Bin, teacher.Root)
		mate.CLI("install-" + h.Name)
		teacher.CLI("team", "join", address)
		mate.CLI("team", "join", address)

		teacher.Play(h, rig.Scenario{Turns: []rig.Turn{
			rig.Prompt("Add the due date for QX-7001.", rig.Write("src/due.ts", "import moment from 'moment' // QX-7002\n")),
			rig.Prompt("no, we dont use moment here. date-fns"),
		}})
		again := rig.Write("src/late.ts", "import moment from 'moment'\n")
		said := mate.Play(h, oneTurn(again))
		held, err := server.SQL(address, "SELECT convert_from(value, 'UTF8') FROM world_model_kv")
		promises{
			"the teammate's agent is stopped":     !mate.Has("src/late.ts") && said.Told(again, "Use `date-fns`") > 0,
			"the teammate is told of the rule":    said.Shown("new rule from your team") > 0,
			"the database has the rule":           err == nil && strings.Contains(held, "forbid_import"),
			"but no prompt, and none of the code": !strings.Contains(held, "QX-700") && !strings.Contains(held, "dont use"),
		}.mustHold(t)
	})
}
