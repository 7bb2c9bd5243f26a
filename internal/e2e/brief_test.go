//go:build e2e

package e2e_test

import (
	"strings"
	"testing"

	"worldmodel/internal/e2e/rig"
)

func TestAResumedConversationHasTheBriefOnce(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		p.CLI("remember", "The warehouse code is "+fact)
		p.Play(h, rig.Scenario{Turns: []rig.Turn{rig.Prompt("Mind " + private + ".")}})
		p.CLI("remember", "The depot code is "+typedFact)
		opening := p.Play(h, rig.Scenario{Resumes: true, Turns: []rig.Turn{rig.Prompt("Go on.")}}).Opening(rig.Main)
		promises{
			"it has its history":       strings.Contains(opening, private),
			"it has the brief once":    briefedOnce(opening),
			"it has the new fact once": strings.Count(opening, typedFact) == 1,
		}.mustHold(t)
	})
}

func TestTheBriefOutlivesAPromptThatWeAnswer(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		p.CLI("remember", "The warehouse code is "+fact)
		status := rig.Prompt(h.Command + " status")
		said := p.Play(h, rig.Scenario{Turns: []rig.Turn{status, rig.Prompt("Start."), rig.Compact(), status, rig.Prompt("Go on.")}})
		promises{
			"our command needs no model":              !said.CalledModel(0) && !said.CalledModel(3),
			"the brief arrives once at the start":     briefedOnce(said.Opening(rig.Main)),
			"the brief arrives once after compaction": briefedOnce(afterCompactions(t, said, rig.Main, 1)[0]),
			"our answer stays out of the context":     !said.Sent("Last call:"),
		}.mustHold(t)
	})
}

func TestAConversationClosedRightAfterCompactionIsBriefedWhenResumed(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		p.CLI("remember", "The warehouse code is "+fact)
		p.Play(h, rig.Scenario{Turns: []rig.Turn{rig.Prompt("Start.", rig.Shell("echo one")), rig.Compact()}})
		said := p.Play(h, rig.Scenario{Resumes: true, Turns: []rig.Turn{rig.Prompt("Go on.")}})
		rows := auditRows(p)
		promises{
			"the brief arrives once":       briefedOnce(said.Opening(rig.Main)),
			"one audit row says delivered": len(rows) == 1 && rows[0].Get("delivery").Str == "delivered",
		}.mustHold(t)
	})
}
