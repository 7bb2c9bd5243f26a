//go:build e2e

package e2e_test

import (
	"testing"

	"worldmodel/internal/e2e/rig"
)

func TestACorrectionInOneHarnessStopsTheMistakeInTheOthers(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, teacher rig.Harness) {
		p := installedProject(t, teacher)
		taught := p.Play(teacher, rig.Scenario{Turns: []rig.Turn{
			rig.Prompt("Add the due date.", rig.Write("src/due.ts", "import moment from 'moment'\n")),
			rig.Prompt("no, we dont use moment here. date-fns"),
		}})
		mustHave(t, p, "src/due.ts")
		promises{
			"the user is told, with the way to undo it": taught.Shown(teacher.Command+" undo ") > 0,
			"the model is not told what it just heard":  teacher.Name == "pi" || !taught.Sent("Never use `moment`"),
		}.mustHold(t)

		for _, h := range rig.Harnesses() {
			if h.Name == teacher.Name {
				continue
			}
			p.CLI("install-" + h.Name)
			mistake, mended := "src/"+h.Name+".ts", "src/"+h.Name+"-mended.ts"
			again := rig.Write(mistake, "import moment from 'moment'\n")
			said := p.Play(h, oneTurn(again, rig.Write(mended, "import { addDays } from 'date-fns'\n")))
			mustHave(t, p, mended)
			promises{
				"the mistake is stopped in " + h.Name: !p.Has(mistake),
				"the model is told why in " + h.Name:  said.Told(again, "Use `date-fns`") > 0,
			}.mustHold(t)
		}
	})
}
