//go:build e2e

package e2e_test

import (
	"strings"
	"testing"

	"worldmodel/internal/e2e/rig"
)

func TestTheWorkingStateReachesTheModelAfterCompactionAndTheNextConversation(t *testing.T) {
	const (
		condition = `for this task: "Keep the invoice number format QX-0042 unchanged."`
		changed   = "Files changed: src/billing.ts, test.sh"
		failing   = "`sh test.sh`: src/billing.test.ts > rounds tax"
	)
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		said := p.Play(h, rig.Scenario{Turns: []rig.Turn{
			rig.Prompt("Move billing. Keep the invoice number format QX-0042 unchanged. Don't push yet.",
				rig.Write("test.sh", "echo ' FAIL  src/billing.test.ts > rounds tax'; exit 1\n"), rig.Write("src/billing.ts", "export const n = 1\n"),
				rig.Shell("sh test.sh"), rig.Shell("echo one").FillingContext()),
			rig.Compact(),
			rig.Prompt("Go on."),
		}})
		for _, next := range afterCompactions(t, said, rig.Main, 2) {
			promises{
				"the condition arrives once":       strings.Count(next, condition) == 1,
				"the files and the failure do":     strings.Contains(next, changed) && strings.Contains(next, failing),
				"the passing order does not":       !strings.Contains(next, `task: "Don't push`),
				"the rules still arrive, and once": strings.Count(next, advice) == 1,
			}.mustHold(t)
		}
		opening := p.Play(h, oneTurn()).Opening(rig.Main)
		promises{
			"the next conversation hears where it stopped": strings.Count(opening, changed) == 1 && strings.Contains(opening, failing),
			"but none of the user's words":                 !strings.Contains(opening, "QX-0042"),
		}.mustHold(t)
	})
}
