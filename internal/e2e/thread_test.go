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

func TestALessonAndAnUnheededWarningReachTheModel(t *testing.T) {
	const cure = "It passed after running `cp build.sh client.gen`."
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		said := p.Play(h, rig.Scenario{Turns: []rig.Turn{
			rig.Prompt("Build it.", rig.Write("build.sh", "cat client.gen\n"), rig.Shell("sh build.sh"), rig.Shell("cp build.sh client.gen"), rig.Shell("sh build.sh"),
				rig.Write("gen.sh", "mkdir -p src; echo 'console.log(1)' > src/a.ts\n"), rig.Shell("sh gen.sh")),
			rig.Prompt("Go on."),
		}})
		again := rig.Shell("sh build.sh")
		later := p.Play(h, oneTurn(rig.Shell("rm client.gen"), again))
		promises{
			"the user hears of the lesson and the violation": said.Shown("will remember") > 0 && said.Shown("has not fixed src/a.ts:1") > 0,
			"the model hears of the violation":               said.Sent("still there at its end: src/a.ts:1"),
			"the lesson is in no opening brief":              !strings.Contains(later.Opening(rig.Main), cure),
			"it comes with its error, once":                  later.Told(again, cure) == 1,
		}.mustHold(t)
	})
}
