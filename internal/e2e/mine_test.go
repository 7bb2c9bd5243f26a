//go:build e2e

package e2e_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"worldmodel/internal/e2e/rig"
)

func TestACorrectionFromBeforeTheInstallIsMined(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := newProject(t)
		p.Play(h, rig.Scenario{Turns: []rig.Turn{rig.Prompt("Tidy up.", rig.Shell("git stash")), rig.Prompt("Never do that again."), rig.Compact()}})
		first := gjson.Parse(p.CLI("mine", "--json"))
		p.Play(h, rig.Scenario{Resumes: true, Turns: []rig.Turn{rig.Prompt("Never use `eval`.")}})
		second := gjson.Parse(p.CLI("mine", "--json"))

		source := gjson.Get(strings.SplitN(p.CLI("export"), "\n", 2)[0], "learned_rule.evidence.0")
		shown := p.CLI("transcript", source.Get("session").Str, "--lines", source.Get("line").Raw)
		promises{
			"only what was typed is read":    first.Get("prompts").Int() == 2 && second.Get("prompts").Int() == 1,
			"every row is understood":        first.Get("skipped.unknown").Int()+first.Get("skipped.cut").Int() == 0,
			"the call gives the rule":        strings.Contains(first.Get("proposed.0.matches").Str, "git stash"),
			"the resumed part is read":       strings.Contains(second.Get("proposed.0.matches").Str, "eval"),
			"the evidence leads to the line": strings.Contains(shown, "Never do that again."),
		}.mustHold(t)
	})
}

func TestMiningRepeatsNothingThatAHookHasLearned(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		p.Play(h, rig.Scenario{Turns: []rig.Turn{rig.Prompt("Never use `eval`."), rig.Prompt("Remember that staging is deployed from the release branch.")}})
		before, mined := p.CLI("export"), gjson.Parse(p.CLI("mine", "--json"))
		promises{"both are known": mined.Get("known").Int() == 2, "the store is as it was": p.CLI("export") == before}.mustHold(t)
	})
}
