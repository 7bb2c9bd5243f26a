//go:build e2e

package e2e_test

import (
	"testing"

	"worldmodel/internal/e2e/rig"
)

func TestACommandWaitsForItsTests(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		p.Write(".world-model/rules.toml", "[[rule]]\nmessage = 'Test first.'\nbefore = 'release.sh'\nrun_first = 'check.sh'\n")
		p.Write("check.sh", "test -f src/fixed.ts\n")
		p.Write("release.sh", "echo done > \"$1.log\"\n")
		untested := rig.Shell("sh release.sh untested")
		said := p.Play(h, oneTurn(
			untested,
			rig.Shell("sh check.sh"), rig.Shell("sh release.sh failed"),
			rig.Write("src/fixed.ts", "let a\n"), rig.Shell("sh check.sh"), rig.Shell("sh release.sh passed"),
			rig.Write("src/more.ts", "let b\n"), rig.Shell("sh release.sh edited"),
			rig.Shell("sh check.sh && sh release.sh chained"),
		))
		mustHave(t, p, "passed.log", "chained.log")
		promises{
			"it is stopped before any run":   !p.Has("untested.log"),
			"the model is told what to run":  said.Told(untested, "Run `check.sh` first") > 0,
			"it is stopped after a failure":  !p.Has("failed.log"),
			"it is stopped after a new edit": !p.Has("edited.log"),
		}.mustHold(t)
	})
}

func TestWhatAScriptWroteIsCheckedAfterwards(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		p.Write("src/mine.ts", "console.log(0)\n")
		p.Write("gen.sh", "echo 'let a' >> src/mine.ts; echo \"console.log($1)\" >> src/b.ts; exit $1\n")
		p.Write("tidy.sh", "echo >> src/b.ts\n")
		succeeds, fails, harmless := rig.Shell("sh gen.sh 0"), rig.Shell("sh gen.sh 1"), rig.Shell("sh tidy.sh")
		said := p.Play(h, oneTurn(succeeds, fails, harmless))
		promises{
			"the model is told the rule once":    said.Told(succeeds, reason) == 1,
			"the model is told the place":        said.Told(succeeds, "src/b.ts:2:") == 1,
			"a script that fails is checked too": said.Told(fails, "src/b.ts:3:") == 1,
			"nothing is told twice":              said.Told(harmless, reason) == 0,
			"the user's own line is left out":    !said.Sent("src/mine.ts:"),
		}.mustHold(t)
	})
}
